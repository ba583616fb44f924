// Catch2 2's main, for the builds that cannot link the packaged one.
#define CATCH_CONFIG_MAIN
#include "catch.hpp"

// The core of wirespan: every operation that needs only the standard library and no stream.
#pragma once

#include "ops/decode.hpp"
#include "ops/encode.hpp"
#include "schema.hpp"

// What a schema's header needs: the member types with their accessors, and the field tables.
// The operations on whole messages are in wirespan.hpp.
#pragma once

#include <cstdint>
#include <limits>

#include "schema/extension.hpp"
#include "schema/operators.hpp"
#include "schema/scan.hpp"

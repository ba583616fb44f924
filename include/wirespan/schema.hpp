// What a schema's header needs: the member types with their accessors, and the field tables.
// The operations on whole messages are in wirespan.hpp.
#pragma once

#include <cstdint>
#include <limits>

#include "internal/members/comparisons.hpp"
#include "internal/members/map.hpp"
#include "internal/members/operators.hpp"
#include "internal/members/streaming.hpp"
#include "internal/members/unknown.hpp"
#include "internal/read/filler.hpp"
#include "internal/schema/extension.hpp"
#include "internal/schema/introspect.hpp"
#include "internal/wire/raw.hpp"

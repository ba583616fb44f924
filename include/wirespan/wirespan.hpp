// The core of wirespan: decoding, peeking, encoding, editing, merging, owning and comparing.
#pragma once

#include "internal/read/decode.hpp"
#include "internal/read/peek.hpp"
#include "internal/reflect/clone.hpp"
#include "internal/reflect/equality.hpp"
#include "internal/reflect/extensions.hpp"
#include "internal/reflect/merge.hpp"
#include "internal/reflect/owned.hpp"
#include "internal/reflect/required.hpp"
#include "internal/schema/introspect.hpp"
#include "internal/wire/raw.hpp"
#include "internal/write/encode.hpp"
#include "schema.hpp"

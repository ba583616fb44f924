// The core of wirespan: decoding, peeking, encoding, editing, merging, owning and comparing.
#pragma once

#include "ops/clone.hpp"
#include "ops/decode.hpp"
#include "ops/encode.hpp"
#include "ops/equality.hpp"
#include "ops/extensions.hpp"
#include "ops/introspect.hpp"
#include "ops/merge.hpp"
#include "ops/owned.hpp"
#include "ops/peek.hpp"
#include "ops/required.hpp"
#include "schema.hpp"
#include "wire/untyped.hpp"

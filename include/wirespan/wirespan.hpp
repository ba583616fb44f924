// The front door: all of the core, which needs only the standard library. Each header below
// declares and describes the names beside it.
#pragma once

#include "decode.hpp"      // decode, validate
#include "encode.hpp"      // encode, encode_to, append_to, encoded_size
#include "operations.hpp"  // clone, merge, equal, hash, missing_required, get_ and set_extension
#include "options.hpp"     // DecodeOptions, PeekOptions, ReadOptions, EncodeOptions, MergeOptions
#include "owned.hpp"       // Owned
#include "peek.hpp"        // peek, Peek, each
#include "reader.hpp"      // read, on, on_any, on_unknown, Reader: the quickest way to read
#include "schema.hpp"      // the members of a struct, its table, Arena, Result and Error

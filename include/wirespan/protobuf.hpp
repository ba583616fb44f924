// Converting to and from libprotobuf's objects, through their encoding. It includes no header of
// libprotobuf, and works with any version of it.
#pragma once

#include "encode.hpp"
#include "internal/schema/introspect.hpp"
#include "owned.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class P>
concept ProtobufObject = requires(P& object, void* bytes) {
  std::string_view(object.GetTypeName());
  object.ByteSizeLong();
  object.SerializePartialToArray(bytes, 0);
};

template <AnyForm M>
Result<void> validate_type_of(const ProtobufObject auto& object) {
  if (object.GetTypeName() == type_name<LazyOf<M>>) return {};
  return Error(ErrorCode::wrong_type,
               {.subject = "of libprotobuf object: expected", .type_name = type_name<LazyOf<M>>});
}

}

/// Replaces the contents of a libprotobuf object of the same type. Required fields may be missing.
/// It fails with `wrong_type`, as `encode` does, or as libprotobuf's parser does.
template <detail::AnyForm M, detail::ProtobufObject P>
Result<void> to_proto(const M& message, P& object) {
  if (const auto same = detail::validate_type_of<M>(object); !same) return same;
  const auto bytes = encode_to<std::string>(message, {.partial = true});
  if (!bytes) return bytes.error();
  if (object.ParsePartialFromString(*bytes)) return {};
  if (const auto valid = validate<detail::LazyOf<M>>(*bytes, {.partial = true}); !valid)
    return valid;
  return Error(ErrorCode::wrong_type,
               {.hint = "libprotobuf refused the bytes: its schema differs"});
}

/// A copy of a libprotobuf object of the same type: an `Owned<M>`, or an `M` that owns its
/// contents. Required fields may be missing. It fails with `wrong_type`, or as `decode` does.
template <detail::Decodable M, detail::ProtobufObject P>
Result<detail::Kept<M>> from_proto(const P& object) {
  if (const auto same = detail::validate_type_of<M>(object); !same) return same.error();
  const std::size_t size = object.ByteSizeLong();
  if (size > max_message_size) return Error(ErrorCode::too_large);
  const auto arena = std::make_shared<Arena>();
  void* const bytes = arena->allocate(size);
  if (!object.SerializePartialToArray(bytes, static_cast<int>(size)))
    return Error(ErrorCode::io_failure);
  return detail::decode_pinned<M>(Pin{arena, Bytes(bytes, size)}, {.partial = true});
}

}

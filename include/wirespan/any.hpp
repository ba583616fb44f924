// Packing messages into google.protobuf.Any, and unpacking them.
#pragma once

#include "google/protobuf/any.wirespan.hpp"
#include "internal/read/decode.hpp"
#include "internal/schema/introspect.hpp"
#include "internal/write/encode.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Encodes `message` and its type URL into the arena. It fails as `encode` does.
template <Message M>
Result<google::protobuf::wire::Any> pack_any(const M& message, Arena& arena,
                                             std::string_view url_prefix = "type.googleapis.com/",
                                             const EncodeOptions& options = {}) {
  const Result<std::size_t> size = encoded_size(message, options);
  if (!size) return size.error();
  const auto value =
      encode(message, std::span(static_cast<char*>(arena.allocate(*size)), *size), options);
  if (!value) return value.error();

  if (url_prefix.ends_with('/')) url_prefix.remove_suffix(1);
  const std::size_t url_size = url_prefix.size() + 1 + type_name<M>.size();
  char* const url = static_cast<char*>(arena.allocate(url_size));
  url[url_prefix.copy(url, url_prefix.size())] = '/';
  type_name<M>.copy(url + url_prefix.size() + 1, type_name<M>.size());
  return google::protobuf::wire::Any{.type_url = {url, url_size}, .value = *value};
}

/// Whether the type URL names `M`, whatever its prefix.
template <Message M>
[[nodiscard]] bool any_holds(const google::protobuf::wire::Any& any) {
  const std::size_t slash = any.type_url.rfind('/');
  return slash != std::string_view::npos && any.type_url.substr(slash + 1) == type_name<M>;
}

/// Decodes the value in place, so the result borrows what `any` does. It fails with `wrong_type`,
/// or as `decode` does, with offsets in the value.
template <Message M>
Result<M> unpack_any(const google::protobuf::wire::Any& any, const DecodeOptions& options = {}) {
  if (any_holds<M>(any)) return decode<M>(any.value, options);
  return Error(ErrorCode::wrong_type,
               {.subject = "in an Any: expected", .type_name = type_name<M>});
}

}

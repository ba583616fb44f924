// Packing messages into google.protobuf.Any, and unpacking them.
#pragma once

#include "decode.hpp"
#include "encode.hpp"
#include "google/protobuf/any.wirespan.hpp"
#include "internal/schema/introspect.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
concept MutableAny = OwningMessage<T> && FormOf<T, google::protobuf::wire::Any>;

}

/// Encodes `message` and its type URL into the arena. It fails as `encode` does.
template <detail::AnyForm M>
Result<google::protobuf::wire::Any> pack_any(const M& message, Arena& arena,
                                             std::string_view url_prefix = "type.googleapis.com/",
                                             const EncodeOptions& options = {}) {
  const Result<std::size_t> size = encoded_size(message, options);
  if (!size) return size.error();
  const auto value =
      encode(message, std::span(static_cast<char*>(arena.allocate(*size)), *size), options);
  if (!value) return value.error();

  if (url_prefix.ends_with('/')) url_prefix.remove_suffix(1);
  constexpr std::string_view name = type_name<detail::LazyOf<M>>;
  const std::size_t url_size = url_prefix.size() + 1 + name.size();
  char* const url = static_cast<char*>(arena.allocate(url_size));
  url[url_prefix.copy(url, url_prefix.size())] = '/';
  name.copy(url + url_prefix.size() + 1, name.size());
  return google::protobuf::wire::Any{.type_url = {url, url_size}, .value = *value};
}

/// Whether the type URL names `M`, whatever its prefix.
template <detail::Decodable M>
[[nodiscard]] bool any_holds(const google::protobuf::wire::Any& any) {
  const std::size_t slash = any.type_url.rfind('/');
  return slash != std::string_view::npos && any.type_url.substr(slash + 1) == type_name<M>;
}

/// Decodes the value in place, so a lazy result borrows what `any` does. It fails with
/// `wrong_type`, or as `decode` does, with offsets in the value.
template <detail::Decodable M>
Result<M> unpack_any(const google::protobuf::wire::Any& any, const DecodeOptions& options = {}) {
  if (any_holds<M>(any)) return decode<M>(any.value, options);
  return Error(ErrorCode::wrong_type,
               {.subject = "in an Any: expected", .type_name = type_name<M>});
}

/// The same three for a `Mutable<Any>`. If packing fails, `any` is unchanged.
template <detail::AnyForm M, detail::MutableAny A>
Result<void> pack_any(const M& message, A& any,
                      std::string_view url_prefix = "type.googleapis.com/",
                      const EncodeOptions& options = {}) {
  Result<std::string> value = encode_to<std::string>(message, options);
  if (!value) return value.error();
  if (url_prefix.ends_with('/')) url_prefix.remove_suffix(1);
  any.type_url = std::string(url_prefix).append("/").append(type_name<detail::LazyOf<M>>);
  any.value = *std::move(value);
  return {};
}

template <detail::Decodable M, detail::MutableAny A>
[[nodiscard]] bool any_holds(const A& any) {
  return any_holds<M>(google::protobuf::wire::Any{.type_url = any.type_url});
}

template <detail::Decodable M, detail::MutableAny A>
Result<M> unpack_any(const A& any, const DecodeOptions& options = {}) {
  return unpack_any<M>(google::protobuf::wire::Any{.type_url = any.type_url, .value = any.value},
                       options);
}

template <Message M, detail::MutableAny A>
void unpack_any(const A&& temporary,  // Would dangle: name the Any.
                const DecodeOptions& = {}) = delete;

}

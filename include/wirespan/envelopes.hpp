// The headers that Kubernetes and Kafka's schema registry put before a message. Both functions
// borrow their input and allocate nothing. They check the header, and not the message: decode the
// `payload`, whose errors have offsets in the whole input.
#pragma once

#include "frame.hpp"
#include "schema.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// A Kubernetes object as etcd stores it and the API server sends it.
struct KubernetesEnvelope {
  String api_version{};  ///< Such as "apps/v1".
  String kind{};         ///< Such as "Deployment".
  FrameView payload{};
};

/// A Kafka value as Confluent's Protobuf serializer writes it.
struct ConfluentEnvelope {
  std::uint32_t schema_id{};
  /// Which message of that schema's file it is, counted from 0; for a nested one, which holds it.
  std::uint32_t message_index{};
  FrameView payload{};
};

namespace detail {

/// Kubernetes' `runtime.TypeMeta`.
struct KubernetesType {
  String api_version{};
  String kind{};
};

/// Kubernetes' `runtime.Unknown`.
struct KubernetesUnknown {
  Lazy<KubernetesType> type{};
  Optional<Bytes> raw{};
  String content_encoding{};
  String content_type{};
};

inline Error bad_envelope(ErrorCode code, const char* hint, std::uint64_t offset) {
  return Error(code, {.offset = offset,
                      .subject = code == ErrorCode::truncated ? "envelope" : "of envelope",
                      .hint = hint});
}

}

template <>
struct Schema<detail::KubernetesType> {
  using M = detail::KubernetesType;
  static constexpr std::string_view name = "k8s.io.apimachinery.pkg.runtime.TypeMeta";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "apiVersion", &M::api_version>, Field<2, "kind", &M::kind>>;
};

template <>
struct Schema<detail::KubernetesUnknown> {
  using M = detail::KubernetesUnknown;
  static constexpr std::string_view name = "k8s.io.apimachinery.pkg.runtime.Unknown";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "typeMeta", &M::type>, Field<2, "raw", &M::raw>,
                       Field<3, "contentEncoding", &M::content_encoding>,
                       Field<4, "contentType", &M::content_type>>;
};

/// Takes off "k8s\0" and the message around the object. It fails with `wrong_type` for other bytes,
/// and for an object that is compressed or is not protobuf.
inline Result<KubernetesEnvelope> open_kubernetes_envelope(Bytes bytes) {
  constexpr std::string_view magic("k8s\0", 4);
  const auto refuse = [](const char* hint) {
    return detail::bad_envelope(ErrorCode::wrong_type, hint, 0);
  };
  const std::string_view all = bytes;
  if (!all.starts_with(magic)) return refuse("that of Kubernetes begins with k8s and a zero byte");
  const std::string_view rest = all.substr(magic.size());
  const auto outer = FrameView{rest, magic.size()}.decode<detail::KubernetesUnknown>();
  if (!outer) return outer.error();
  if (!outer->raw.has_value()) return refuse("this one of Kubernetes holds no object");
  if (!outer->content_encoding.empty()) return refuse("its contentEncoding is not empty");
  if (!outer->content_type.empty() && outer->content_type.find("protobuf") == String::npos)
    return refuse("its contentType is not protobuf");
  const detail::KubernetesType type = outer->type();
  const Bytes object = outer->raw();
  return KubernetesEnvelope{type.api_version,
                            type.kind,
                            {object, static_cast<std::uint64_t>(object.data() - bytes.data())}};
}

/// Takes off the zero byte, the schema's number and the message's indexes. It fails with
/// `wrong_type` or `truncated`.
inline Result<ConfluentEnvelope> open_confluent_envelope(Bytes bytes) {
  constexpr std::size_t fixed_size = 5;
  const detail::Range all = detail::range_of(bytes);
  if (all.size() != 0 && *all.begin != 0)
    return detail::bad_envelope(ErrorCode::wrong_type, "that of Confluent begins with a zero byte",
                                0);
  if (all.size() <= fixed_size) return detail::bad_envelope(ErrorCode::truncated, nullptr, 0);
  ConfluentEnvelope envelope;
  for (std::size_t i = 1; i < fixed_size; ++i)
    envelope.schema_id = envelope.schema_id << 8 | all.begin[i];

  // A count and then so many indexes, each a zigzag varint. A count of 0 stands for the index 0.
  const detail::Byte* p = all.begin + fixed_size;
  for (std::uint64_t read = 0, count = 0; read <= count; ++read) {
    const detail::Varint number = detail::read_short_varint(p, all.end, 0xffffffff);
    const bool is_negative = number.value % 2 != 0;
    if (number.next == nullptr || is_negative) {
      return detail::bad_envelope(p == all.end ? ErrorCode::truncated : ErrorCode::wrong_type,
                                  "in Confluent's list of message indexes",
                                  detail::distance(all.begin, p));
    }
    if (read == 0) count = number.value / 2;
    if (read == 1) envelope.message_index = static_cast<std::uint32_t>(number.value / 2);
    p = number.next;
  }
  envelope.payload = {detail::as_text(p, all.end), detail::distance(all.begin, p)};
  return envelope;
}

}

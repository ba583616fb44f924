// Getting and setting the extensions of a `Mutable`, which lie among its unknown fields.
#pragma once

#include "../../operations.hpp"
#include "form.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// The member that a `Mutable` has for a lazy one.
template <class LazyMember>
struct MutableMember {
  using Type = LazyMember;
};
template <Text T, Constant Default>
struct MutableMember<Optional<T, Default>> {
  using Type = MutableText<Default>;
};
template <class M>
struct MutableMember<Lazy<M>> {
  using Type = MutableChild<Mutable<M>>;
};
template <class T, Rule Rules>
struct MutableMember<Repeated<T, Rules>> {
  using Type =
      std::conditional_t<Simple<T>, std::vector<std::conditional_t<Text<T>, std::string, T>>,
                         MutableRepeated<Mutable<T>>>;
};

template <ExtensionName E>
using MutableExtension = typename MutableMember<typename E::Member>::Type;

/// A lazy struct that has nothing but the message's unknown fields.
template <class M>
M with_unknown_fields_of(const Mutable<M>& message) {
  M lazy{};
  Access::view(lazy.unknown_fields) = unknown_view(message.unknown_fields);
  return lazy;
}

}

/// Checks an extension and copies it out, as the member that a field of its kind would be. To
/// change it, set it again. Takes time linear in the unknown fields.
template <class M, detail::ExtensionName E>
  requires std::same_as<M, typename E::Extendee>
Result<detail::MutableExtension<E>> get_extension(const Mutable<M>& message, E /*extension*/,
                                                  const DecodeOptions& options = {}) {
  Arena scratch;
  const M lazy = detail::with_unknown_fields_of(message);
  const auto found = detail::extension_in<E>(
      detail::plain_unknown_fields(detail::instance_of(lazy), scratch), options);
  if (!found) return found.error();
  detail::MutableExtension<E> value{};
  detail::Keeper keeper;
  keeper.member(value, *found);
  if (keeper.fault != ErrorCode::ok) return Error(keeper.fault);
  return value;
}

/// Replaces an extension by encoding `value`; `{}` clears it. It fails as `encode` with `.partial`
/// does, and then the message is unchanged.
template <class M, detail::ExtensionName E>
  requires std::same_as<M, typename E::Extendee>
Result<void> set_extension(Mutable<M>& message, E extension,
                           const detail::MutableExtension<E>& value) {
  Arena scratch;
  M lazy = detail::with_unknown_fields_of(message);
  typename E::Member lent{};
  detail::Lender(scratch, false).member(lent, value);
  if (const auto set = set_extension(lazy, extension, lent, scratch); !set) return set;
  const detail::Range records = detail::Access::view(lazy.unknown_fields).bytes();
  MutableUnknownFields<Mutable<M>> replaced;
  detail::Access::value(replaced).append([records](detail::Output& out) { out.payload(records); });
  message.unknown_fields = std::move(replaced);
  return {};
}

}

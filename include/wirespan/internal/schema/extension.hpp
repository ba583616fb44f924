// The declaration of an extension.
#pragma once

#include "by_hand.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// A message whose only field is the extension, so that all code for fields serves extensions.
template <std::uint32_t Number, Constant Name, class Member, Rule Rules>
struct ExtensionHolder {
  Member value{};
};

}

/// Names an extension of `ExtendedMessage`, whose value lies among that message's unknown fields.
/// `MemberType` is what a field's member would be: an `Optional`, a `Lazy` or a `Repeated`.
template <class ExtendedMessage, std::uint32_t Number, detail::Constant Name, class MemberType,
          Rule Rules = Rule::none>
struct Extension {
  using Extendee = ExtendedMessage;
  using Member = MemberType;
  using Holder = detail::ExtensionHolder<Number, Name, Member, Rules>;

  static constexpr std::uint32_t number = Number;
  static constexpr std::string_view name = Name.text();
};

template <std::uint32_t Number, detail::Constant Name, class Member, Rule Rules>
struct Schema<detail::ExtensionHolder<Number, Name, Member, Rules>> {
  using M = detail::ExtensionHolder<Number, Name, Member, Rules>;
  static constexpr std::string_view name = "";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<Number, Name, &M::value, Rules>>;
};

namespace detail {

template <class E>
concept ExtensionName = requires { typename E::Holder; } && Message<typename E::Extendee>;

template <ExtensionName E>
inline constexpr ExtensionDescriptor extension_descriptor{&descriptor_of<typename E::Extendee>,
                                                          &descriptor_of<typename E::Holder>};

template <ExtensionName... E>
struct ExtensionList {
  static constexpr std::size_t items = sizeof...(E);
  static constexpr std::size_t keys_each = 1;
  static constexpr std::array<ExtensionKey, items> keys{
      ExtensionKey{Schema<typename E::Extendee>::name, E::number}...};
  static constexpr std::uint32_t hash(std::size_t item, std::size_t) { return hash_of(keys[item]); }
};

/// The descriptors of a list that will lie at `place`.
template <ExtensionName... E>
constexpr std::array<ExtensionDescriptor, sizeof...(E)> list_extensions(
    [[maybe_unused]] const void* place) {
  std::array<ExtensionDescriptor, sizeof...(E)> list{extension_descriptor<E>...};
  if constexpr (sizeof...(E) > longest_unindexed_list)
    list[0].listing = {place, list.size(), index_of<ExtensionList<E...>>};
  return list;
}

}

/// A constant list for an operation's `.extensions`: `wirespan::extensions<pkg::a, pkg::b>`.
template <detail::ExtensionName auto... Names>
inline constexpr std::array<ExtensionDescriptor, sizeof...(Names)> extensions =
    detail::list_extensions<std::remove_const_t<decltype(Names)>...>(&extensions<Names...>);

}

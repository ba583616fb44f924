// The declaration of an extension.
#pragma once

#include "describe.hpp"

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
inline constexpr ExtensionDescriptor extension_descriptor{&Codec<typename E::Extendee>::descriptor,
                                                          &Codec<typename E::Holder>::descriptor};

}

/// A constant list for an operation's `.extensions`: `wirespan::extensions<pkg::a, pkg::b>`.
template <detail::ExtensionName auto... Names>
inline constexpr std::array<ExtensionDescriptor, sizeof...(Names)> extensions{
    detail::extension_descriptor<std::remove_const_t<decltype(Names)>>...};

}

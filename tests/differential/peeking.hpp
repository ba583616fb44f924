// Lists a message through `peek`, and compares that with `decode`.
#pragma once

#include <map>
#include <optional>

#include "agreement.hpp"
#include "dice.hpp"

namespace differential {

/// At each level it takes the fields one by one, all at once or through `each`, or decodes.
class PeekWalk {
 public:
  PeekWalk(Listing& out, Dice& dice) : out_(out), dice_(dice) {}

  template <wirespan::Message M>
  void value(const wirespan::Peek<M>& message) {
    if (dice_.one_in(6)) {
      const auto whole = message.decode({.partial = true, .extensions = known_to<M>});
      if (passed(whole)) Walk(out_).value(*whole);
      return;
    }
    out_.open();
    fields(message, typename wirespan::Schema<M>::Fields{});
    out_.close();
  }

  template <class T>
  void value(const T& simple) {
    list_simple(simple, out_);
  }

  std::optional<wirespan::Error> error;

 private:
  template <class F>
  static constexpr auto selector() {
    if constexpr (F::oneof == nullptr) {
      return F::pointer;
    } else {
      using Case = decltype((std::declval<typename F::Owner>().*F::pointer).which());
      return static_cast<Case>(F::number);
    }
  }

  template <class T>
  bool passed(const wirespan::Result<T>& result) {
    if (!result && !error) error = result.error();
    return result.has_value();
  }

  template <class M, class... Fields>
  void fields(const wirespan::Peek<M>& message, wirespan::Table<Fields...>) {
    if constexpr (sizeof...(Fields) > 1) {
      if (dice_.one_in(3)) {
        const auto all = message.template get<selector<Fields>()...>();
        if (!passed(all)) return;
        return std::apply(
            [this](const auto&... held) { ((out_.field(Fields::name), member(held)), ...); }, *all);
      }
    }
    (field<Fields>(message), ...);
  }

  template <class F, class M>
  void field(const wirespan::Peek<M>& message) {
    out_.field(F::name);
    const auto held = message.template get<selector<F>()>();
    using Member = std::remove_cvref_t<decltype(*held)>;
    if constexpr (requires { typename Member::iterator::iterator_concept; }) {
      std::vector<typename Member::value_type> elements;
      const auto visited = message.get(
          wirespan::each<F::pointer>([&](const auto& element) { elements.push_back(element); }));
      expect(visited.has_value() == held.has_value(), "each and get give one verdict");
      if (held && dice_.one_in(2)) return member(elements);
    }
    if (passed(held)) member(*held);
  }

  template <class Member>
  void member(const Member& held) {
    if constexpr (requires { (*held.begin()).key; }) {
      std::map<decltype(Member::value_type::key), decltype(Member::value_type::value)> last;
      for (const auto& entry : held) last[entry.key] = entry.value;
      for (auto& [key, mapped] : last) {
        if constexpr (requires { held.find(key); }) mapped = held.find(key).value_or({});
        value(key);
        value(mapped);
      }
    } else if constexpr (std::ranges::range<Member> &&
                         !std::convertible_to<Member, std::string_view>) {
      std::size_t count = 0;
      for (const typename Member::value_type& element : held) value(element), ++count;
      expect(held.size() == count && held.empty() == (count == 0), "a peeked size() is right");
    } else if constexpr (requires { held.decode(); }) {
      held.has_value() ? value(held) : out_.absent();
    } else {
      Walk(out_).member(held);
    }
  }

  Listing& out_;
  Dice& dice_;
};

/// Where `decode` succeeds, `peek` gives the same values; and `Peek::decode` has its verdict.
template <wirespan::Message M>
bool expect_peek_agrees(std::string_view input, Dice& dice) {
  const std::vector<char> bytes(input.begin(), input.end());
  const wirespan::DecodeOptions options{.partial = dice.one_in(2), .extensions = known_to<M>};
  const wirespan::Error ours = wirespan::peek<M>(bytes).decode(options).error();
  const wirespan::Error theirs = wirespan::decode<M>(bytes, options).error();
  expect(ours.code() == theirs.code() && ours.offset() == theirs.offset() &&
             ours.path() == theirs.path(),
         "Peek::decode has the verdict of decode");
  Listing peeked(false);
  PeekWalk walk(peeked, dice);
  walk.value(wirespan::peek<M>(bytes));
  const auto whole = wirespan::decode<M>(bytes, {.partial = true, .extensions = known_to<M>});
  if (walk.error) {
    if (whole) throw Mismatch("only peek fails: " + walk.error->message());
    expect(walk.error->offset() <= bytes.size(), "peek's error lies in the input");
  } else if (whole) {
    expect_same(peeked.text, list(*whole, Way::iterating, false).text, "the peeked values");
  }
  return whole.has_value();
}

}  // namespace differential

// Lists a message through `peek`, and compares that with `decode`.
#pragma once

#include <map>
#include <optional>

#include "agreement.hpp"
#include "dice.hpp"
#include "selector.hpp"
#include "support/guarded_buffer.hpp"

namespace differential {

/// At each level it takes the fields one by one, all at once or through `each`, or decodes. Those
/// of a wide message are taken in batches.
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
  /// An instance of `peek` for each field of a wider message would take minutes to compile.
  static constexpr std::size_t narrow = 24;
  static constexpr std::size_t batch_size = 20;

  template <class T>
  bool passed(const wirespan::Result<T>& result) {
    if (!result.has_value() && !error) error = result.error();
    return result.has_value();
  }

  template <class M, class... Fields>
  void fields(const wirespan::Peek<M>& message, wirespan::Table<Fields...>) {
    if constexpr (sizeof...(Fields) > narrow) {
      batches<0, std::tuple<Fields...>>(message, std::make_index_sequence<batch_size>());
    } else {
      if constexpr (sizeof...(Fields) > 1) {
        if (dice_.one_in(3)) return together<Fields...>(message);
      }
      (field<Fields>(message), ...);
    }
  }

  /// Takes the fields from `First` on. No batch has only one, which would not give a tuple.
  template <std::size_t First, class Fields, class M, std::size_t... I>
  void batches(const wirespan::Peek<M>& message, std::index_sequence<I...>) {
    together<std::tuple_element_t<First + I, Fields>...>(message);
    constexpr std::size_t next = First + sizeof...(I);
    constexpr std::size_t left = std::tuple_size_v<Fields> - next;
    if constexpr (left != 0) {
      constexpr std::size_t size = left <= narrow ? left : batch_size;
      batches<next, Fields>(message, std::make_index_sequence<size>());
    }
  }

  template <class... Fields, class M>
  void together(const wirespan::Peek<M>& message) {
    const auto all = message.template get<selector<Fields>()...>();
    if (!passed(all)) return;
    std::apply([this](const auto&... held) { ((out_.field(Fields::name), member(held)), ...); },
               *all);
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
      constexpr bool is_map = requires { held.as_written(); };  // Or all that a visitor was given.
      expect(!is_map || held.size() == last.size(), "a peeked map gives each key once");
      bool by_find = true;
      for (auto& [key, mapped] : last) {
        if constexpr (is_map) {
          if (by_find) mapped = held.find(key).value_or({});
        }
        by_find = !by_find;
        value(key);
        value(mapped);
      }
    } else if constexpr (std::ranges::range<Member> &&
                         !std::convertible_to<Member, std::string_view>) {
      std::size_t count = 0;
      for (const typename Member::value_type& element : held) value(element), ++count;
      expect(held.size() == count, "a peeked size() is right");
      expect(held.empty() == (count == 0), "a peeked empty() is right");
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
bool expect_peek_agrees_in_place(std::string_view bytes, Dice& dice) {
  const wirespan::DecodeOptions options{.partial = dice.one_in(2), .extensions = known_to<M>};
  const wirespan::Error ours = wirespan::peek<M>(bytes)
                                   .decode({.partial = options.partial, .extensions = known_to<M>})
                                   .error();
  const wirespan::Error theirs = wirespan::decode<M>(bytes, options).error();
  expect(ours.code() == theirs.code(), "Peek::decode has the code of decode's error");
  expect(ours.offset() == theirs.offset(), "Peek::decode has the offset of decode's error");
  expect(ours.path() == theirs.path(), "Peek::decode has the path of decode's error");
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

/// The same against each guard page. Returns whether the bytes were good.
template <wirespan::Message M>
bool expect_peek_agrees(std::string_view input, Dice& dice) {
  bool good = false;
  support::at_each_guard(
      input, [&](std::string_view bytes) { good = expect_peek_agrees_in_place<M>(bytes, dice); });
  return good;
}

}  // namespace differential

// From an owning struct to its lazy twin and back, or from any member of one to that of the other.
// A generated `Mutable` is handed on to the tables.
#pragma once

#include "table.hpp"
#include "tables/convert.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <class LazyValue, class T>
consteval bool require_twins() {
  constexpr bool twins = Text<LazyValue> ? OwnedText<T> : std::same_as<LazyValue, TwinValue<T>>;
  static_assert(twins, "wirespan: these two hold values of different types");
  return twins;
}

/// A lazy struct inside an owning one is copied as it is.
template <Tabled T>
void require_numbers_alone() {
  for_each_row<T>([](auto row) {
    using Facts = typename FieldAt<T, row>::Facts;
    static_assert(
        is_scalar(Facts::type) && Facts::shape < Shape::repeated && !KeepsUnknownFields<T>,
        "wirespan: a struct inside an owning one may hold only numbers, unless it owns too");
  });
}

/// Makes lazy structs in an arena. They borrow text and numbers, unless it `copies`.
class Lender {
 public:
  Lender(Arena& arena, bool copies) : arena_(arena), copies_(copies) {}

  /// `to` must be absent or empty.
  template <class LazyMember, class Member>
  void member(LazyMember& to, const Member& from) {
    if constexpr (OwnedMap<Member>) {
      using Element = typename LazyMember::value_type;
      to = array<Element>(from, [&](Element& entry, const auto& pair) {
        value(entry.key, pair.first);
        value(entry.value, pair.second);
      });
    } else if constexpr (OwnedList<Member>) {
      using Element = typename LazyMember::value_type;
      if constexpr (Scalar<Element> && ArrayOf<const Member&, Element>) {
        if (!copies_) return void(to = from);
      }
      to = array<Element>(from, [&](Element& element, const typename Member::value_type& source) {
        value(element, source);
      });
    } else if constexpr (!HasPresence<LazyMember>) {
      value(to, from);
    } else if (is_present(from)) {
      typename Presence<LazyMember>::Value held{};
      if constexpr (Message<decltype(held)>) {
        auto* const child = arena_.make(held);
        value(*child, value_in(from));
        to = child;
      } else {
        value(held, value_in(from));
        to = held;
      }
    }
  }

  bool too_deep = false;

 private:
  template <class LazyValue, class T>
  void value(LazyValue& to, const T& from) {
    static_assert(require_twins<LazyValue, T>());
    if constexpr (OwnedText<T>) {
      to = copies_ ? arena_.copy(text_in(from)) : String(text_in(from));
    } else if constexpr (!OwningMessage<T>) {
      to = from;
    } else if constexpr (is_generated<T>) {
      too_deep |= !ByTable<>::lend(owning_table(&from), &from, &to, arena_, copies_, depth_);
    } else {
      too_deep |= depth_ > depth_ceiling;
      if (depth_ == deepest_lent) return;
      ++depth_;
      for_each_row<T>([&](auto row) { member(member_at<row>(to), member_at<row>(from)); });
      --depth_;
      if constexpr (KeepsUnknownFields<T>)
        Access::view(to.unknown_fields) =
            lent_records(unknown_view(from.unknown_fields), copies_ ? &arena_ : nullptr);
    }
  }

  template <class Element>
  std::span<Element> array(const auto& sources, auto convert) {
    if (sources.empty()) return {};
    auto* const first = static_cast<Element*>(arena_.allocate(sources.size(), sizeof(Element)));
    Element* next = first;
    for (const auto& source : sources) convert(*new (next++) Element{}, source);
    return {first, next};
  }

  Arena& arena_;
  bool copies_;
  int depth_ = 0;
};

/// Copies what lazy structs refer to.
class Keeper {
 public:
  /// `to` must be absent or empty.
  template <class Member, class LazyMember>
  void member(Member& to, const LazyMember& from) {
    if (fault != ErrorCode::ok) return;
    if constexpr (OwnedMap<Member>) {
      for (const auto& entry : from.as_written()) {
        static_assert(require_twins<decltype(entry.key), typename Member::key_type>());
        const auto [place, is_new] = to.try_emplace(owned<typename Member::key_type>(entry.key));
        if (!is_new) place->second = {};
        value(blank(place->second), entry.value);
      }
    } else if constexpr (OwnedList<Member>) {
      to.resize(from.size());
      auto next = to.begin();
      for (auto at = from.begin(); at != from.end() && next != to.end(); ++at, ++next) {
        if constexpr (std::same_as<typename Member::value_type, bool>) {
          static_assert(require_twins<typename LazyMember::value_type, bool>());
          *next = *at;
        } else {
          value(blank(*next), *at);
        }
      }
    } else if constexpr (!HasPresence<LazyMember>) {
      value(to, from);
    } else if (!from.has_value()) {
      return;
    } else if constexpr (HasPresence<Member> && Scalar<ValueIn<Member>>) {
      static_assert(require_twins<typename Presence<LazyMember>::Value, ValueIn<Member>>());
      to = from();
    } else {
      value(opened_child(to), from());
    }
  }

  ErrorCode fault = ErrorCode::ok;

 private:
  template <class T, class LazyValue>
  void value(T& to, const LazyValue& from) {
    static_assert(require_twins<LazyValue, T>());
    if constexpr (!OwningMessage<T>) {
      if constexpr (Tabled<T>) require_numbers_alone<T>();
      to = owned<T>(from);
    } else if constexpr (is_generated<T>) {
      if (fault == ErrorCode::ok) fault = ByTable<>::keep(owning_table(&to), &to, &from, depth_);
    } else if (depth_ > depth_ceiling) {
      fault = ErrorCode::too_deep;
    } else {
      ++depth_;
      for_each_row<T>([&](auto row) { member(member_at<row>(to), member_at<row>(from)); });
      --depth_;
      if constexpr (KeepsUnknownFields<T>) {
        if (!keep_records(Access::value(to.unknown_fields), descriptor_of<LazyValue>,
                          Access::view(from.unknown_fields)))
          fault = ErrorCode::too_large;
      }
    }
  }

  int depth_ = 0;
};

}

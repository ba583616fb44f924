// Decoding an owning struct: `read`, with a handler for each field that assigns to its member.
//
// To reuse a struct's memory, its sub-messages, list elements and optional texts are kept as
// *stale* ones: they are overwritten as their fields come, and what is left of them is dropped at
// the end.
#pragma once

#include "codec.hpp"
#include "tables/decode.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <Tabled T>
WIRESPAN_INLINE bool assign_fields(T& message, Occurrence& bytes, std::uint32_t* stale);

/// Merges an occurrence into a message, or replaces a stale one with it.
template <Tabled T>
WIRESPAN_INLINE bool assign_message(T& message, Occurrence& bytes, bool is_stale) {
  if constexpr (OwningMessage<T>) {
    return WIRESPAN_UNLIKELY(is_stale) ? Codec<T>::overwrite(message, bytes)
                                       : Codec<T>::assign(message, bytes, nullptr);
  } else {
    if (is_stale) blank(message = T{});
    return assign_fields(message, bytes, nullptr);
  }
}

/// Takes just what is needed the first time, and at least doubles after that.
template <OwnedList List>
WIRESPAN_INLINE void reserve_more(List& list, std::size_t count) {
  if (list.capacity() - list.size() < count)
    list.reserve(list.size() + (std::max)(count, list.size()));
}

template <class Code, OwnedList List>
WIRESPAN_NOINLINE bool append_run(List& list, Range run, const Byte* limit) {
  using Value = typename Code::Value;
  if (!is_whole_run(Code::wire_type, run)) return false;
  constexpr bool varints = Code::wire_type == WireType::varint;
  if (varints && run.size() <= max_varint_size) {
    Value few[max_varint_size];
    std::size_t count = 0;
    while (run.begin != nullptr && run.begin != run.end)
      run.begin = read_value<Code, Varints::stepwise>(run.begin, run.end, limit, few[count++]);
    list.insert(list.end(), few, few + count);
    return run.begin != nullptr;
  }
  const std::size_t before = list.size();
  const std::size_t count =
      varints ? count_varints(run.begin, run.size()) : run.size() / sizeof(Value);
  list.resize(before + count);
  if constexpr (varints) {
    decode_varints<varint_kind<Code>()>(run.begin, run.size(), list.data() + before, count);
  } else {
    copy_little<Value>(list.data() + before, run.begin, count);
  }
  return true;
}

/// The value for a key, which is added if need be. Keys that come in order need no search.
template <OwnedMap Entries, class Key>
WIRESPAN_INLINE auto& entry_for(Entries& map, const Key& key) {
  return map.try_emplace(map.end(), owned<typename Entries::key_type>(key))->second;
}
template <class K, class V, class Key>
WIRESPAN_INLINE V& entry_for(MutableMap<K, V>& map, const Key& key) {
  return map[key];
}

/// The handler of one field.
template <class Facts, class Member>
struct Assigner {
  static_assert(
      !Text<ValueIn<Member>> && !is_lazy<Member> && !is_repeated<Member> &&
          (Facts::shape != Shape::map || OwnedMap<Member>),
      "wirespan: a struct inside an owning one may not borrow: use std::string for String");

  static constexpr bool takes_bare_readers = true;

  Member& member;
  std::uint32_t* stale;  ///< How many values are; null if none of the message's are.
  const Byte* end;       ///< Of the message.

  template <Scalar Value>
  WIRESPAN_INLINE bool operator()(ReadState&, Value value) const {
    if constexpr (Facts::shape == Shape::repeated) {
      if (member.capacity() == 0) member.reserve(4);
      member.push_back(value);
    } else if constexpr (is_nullable<Member>) {
      opened(member) = value;
    } else {
      member = value;
    }
    return true;
  }

  WIRESPAN_INLINE bool take_run(Range run, const Byte* limit) const
    requires(!Facts::Code::closed && Facts::type != FieldType::boolean)
  {
    return append_run<typename Facts::Code>(member, run, limit);
  }

  template <Text Value>
  WIRESPAN_INLINE bool operator()(ReadState&, Value value) const {
    const std::string_view text = value;
    const bool reuses = take_stale();
    if constexpr (Facts::shape != Shape::repeated) {
      assign_text(opened(member), text);
    } else if (WIRESPAN_UNLIKELY(reuses)) {
      assign_text(stale_element(), text);
    } else {
      make_room(first_byte(text) + text.size());
      const auto* const first =
          reinterpret_cast<const typename Member::value_type::value_type*>(text.data());
      member.emplace_back(first, first + text.size());
    }
    return true;
  }

  template <class M>
  WIRESPAN_INLINE bool operator()(ReadState&, const BareReader<M>& child) const {
    Occurrence& bytes = Access::value(child);
    const bool reuses = take_stale();
    if constexpr (Facts::shape != Shape::repeated) {
      return assign_message(opened_child(member), bytes, reuses);
    } else {
      if (WIRESPAN_UNLIKELY(reuses)) return assign_message(stale_element(), bytes, true);
      make_room(bytes.extent.bytes.end);
      return assign_message(blank(member.emplace_back()), bytes, false);
    }
  }

  template <class Key, class Value>
  WIRESPAN_INLINE bool operator()(ReadState&, const Key& key, const Value& value) const {
    using Mapped = typename Member::mapped_type;
    const std::size_t before = member.size();
    if constexpr (requires { Access::tree(member); } && Tabled<Mapped>) {
      Access::tree(member).make_room(sizeof(typename Member::value_type), [&] {
        const Byte* const next = Access::value(value).extent.bytes.end;
        return next != nullptr ? entries_from(Facts::tag, next, end) : 1;
      });
    }
    Mapped& mapped = entry_for(member, key);
    if constexpr (Tabled<Mapped>) {
      return assign_message(blank(mapped), Access::value(value), member.size() == before);
    } else if constexpr (OwnedText<Mapped>) {
      return assign_text(mapped, value), true;
    } else {
      return mapped = value, true;
    }
  }

 private:
  [[nodiscard]] WIRESPAN_INLINE bool take_stale() const {
    if (WIRESPAN_LIKELY(stale == nullptr) || *stale == 0) return false;
    --*stale;
    return true;
  }

  [[nodiscard]] auto& stale_element() const { return member[member.size() - *stale - 1]; }

  /// For one element and those that follow it directly, so that none has to be moved.
  WIRESPAN_INLINE void make_room([[maybe_unused]] const Byte* next) const {
    if constexpr (wire_type_of(Facts::tag) == WireType::length_delimited) {
      if (member.size() == member.capacity())
        reserve_more(member, 1 + count_series(Facts::tag, next, end));
    }
  }
};

struct UnknownAssigner {
  UnknownRecords& records;

  bool operator()(ReadState& state, const RawField& field) const {
    return add_unknown(records, field, state);
  }
};

/// Stands in for a `HandlerSet`.
template <Tabled T>
struct Assigners {
  static constexpr std::size_t extension_count = 0;
  static constexpr std::size_t extension_handler(std::size_t) { return 0; }
  template <std::size_t Which>
  using HandlerAt = On<Which, Nobody>;

  T& message;
  std::uint32_t* stale;
  const Byte* end;

  template <class LazyRow, std::size_t I>
  [[nodiscard]] WIRESPAN_INLINE auto for_values() const {
    return Assigner<typename LazyRow::Facts, typename FieldAt<T, I>::Facts::Member>{
        member_at<I>(message), stale != nullptr ? stale + I : nullptr, end};
  }

  template <class LazyRow>
  [[nodiscard]] WIRESPAN_INLINE static Nobody for_case() {
    return {};
  }

  [[nodiscard]] WIRESPAN_INLINE auto for_unknown() const {
    if constexpr (KeepsUnknownFields<T>) {
      static_assert(OwningMessage<T>,
                    "wirespan: a struct inside an owning one may not borrow: use "
                    "MutableUnknownFields for UnknownFields");
      return UnknownAssigner{Access::value(message.unknown_fields)};
    } else {
      return Nobody{};
    }
  }
};

template <Tabled T>
WIRESPAN_INLINE bool assign_fields(T& message, Occurrence& bytes, std::uint32_t* stale) {
  return Handing<typename TwinOf<T>::Type, Assigners<T>>(bytes.state, bytes.depth,
                                                         {message, stale, bytes.extent.bytes.end})
      .read(bytes);
}

/// Empties a member, or leaves its values to be overwritten and says how many those are.
template <class Member>
std::uint32_t make_stale(Member& member) {
  if constexpr (OwnedList<Member>) {
    if (!Scalar<typename Member::value_type> && member.size() <= max_message_size)
      return static_cast<std::uint32_t>(member.size());
  } else if constexpr (!OwnedMap<Member> && !OwnedText<Member> && !Scalar<ValueIn<Member>>) {
    return is_present(member) ? 1 : 0;
  }
  return clear_member(member), 0;
}

template <class Member>
void drop_stale(Member& member, std::uint32_t count) {
  if constexpr (OwnedList<Member>) {
    for (; count != 0; --count) member.pop_back();
  } else if (count != 0) {
    clear_member(member);
  }
}

/// A struct with a table by hand may have any containers, so no tables can serve it.
template <OwningMessage T>
inline constexpr bool has_typed_decoder = !is_generated<T> || is_typed<Job::owning, T>;

/// Gives the members that are not in a struct's table their initial values, as `decode` does.
template <OwningMessage T>
void reset_others(T& message) {
  T fresh{};
  for_each_row<T>([&](auto row) { member_at<row>(fresh) = std::move(member_at<row>(message)); });
  message = std::move(fresh);
}

/// Drops the stale values that are left, also if memory runs out.
template <OwningMessage T>
class StaleValues {
 public:
  explicit StaleValues(T& message) : message_(message) {
    for_each_row<T>([&](auto row) { counts[row] = make_stale(member_at<row>(message)); });
    if constexpr (KeepsUnknownFields<T>) message.unknown_fields = {};
  }
  StaleValues(const StaleValues&) = delete;
  StaleValues& operator=(const StaleValues&) = delete;
  ~StaleValues() {
    for_each_row<T>([&](auto row) {
      if constexpr (!is_scalar(FieldAt<T, row>::Facts::type))
        drop_stale(member_at<row>(message_), counts[row]);
    });
  }

  std::uint32_t counts[TableOf<T>::size + 1];

 private:
  T& message_;
};

}

template <class T>
bool Codec<T, true>::assign(T& message, detail::Occurrence& bytes,
                            [[maybe_unused]] std::uint32_t* stale) {
  if constexpr (detail::has_typed_decoder<T>) {
    return detail::assign_fields(message, bytes, stale);
  } else {
    return detail::ByTable<>::decode(detail::owning_table<T>(), &message, bytes, false);
  }
}

template <class T>
WIRESPAN_NOINLINE bool Codec<T, true>::overwrite(T& message, detail::Occurrence& bytes) {
  if constexpr (detail::has_typed_decoder<T>) {
    if constexpr (!detail::is_generated<T> && std::is_move_assignable_v<T>)
      detail::reset_others(message);
    detail::StaleValues<T> stale(message);
    return assign(message, bytes, stale.counts);
  } else {
    return detail::ByTable<>::decode(detail::owning_table<T>(), &message, bytes, true);
  }
}

}

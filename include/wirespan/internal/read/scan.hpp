// The quick scan: straight-line code that expects a message's fields in order, as nearly all
// writers send them. It consumes only records that are plainly good, and leaves the rest of the
// message to the general code, which alone reports errors.
#pragma once

#include "../members/map.hpp"
#include "../members/unknown.hpp"
#include "../schema/describe.hpp"
#include "general.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// More fields than this would cost more in code than they gain.
inline constexpr std::size_t max_scanned_fields = 32;

template <class M>
inline constexpr std::size_t scanned_fields =
    TableOf<M>::size < max_scanned_fields ? TableOf<M>::size : max_scanned_fields;

/// A position in one fragment of a message. Unless `more()` was false, two bytes lie ahead.
struct Cursor {
  const Byte* p;
  const Byte* end;
  const Byte* limit;

  [[nodiscard]] WIRESPAN_INLINE bool more() const { return has_two(p, end); }

  /// Whether this tag comes next, in its shortest form and with a byte after it.
  template <std::uint32_t Tag>
  [[nodiscard]] WIRESPAN_INLINE bool at() const {
    if constexpr (Tag < 0x80) {
      return *p == Tag;
    } else {
      constexpr std::uint32_t spelled = (Tag & 0x7f) | 0x80 | (Tag >> 7) << 8;
      return load_little<std::uint16_t>(p) == spelled && end - p > 2;
    }
  }

  /// Reads a number whose first byte is at `from`. Returns the byte after it, or null.
  template <class Code>
  WIRESPAN_INLINE const Byte* read_number(const Byte* from, typename Code::Value& value) const {
    return read_value<Code>(from, end, limit, value);
  }
};

template <class Facts>
inline constexpr bool is_scannable =
    Facts::tag < 0x4000 && !has_rule(Facts::rules, Rule::group) &&
    !(Facts::shape >= Shape::repeated && has_rule(Facts::rules, Rule::closed));

template <std::uint32_t Tag>
inline constexpr std::size_t tag_size = varint_size(Tag);

enum class Checking : std::uint8_t { none, this_level, all_levels };

template <class M, Checking Checks, bool Fills>
WIRESPAN_INLINE bool scan(M* out, Cursor cursor, Validation* validation, int depth);

template <Checking Checks, bool Fills>
struct Scanner : Cursor {
  Validation* validation;
  int depth;
  std::uint64_t seen = 0;
  bool failed = false;  ///< In a sub-message, which has reported it.

  /// Takes the field's records if they come next. False when the scan must end.
  template <class Facts>
  WIRESPAN_INLINE bool field(typename Facts::Member* member, std::uint64_t bit) {
    if constexpr (!is_scannable<Facts>) {
      return true;
    } else if constexpr (Facts::shape >= Shape::repeated) {
      if (!at<Facts::tag>()) return true;
      const Byte* const first = p;
      bool good = false;
      do {
        good = record<Facts>(nullptr) && more();
      } while (good && at<Facts::tag>());
      if constexpr (Fills) {
        View& view = Access::view(*member);
        if (WIRESPAN_UNLIKELY(view.data != nullptr)) {
          view = View::of_wire({view.begin(), p}, limit, View::scattered);
        } else if (p != first) {
          view = View::of_wire({first, p}, limit);
        }
      }
      return good;
    } else {
      if (!at<Facts::tag>()) return true;
      if (WIRESPAN_UNLIKELY(Facts::type == FieldType::message && (seen & bit) != 0)) return false;
      if (!record<Facts>(member)) return false;
      if (Facts::type == FieldType::message || has_rule(Facts::rules, Rule::required)) seen |= bit;
      return more();
    }
  }

  /// Takes one record whose tag is at `p`. False if it is not plainly good.
  template <class Facts>
  WIRESPAN_INLINE bool record([[maybe_unused]] typename Facts::Member* member) {
    using Code = typename Facts::Code;
    using Value = typename Facts::Value;
    constexpr bool stores = Fills && Facts::shape < Shape::repeated;
    const Byte* const after_tag = p + tag_size<Facts::tag>;
    if constexpr (is_scalar(Facts::type) && !Facts::packed) {
      Value value{};
      const Byte* const next = read_number<Code>(after_tag, value);
      if (WIRESPAN_UNLIKELY(next == nullptr || !Code::admits(value))) return false;
      if constexpr (stores) assign(*member, value);
      p = next;
    } else {
      Range payload{};
      if (WIRESPAN_UNLIKELY(!read_payload(after_tag, end, payload))) return false;
      if constexpr (Checks != Checking::none) {
        if (WIRESPAN_UNLIKELY(!is_good<Facts>(payload))) return false;
      }
      if constexpr (stores && Facts::type == FieldType::message) {
        assign(*member, from_view<Lazy<Value>>(View::of_wire(payload, limit)));
      } else if constexpr (stores) {
        assign(*member, Value(as_text(payload.begin, payload.end)));
      }
      p = payload.end;
    }
    return true;
  }

 private:
  template <class Member, class Value>
  WIRESPAN_INLINE static void assign(Member& member, Value value) {
    if constexpr (MemberTraits<Member>::shape == Shape::oneof) {
      store(&member, value);
      set_active_number(&member, static_cast<std::uint32_t>(MemberTraits<Member>::choice));
    } else {
      member = value;
    }
  }

  template <class Facts>
  WIRESPAN_INLINE bool is_good([[maybe_unused]] Range payload) {
    using Value = typename Facts::Value;
    if constexpr (Facts::type == FieldType::message && Checks == Checking::all_levels) {
      if (WIRESPAN_UNLIKELY(depth <= 0)) return false;
      if constexpr (Facts::shape == Shape::map) {
        failed = !scan<Value, Checks, false>(nullptr, {payload.begin, payload.end, limit},
                                             validation, depth - 1);
      } else {
        failed = !Codec<Value>::validate(payload.begin, payload.end, *validation, depth - 1);
      }
      return !failed;
    } else if constexpr (Facts::packed) {
      return is_whole_run(Facts::Code::wire_type, payload);
    } else if constexpr (Facts::Code::checked_text) {
      return is_utf8(payload, limit);
    } else {
      return true;
    }
  }
};

template <class F, bool Fills, class M>
WIRESPAN_INLINE typename F::Facts::Member* member_if([[maybe_unused]] M* message) {
  if constexpr (Fills) {
    return &member_of<F>(*message);
  } else {
    return nullptr;
  }
}

/// Goes round again while that gets on, as some writers have an order of their own.
template <class M, Checking Checks, bool Fills, std::size_t... I>
WIRESPAN_INLINE void scan_fields([[maybe_unused]] M* out, Scanner<Checks, Fills>& scanner,
                                 std::index_sequence<I...>) {
  for (bool going = scanner.more(); going;) {
    const Byte* const before = scanner.p;
    going = (scanner.template field<typename FieldAt<M, I>::Facts>(
                 member_if<FieldAt<M, I>, Fills>(out), seen_bit(I)) &&
             ...) &&
            WIRESPAN_UNLIKELY(scanner.p != before);
  }
}

/// g++ clears a struct of over 80 bytes with `rep stos`, which takes longer than reading a small
/// message. It drops that, for up to 256 bytes, if plain stores cover the struct again.
template <class M>
WIRESPAN_INLINE void clear_again([[maybe_unused]] M& message) {
#if defined(__GNUC__) && !defined(__clang__) && defined(__SSE2__) && defined(__OPTIMIZE__)
  if constexpr (sizeof(M) > 80 && sizeof(M) <= 256) {
    Lanes zero{};
    asm("" : "+x"(zero));
    Byte* const bytes = reinterpret_cast<Byte*>(&message);
#pragma GCC unroll 16
    for (std::size_t at = 0; at + sizeof zero < sizeof(M); at += sizeof zero)
      store(bytes + at, zero);
    store(bytes + sizeof(M) - sizeof zero, zero);
  }
#endif
}

/// What the quick scan leaves, for a message in one fragment that starts at `begin`.
WIRESPAN_NOINLINE inline void fill_after_scan(DescriptorGetter type, void* out, const Byte* begin,
                                              const Byte* p, const Byte* end, const Byte* limit) {
  fill_rest({&type(), static_cast<Byte*>(out)}, p,
            {View::of_wire({begin, end}, limit), {begin, end}});
}

WIRESPAN_NOINLINE inline bool validate_after_scan(const Byte* p, const Byte* end,
                                                  Validation& validation, int depth,
                                                  std::uint64_t seen, DescriptorGetter type) {
  return validate_records(type(), {p, end}, validation, depth, seen);
}

/// Checks a message in one fragment, or reads it into the default instance `out`, or both.
template <class M, Checking Checks, bool Fills>
WIRESPAN_INLINE bool scan(M* out, Cursor cursor, Validation* validation, int depth) {
  Scanner<Checks, Fills> scanner{cursor, validation, depth};
  scan_fields(out, scanner, std::make_index_sequence<scanned_fields<M>>{});
  if (WIRESPAN_LIKELY(scanner.p == cursor.end)) {
    if constexpr (constexpr std::uint64_t required = TableOf<M>::required;
                  Checks != Checking::none && required != 0) {
      if (WIRESPAN_UNLIKELY((scanner.seen & required) != required || TableOf<M>::size > 64)) {
        validation->needs_walk = true;
      }
    }
    return true;
  }
  if constexpr (Checks != Checking::none) {
    if (scanner.failed || !validate_after_scan(scanner.p, cursor.end, *validation, depth,
                                               scanner.seen, &Codec<M>::descriptor)) {
      return false;
    }
  }
  if constexpr (Fills) {
    fill_after_scan(&Codec<M>::descriptor, out, cursor.p, scanner.p, cursor.end, cursor.limit);
  }
  return true;
}

/// Reads a checked message that is in one fragment.
template <class M>
WIRESPAN_INLINE M fill_whole(const Byte* p, const Byte* end, const Byte* limit) {
  M message{};
  clear_again(message);
  scan<M, Checking::none, true>(&message, {p, end, limit}, nullptr, 0);
  return message;
}

}

template <class M>
M Codec<M>::fill(const detail::Byte* p, const detail::Byte* end, const detail::Byte* limit) {
  return detail::fill_whole<M>(p, end, limit);
}

template <class M>
M Codec<M>::fill_any(detail::View view) {
  if (!view.is_wire()) return view.data != nullptr ? *static_cast<const M*>(view.data) : M{};
  M message{};
  detail::fill(detail::mutable_instance_of(message), view);
  return message;
}

template <class M>
bool Codec<M>::validate(const detail::Byte* p, const detail::Byte* end,
                        detail::Validation& validation, int depth) {
  return detail::scan<M, detail::Checking::all_levels, false>(nullptr, {p, end, validation.limit},
                                                              &validation, depth);
}

template <class M>
M Codec<M>::validate_and_fill(const detail::Byte* p, const detail::Byte* end,
                              detail::Validation& validation, int depth) {
  M message{};
  detail::clear_again(message);
  detail::scan<M, detail::Checking::all_levels, true>(&message, {p, end, end}, &validation, depth);
  return message;
}

}

// The typed encoder's rule for an owning member. All else is the code for lazy structs.
#pragma once

#include "../write/root.hpp"
#include "codec.hpp"
#include "tables/write.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class Code, std::uint32_t Number, QuickOutput Out, class T>
WIRESPAN_INLINE void write_owned_value(Out& out, const T& value, int depth) {
  write_value<Code, Number>(out, borrowed<typename Code::Value>(value), depth);
}

template <class Facts, QuickOutput Out, OwnedMap Entries>
WIRESPAN_INLINE void write_owned(Out& out, const Entries& map, int depth) {
  if (WIRESPAN_UNLIKELY(depth <= 0)) out.fail();
  const auto write_entry = [&](const auto& entry) WIRESPAN_INLINE_LAMBDA {
    const auto mark = out.position();
    write_owned_value<typename Facts::Traits::Mapped, 2>(out, entry.second, depth - 1);
    write_owned_value<typename Facts::Traits::Key, 1>(out, entry.first, 0);
    end_nested<Facts::tag>(out, mark);
  };
  if constexpr (std::bidirectional_iterator<typename Entries::const_iterator>) {
    auto at = map.end();
    for (std::size_t left = map.size(); left != 0 && !out.failed(); --left) write_entry(*--at);
  } else {
    for (auto at = map.begin(); at != map.end() && !out.failed(); ++at) write_entry(*at);
  }
}

/// For text, messages, and bools, which are no array.
template <class Facts, QuickOutput Out, OwnedList List>
WIRESPAN_INLINE void write_owned(Out& out, const List& list, [[maybe_unused]] int depth) {
  [[maybe_unused]] const auto mark = out.position();
  for (auto at = list.end(), first = list.begin(); at != first && !out.failed();) {
    const typename List::value_type& element = *--at;
    if constexpr (Facts::packed) {
      out.template packed<typename Facts::Code>(&element, 1);
    } else {
      write_owned_value<typename Facts::Code, Facts::number>(out, element, depth);
    }
  }
  if constexpr (Facts::packed) end_nested<Facts::tag>(out, mark);
}

template <class Facts, QuickOutput Out, Tabled T>
WIRESPAN_INLINE void write_owned(Out& out, const T& message, int depth) {
  write_value<typename Facts::Code, Facts::number>(out, message, depth);
}

template <OwningField Facts, class Parts>
WIRESPAN_INLINE void write_field(Parts& out, const typename Facts::Member& member,
                                 [[maybe_unused]] int depth, const MessageDescriptor& /*type*/) {
  using Value = typename Facts::Value;
  [[maybe_unused]] const auto backward = [&](const auto& part) WIRESPAN_INLINE_LAMBDA {
    out.backward([&](auto& to) WIRESPAN_INLINE_LAMBDA { write_owned<Facts>(to, part, depth); });
  };
  if constexpr (Facts::shape >= Shape::repeated) {
    if (member.empty()) return;
    if constexpr (Scalar<Value> && !std::same_as<Value, bool>) {
      out.template array<typename Facts::Twin>(View::of_objects(member.data(), member.size()),
                                               depth);
    } else if constexpr (Text<Value> && requires { typename Parts::Forward; }) {
      for (const auto& text : member) out.template value<Facts>(text_in(text));
    } else {
      backward(member);
    }
  } else if (!is_present(member)) {
    if constexpr (has_rule(Facts::rules, Rule::required)) out.lacks_required();
  } else if constexpr (Facts::type == FieldType::message) {
    backward(value_in(member));
  } else {
    const Value value = borrowed<Value>(value_in(member));
    if (Facts::shape != Shape::implicit || !is_zero(value)) out.template value<Facts>(value);
  }
}

template <class M>
struct RowsFor<Mutable<M>> {
  static constexpr bool are_generated = true;

  template <QuickOutput Out>
  WIRESPAN_INLINE static auto put(const Mutable<M>& message, typename Out::Position start,
                                  EncodeState& state, int depth) {
    if constexpr (std::same_as<Out, SizeCounter>) {
      return ByTable<>::measure(owning_table(&message), &message, start, state, depth);
    } else {
      return ByTable<>::write(owning_table(&message), &message, start, state, depth);
    }
  }
};

}

template <class T>
detail::Byte* Codec<T, true>::write(const T& message, detail::Byte* p, detail::EncodeState& state,
                                    int depth) {
  return detail::put_struct<detail::Job::writing, detail::BackwardWriter>(message, p, state, depth);
}

template <class T>
std::uint64_t Codec<T, true>::measure(const T& message, std::uint64_t size,
                                      detail::EncodeState& state, int depth) {
  return detail::put_struct<detail::Job::measuring, detail::SizeCounter>(message, size, state,
                                                                         depth);
}

template <class T>
detail::Byte* Codec<T, true>::write_root(const T& message, detail::EncodeState& state, int depth) {
  return detail::write_root_struct(message, state, depth);
}

}

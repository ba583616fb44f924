// The typed scan as the way from bytes to a struct. It fills one level and does not descend: a
// sub-message or a list becomes a view of its bytes.
//
// A `FillingSink` stores what another sink has passed. For an accessor that one trusts the bytes,
// which `decode` has checked. For `decode` itself it is the validator's, so that the top level is
// checked and filled in one pass. Whatever is unusual goes to fill.hpp, a record at a time.
#pragma once

#include "fill.hpp"
#include "validator.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// For bytes that were validated before.
struct TrustingSink : PlainSink {
  static constexpr Varints varints = Varints::stepwise;
  const Byte* loadable_end;

  [[nodiscard]] WIRESPAN_INLINE const Byte* limit() const { return loadable_end; }
  template <class Facts, bool Packed>
  WIRESPAN_INLINE static bool payload(Range) {
    return true;
  }
  template <class Facts>
  WIRESPAN_INLINE static const Byte* group(Range rest) {
    return find_group_end(rest.begin, rest.end);
  }
};

/// Whether a packed run of a closed enum has values, and none that belongs among the unknown
/// fields.
template <class Code>
WIRESPAN_NOINLINE bool is_all_declared(Range run, const Byte* limit) {
  typename Code::Value value{};
  for (const Byte* p = run.begin; p != run.end;) {
    p = read_value<Code>(p, run.end, limit, value);
    if (p == nullptr || !Code::admits(value)) return false;
  }
  return run.begin != run.end;
}

/// Stores in a member what `Inner`, another sink, has passed.
template <class Member, class Inner>
struct FillingSink {
  static constexpr Varints varints = Inner::varints;
  Member& member;
  Inner inner;

  [[nodiscard]] WIRESPAN_INLINE const Byte* limit() const { return inner.limit(); }

  template <class Facts>
  WIRESPAN_INLINE bool number(const typename Facts::Value& value) {
    if constexpr (Facts::shape < Shape::repeated) assign<Facts>(value);
    return inner.template number<Facts>(value);
  }

  /// A second fragment, and undeclared enum values, take views that only the general code makes.
  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool leaves([[maybe_unused]] Range bytes) const {
    if constexpr (Facts::type == FieldType::message && Facts::shape < Shape::repeated) {
      return member.has_value();
    } else if constexpr (!has_rule(Facts::rules, Rule::closed)) {
      return false;
    } else if constexpr (Packed) {
      return !is_all_declared<typename Facts::Code>(bytes, limit());
    } else {
      return !Facts::Traits::Reader::admits(bytes);
    }
  }

  template <class Facts, bool Packed>
  WIRESPAN_INLINE bool payload(Range bytes) {
    keep<Facts>(bytes);
    return inner.template payload<Facts, Packed>(bytes);
  }

  template <class Facts>
  WIRESPAN_INLINE const Byte* group(Range rest) {
    const Byte* const stop = inner.template group<Facts>(rest);
    keep<Facts>({rest.begin, stop});
    return stop;
  }

  WIRESPAN_INLINE void records(const Byte* first, const Byte* last) {
    View& view = Access::view(member);
    if (WIRESPAN_UNLIKELY(last == first)) return;
    const bool is_first = view.data == nullptr;
    View::of_wire({is_first ? first : view.begin(), last}, limit(),
                  is_first ? View::adjacent : View::scattered)
        .store_at(&view);
  }

 private:
  template <class Facts>
  WIRESPAN_INLINE void keep([[maybe_unused]] Range bytes) {
    using Value = typename Facts::Value;
    if constexpr (Facts::shape < Shape::repeated && Facts::type == FieldType::message) {
      View::of_wire(bytes, limit()).store_at(&member);
      if constexpr (Facts::shape == Shape::oneof) set_active_number(&member, Facts::number);
    } else if constexpr (Facts::shape < Shape::repeated) {
      assign<Facts>(Value(as_text(bytes.begin, bytes.end)));
    }
  }

  template <class Facts, class Value>
  WIRESPAN_INLINE void assign(Value value) {
    if constexpr (Facts::shape == Shape::oneof) {
      store_whole(&member, value);
      set_active_number(&member, Facts::number);
    } else {
      member = value;
    }
  }
};

/// Fills in the records that the quick scan has left, of a message in one fragment. With a
/// `validation`, it checks them first.
template <class = CompiledOnce>
WIRESPAN_NOINLINE const Byte* fill_others(const MessageDescriptor& type, void* out, Range whole,
                                          const Byte* p, const Byte* limit,
                                          Validation* validation = nullptr, int depth = 0) {
  const MutableInstance message{&type, static_cast<Byte*>(out)};
  const Fragment fragment{View::of_wire(whole, limit), whole};
  return pass_left_records(*message.type, p, whole.end, [&](Record& record) {
    const bool good =
        validation != nullptr
            ? validate_left_record(*message.type, record, whole.end, *validation, depth)
            : wire_type_of(record.tag) != WireType::group || extend_over_group(record, whole.end);
    if (good) fill_record(message, record, fragment);
    return good;
  });
}

template <class M>
struct Filler {
  using Rows = AllRows<TableOf<M>::size>;
  template <std::size_t I>
  using Facts = typename FieldAt<M, I>::Facts;

  M& message;
  const Byte* begin;
  const Byte* limit;

  template <std::size_t I>
  WIRESPAN_INLINE FillingSink<typename Facts<I>::Member, TrustingSink> sink() {
    return {member_of<FieldAt<M, I>>(message), {{}, limit}};
  }

  WIRESPAN_INLINE bool other(Scan& scan) {
    return go_on_at(scan,
                    fill_others(descriptor_of<M>, &message, {begin, scan.end}, scan.p, limit));
  }
};

template <class M>
struct ValidatingFiller : Validator<M, below<M>> {
  M& message;
  const Byte* begin;

  template <std::size_t I>
  WIRESPAN_INLINE FillingSink<typename FieldAt<M, I>::Facts::Member, ValidatingSink<below<M>>>
  sink() {
    return {member_of<FieldAt<M, I>>(message), Validator<M, below<M>>::template sink<I>()};
  }

  WIRESPAN_INLINE bool other(Scan& scan) {
    return go_on_at(scan, fill_others(descriptor_of<M>, &message, {begin, scan.end}, scan.p,
                                      this->validation.limit, &this->validation, this->depth));
  }
};

/// g++ clears a struct of over 80 bytes with `rep stos`, which takes longer than reading a small
/// message. It drops that if the struct's life ends, and plain stores cover it again.
template <class M>
WIRESPAN_INLINE void blank_again([[maybe_unused]] M& message) {
#if defined(__GNUC__) && !defined(__clang__) && defined(__SSE2__) && defined(__OPTIMIZE__)
  if constexpr (Generated<M> && sizeof(M) > 80 && sizeof(M) <= 1024) {
    struct Unset {
      Unset() {}  // NOLINT(modernize-use-equals-default): this is what g++ takes for the end.
      Byte bytes[sizeof(M)];
    };
    store_zeros<sizeof(M)>((new (&message) Unset)->bytes);
  }
#endif
}

}

template <class M>
M Codec<M, false>::fill(const detail::Byte* p, const detail::Byte* end, const detail::Byte* limit) {
  if constexpr (detail::for_size) {
    return fill_any(detail::View::of_wire({p, end}, limit));
  } else {
    M message = detail::default_instance<M>;
    detail::blank_again(message);
    detail::Filler<M> filler{message, p, limit};
    detail::scan_records({p, end}, filler);
    return message;
  }
}

template <class M>
M Codec<M, false>::fill_any(detail::View view) {
  if (!view.is_wire())
    return view.data != nullptr ? *static_cast<const M*>(view.data) : detail::default_instance<M>;
  M message = detail::default_instance<M>;
  detail::fill(detail::mutable_instance_of(message), view);
  return message;
}

template <class M>
M Codec<M, false>::validate_and_fill(const detail::Byte* p, const detail::Byte* end,
                                     detail::Validation& validation, int depth) {
  if constexpr (detail::has_own_top<M>) {
    M message = detail::default_instance<M>;
    detail::blank_again(message);
    detail::ValidatingFiller<M> filler{{validation, depth}, message, p};
    if (WIRESPAN_UNLIKELY(detail::scan_records({p, end}, filler) != end))
      validation.stopped_short = true;
    filler.marks.suspect_missing(validation);
    return message;
  } else {
    if (validate(p, end, validation, depth) == end) return fill(p, end, end);
    validation.stopped_short = true;
    return detail::default_instance<M>;
  }
}

}

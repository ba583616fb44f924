// The parts of `read` that depend on no handler, and so are compiled once: the state of a whole
// call, the place of one sub-message, and the cold code for unusual records and for the result.
#pragma once

#include "../peek/level.hpp"
#include "../verdict.hpp"
#include "dispatch.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// What all levels of one `read` share. Why it has ended is kept here, so that no level has to
/// return an error.
struct ReadState : Validation {
  enum Status : std::uint8_t {
    reading,
    stopped,   ///< A handler returned `Flow::stop`, which is a success.
    refused,   ///< A handler returned an error.
    at_fault,  ///< The bytes are bad.
  };

  ReadState(Extensions known, bool skips_unread)
      : Validation{nullptr, known}, skips(skips_unread) {}
  ReadState(const ReadState&) = delete;
  ReadState& operator=(const ReadState&) = delete;

  /// Only the first end counts. Always false, for the caller to return.
  WIRESPAN_INLINE bool end(Status cause) {
    if (status == reading) status = cause;
    return false;
  }

  WIRESPAN_COLD bool end(const Error& error) {
    if (status == reading) new (&handler_error) Error(error);
    return end(refused);
  }

  /// Notes that `Reader::get` was asked for the values of a fragment that continues another.
  WIRESPAN_COLD void refuse_fragment(const Byte* payload) {
    // The byte before it belongs to the sub-message's own record, so the path ends there.
    if (status == reading) fault = {ErrorCode::too_fragmented, payload - 1};
  }

  Status status = reading;
  bool skips;  ///< `ReadOptions::skip_unread`.
  union {
    Error handler_error;  ///< Only if it has `refused`.
  };
  NumberBatch batch;
};

/// The next fragment of a map's value among the rest of its entry, or none.
WIRESPAN_NOINLINE inline Range next_value_fragment(Range rest) {
  for (Record record{}; read_record(rest.begin, rest.end, record); rest.begin = record.end) {
    if (record.tag == make_tag(2, WireType::length_delimited)) return record.payload;
  }
  return {};
}

/// Where a sub-message lies. It has one of three forms:
///
/// - Plain: `bytes` is its payload, and `form` is 0.
/// - A group that is not yet read: `bytes` runs to the parent's end, and `form` is its end tag.
/// - A map's value in fragments: `bytes` is the first of them, and the high half of `form` counts
///   the bytes of the entry after it.
struct Extent {
  Range bytes;
  /// One word for both of the rare forms, as every sub-message has to store and test it.
  std::uint64_t form = 0;
  static constexpr int rest_shift = 32;

  /// Of the value in a map's entry, which has several fragments.
  WIRESPAN_INLINE static Extent of_split_value(Range entry) {
    const Range first = next_value_fragment(entry);
    return first ? Extent{first, std::uint64_t{distance(first.end, entry.end)} << rest_shift}
                 : Extent{};
  }

  [[nodiscard]] WIRESPAN_INLINE bool is_plain() const { return form == 0; }

  /// For a group whose end has not been found; its `bytes` then go on past that.
  [[nodiscard]] WIRESPAN_INLINE std::uint32_t end_tag() const {
    return static_cast<std::uint32_t>(form);
  }

  /// The fragment that follows this one, or none.
  [[nodiscard]] WIRESPAN_INLINE Range after(Range fragment) const {
    return next_value_fragment({fragment.end, bytes.end + (form >> rest_shift)});
  }
};

/// The signature of `Codec::validate`.
using QuickValidate = const Byte* (*)(const Byte* p, const Byte* end, Validation&, int depth);

/// One occurrence of a sub-message, and whether a handler has read it.
struct Occurrence {
  Extent extent;
  ReadState& state;
  int depth;  ///< The levels that may lie below it.
  /// An earlier fragment of the same singular sub-message has come, or may have.
  bool continues = false;
  bool opened = false;

  /// Makes a group plain, if its end tag is at `stop`. Otherwise ends the read, and returns false.
  WIRESPAN_INLINE bool end_group_at(const Byte* stop) {
    if (after_tag(extent.end_tag(), stop, extent.bytes.end) == nullptr)
      return state.end(ReadState::at_fault);
    extent = {{extent.bytes.begin, stop}};
    return true;
  }

  /// Calls `scan(Range)`, which returns where it stopped, for each fragment. Ends the read, and
  /// returns false, if one stopped short.
  template <class ScanFragment>
  WIRESPAN_INLINE bool scan_with(ScanFragment scan) {
    for (Range part{extent.bytes.begin, extent.bytes.end};;) {
      const Byte* const stop = scan(part);
      // Not `part.end`: a handler may have read this group again, and so found its end.
      if (WIRESPAN_LIKELY(stop == extent.bytes.end && extent.is_plain())) return true;
      if (extent.end_tag() != 0) return end_group_at(stop);
      if (stop != part.end) return state.end(ReadState::at_fault);
      part = extent.after(part);
      if (!part) return true;
    }
  }

  /// Checks it, if no handler has. False if the read has ended.
  template <class M>
  WIRESPAN_INLINE bool finish() {
    if (!opened && !(state.skips && extent.end_tag() == 0)) {
      if (WIRESPAN_LIKELY(extent.is_plain())) {
        const auto [begin, end] = extent.bytes;
        return state.status == ReadState::reading &&
               Codec<M>::validate(begin, end, state, depth) == end;
      }
      extent.bytes.end = finish_slowly(*this, &Codec<M>::validate);
    }
    return state.status == ReadState::reading;
  }

  /// Finds a group's end, checking only the bounds in it. `skip_group` counts the group as a level.
  WIRESPAN_INLINE bool find_end() {
    return end_group_at(
        skip_group(with_wire_type(extent.end_tag(), WireType::group), extent.bytes, depth + 1));
  }

 private:
  /// Returns the sub-message's end. It takes a copy, so that the caller's can stay in registers.
  WIRESPAN_NOINLINE static const Byte* finish_slowly(Occurrence copy, QuickValidate validate) {
    if (copy.state.skips) {
      copy.find_end();
    } else if (copy.state.status == ReadState::reading) {
      copy.scan_with(
          [&](Range part) { return validate(part.begin, part.end, copy.state, copy.depth); });
    }
    return copy.extent.bytes.end;
  }
};

/// Checks and reads the chosen fields of what the quick scan could not, into a default instance.
WIRESPAN_NOINLINE inline bool fill_level(MutableInstance out, Extent whole,
                                         std::span<const std::uint32_t> numbers, const Byte* limit,
                                         int depth) {
  Validation validation{limit};
  for (Range part = whole.bytes; part; part = whole.after(part)) {
    if (!validate_level(*out.type, part, numbers, validation, depth)) return false;
    fill(out, View::of_wire(part, limit));
  }
  return true;
}

/// What became of a record that no row took.
struct Other {
  enum Kind : std::uint8_t { bad, unknown, respelled, item };
  Kind kind;
  /// For an item of a MessageSet: the record that it stands for, with the item's end. For a
  /// respelled tag: that tag, and a payload from the value to the parent's end.
  Record record;
};

/// `named` are the extensions that have a handler.
template <class = CompiledOnce>
WIRESPAN_NOINLINE Other sort_other(const MessageDescriptor& type, Extensions named, Range rest,
                                   ReadState& state, int depth) {
  Record record{};
  if (read_flat_record(rest.begin, rest.end, record) != ErrorCode::ok) return {};
  const FieldDescriptor* const field = field_for(type, record.tag, named);
  const bool is_undeclared =
      wire_type_of(record.tag) == WireType::varint && !ownership(field, record).known;
  if (field != nullptr && !is_undeclared) {
    const Byte* const value = skip_varint(rest.begin, rest.end);
    if (value == rest.end || distance(rest.begin, value) <= varint_size(record.tag)) return {};
    return {Other::respelled, {record.tag, rest.begin, {value, rest.end}, nullptr}};
  }
  if (type.message_set && record.tag == message_set_item_tag) {
    Record group = record;
    Fault fault;
    if (!validate_group(group, rest.end, depth, fault)) return {};
    const Record item = message_set_item(group.payload);
    if (field_for(type, item.tag, named) != nullptr)
      return {Other::item, {item.tag, item.begin, item.payload, group.end}};
  }
  const bool good = state.skips ? validate_record(rest.begin, rest.end, depth, record, state.fault)
                                : validate_left_record(type, record, rest.end, state, depth);
  return {good ? Other::unknown : Other::bad, record};
}

/// `validate` passes over an extension that is not listed, so if one that has a handler has stopped
/// a scan, its fault is found here. The innermost comes first, and counts.
WIRESPAN_COLD inline void find_fault_in_extension(const MessageDescriptor& type, Extensions named,
                                                  Range rest, ReadState& state, int depth) {
  Record record{};
  if (state.status == ReadState::stopped || state.status == ReadState::refused ||
      state.fault.code != ErrorCode::ok || rest.size() == 0 ||
      read_flat_record(rest.begin, rest.end, record) != ErrorCode::ok ||
      type.find(number_of(record.tag)) != nullptr) {
    return;
  }
  Validation exact{.limit = state.limit, .extensions = named, .stopped_short = true};
  validate_left_record(type, record, rest.end, exact, depth);
  state.fault = exact.fault;
}

/// The outcome of a read that has ended early or left a suspicion. `start` is added to offsets.
template <class = CompiledOnce>
WIRESPAN_NOINLINE Result<void> outcome_of(const MessageDescriptor& type, Range input,
                                          ReadState& state, const DecodeOptions& options,
                                          std::uint64_t start) {
  if (state.status == ReadState::refused) return state.handler_error;
  Error error;
  if (state.status == ReadState::at_fault) {
    // Entries and `get` look ahead, so the fault that was met may not be the first.
    Validation exact{.limit = input.end, .extensions = options.extensions, .stopped_short = true};
    if (validate_whole(type, input, exact, clamp_depth(options.max_depth))) {
      exact.fault = state.fault.code != ErrorCode::ok ? state.fault
                                                      : Fault{ErrorCode::truncated, input.begin};
    }
    error = locate_fault(type, input, input.begin, exact.fault, options.extensions).shifted(start);
    if (state.fault.code == ErrorCode::too_fragmented && error.code() == state.fault.code) {
      ErrorDetails details = Access::details(error);
      details.hint = "Reader::get cannot merge fragments: use handlers, or peek";
      error = Error(error.code(), details);
    }
  } else if (state.status == ReadState::reading && !state.skips) {
    error = verdict_on(type, input, state, options, &walk_extensions<>);
    if (error.code() != ErrorCode::ok && start != 0) error = error.shifted(start);
  }
  if (error.code() != ErrorCode::ok) return error;
  return {};
}

}

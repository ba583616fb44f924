// The general way from checked bytes to a struct: any order, any number of fragments.
#pragma once

#include "../members/fragments.hpp"
#include "../members/instance.hpp"
#include "../schema/ownership.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// One fragment of a message that is being read, and the view of the whole message.
struct Fragment {
  View message;
  Range bytes;

  [[nodiscard]] const Byte* limit() const {
    return message.is_split() ? message.end() : message.limit();
  }

  /// The view of a sub-message, after one more fragment of it.
  [[nodiscard]] View merged(View before, Range payload) const {
    if (before.data == nullptr) return View::of_wire(payload, limit());
    return before.is_split() ? before : message.split_at(before.begin());
  }

  /// The view of a repeated field, after one more record. `whole` is false if the record holds
  /// something else too.
  [[nodiscard]] View extended(View before, const Record& record, bool whole = true) const {
    if (before.is_split()) return before;
    const Byte* const first = before.data != nullptr ? before.begin() : record.begin;
    if (first < bytes.begin) {
      Record opening{};
      read_record(first, before.end(), opening);
      return opening.payload ? message.split_at(opening.payload.begin) : View{};
    }
    const bool adjacent =
        before.data == nullptr || (before.is(View::adjacent) && before.end() == record.begin);
    return View::of_wire({first, record.end}, limit(),
                         adjacent && whole ? View::adjacent : View::scattered);
  }
};

inline void fill_field(MutableInstance out, const FieldDescriptor& field, const Record& record,
                       const Fragment& fragment, bool whole) {
  if (field.shape == Shape::repeated || field.shape == Shape::map) {
    out.set_view(field, fragment.extended(out.view(field), record, whole));
  } else if (field.type == FieldType::message) {
    out.set(field, {.message = fragment.merged(out.get(field).message, record.payload)});
  } else if (is_scalar(field.type)) {
    out.set(field, {bits_from_wire(field.type, read_number(field.wire_type, record.payload))});
  } else {
    out.set(field, {.text = as_text(record.payload.begin, record.payload.end)});
  }
}

inline void fill_record(MutableInstance out, const Record& record, const Fragment& fragment) {
  const FieldDescriptor* const field = field_for(*out.type, record.tag);
  const auto [known, unknown] = ownership(field, record);
  if (known) fill_field(out, *field, record, fragment, !unknown);
  if (unknown) out.set_unknown_fields(fragment.extended(out.unknown_fields(), record, !known));
}

/// Reads the message that a view refers to into `out`, which must be a default instance. Returns
/// the work of finding its fragments.
template <class = CompiledOnce>
WIRESPAN_NOINLINE std::uint64_t fill(MutableInstance out, View message) {
  if (!message.is_wire()) {
    if (message.data != nullptr) std::memcpy(out.object, message.data, out.type->layout.size);
    return 0;
  }
  return for_each_fragment(message, [&](Range bytes) {
    const Byte* p = bytes.begin;
    for (Record record{}; read_record(p, bytes.end, record); p = record.end)
      fill_record(out, record, {message, bytes});
    return true;
  });
}

}

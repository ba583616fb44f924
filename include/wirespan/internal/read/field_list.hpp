// A message as it looks to an operation that knows some extensions.
#pragma once

#include "../wire/arena_output.hpp"
#include "sorted_entries.hpp"
#include "walk_extensions.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Wraps an encoded extension as an item of a MessageSet. Call `out.close` with the item's tag
/// after the payload.
inline void open_message_set_item(Output& out, std::uint32_t type_id, std::uint64_t size) {
  out.varint(message_set_item_tag);
  out.varint(make_tag(2, WireType::varint));
  out.varint(type_id);
  out.open(make_tag(3, WireType::length_delimited), size);
}

/// A message's unknown fields, with the items of a MessageSet turned into plain records, which are
/// no longer. One whose type is past the numbers of fields stays an item.
inline View plain_unknown_fields(Instance message, Arena& arena) {
  const View unknown = message.unknown_fields();
  if (!message.type->message_set || !unknown.is_wire()) return unknown;
  return *write_to_arena(arena, [&](Output& out) {
    for (UnknownCursor cursor(*message.type, unknown); cursor.next();) {
      RawField field = cursor.field;
      if (make_tag(field.number, field.wire_type) == message_set_item_tag) {
        const ItemParts item(range_of(field.payload));
        if (!item.is_whole()) continue;
        if (item.type_id > max_field_number) {
          open_message_set_item(out, item.type_id, item.message.payload.size());
          out.payload(item.message.payload);
          out.close(message_set_item_tag);
          continue;
        }
        field = to_raw_field(item.as_record());
      }
      write_raw_field(out, field);
    }
  });
}

/// Checks an extension among `unknown`, its required fields aside, and reads it into `holder`.
inline Result<void> load_extension(MutableInstance holder, View unknown, Walk::Options options,
                                   int depth) {
  Validation validation{nullptr, options.extensions};
  if (!read_extension(holder, unknown, validation, depth)) {
    ErrorDetails details;
    details.append(step_into(holder.type->fields[0]));
    return Error(validation.fault.code, details);
  }
  options.input_size = unknown.size;
  Walk walk(options, &walk_extensions<>);
  if (validation.needs_walk && !walk.fields(holder, depth, unknown)) return walk.error();
  return {};
}

/// A field or an extension, and the instance that holds its value.
struct ListedField {
  const FieldDescriptor* field;
  Instance owner;
  bool is_extension;
};

/// The fields of a message that are set, known extensions among them, in order of number; and the
/// fields that remain unknown. It borrows the message and the scratch arena.
class FieldList {
 public:
  /// An extension whose bytes are invalid stays unknown, and sets `fault`.
  FieldList(Instance message, Extensions known, Arena& scratch, int depth) : message_(message) {
    if (message.unknown_fields().is_wire()) load_extensions(known, scratch, depth);
  }

  /// The next field that is set. With `unset_too`, the message's other fields come as well.
  bool next(ListedField& listed, bool unset_too = false) {
    const std::span<const FieldDescriptor> fields = message_.type->fields;
    while (next_field_ < fields.size() && !unset_too && !is_set(message_, fields[next_field_])) {
      ++next_field_;
    }
    const std::span<const Present> present = extensions_.items();
    while (next_extension_ < present.size() &&
           !(present[next_extension_].valid &&
             is_set(present[next_extension_].holder, present[next_extension_].field())))
      ++next_extension_;
    const std::span<const Present> rest = present.subspan(next_extension_);
    if (next_field_ < fields.size() &&
        (rest.empty() || fields[next_field_].number < rest[0].field().number)) {
      listed = {&fields[next_field_++], message_, false};
    } else if (!rest.empty()) {
      listed = {&rest[0].field(), rest[0].holder, true};
      ++next_extension_;
    } else {
      return false;
    }
    return true;
  }

  /// Calls `visit(RawField)` with the fields that remain unknown, in order of arrival, as
  /// libprotobuf would hold them. A payload lasts for that call.
  template <std::invocable<const RawField&> Visit>
  void for_each_unknown(Scratch& scratch, Visit visit) const {
    if (unknown_.is_wire()) visit_unknown(scratch, visit);
  }

  [[nodiscard]] bool may_have_unknown() const { return unknown_.is_wire(); }

  ErrorCode fault = ErrorCode::ok;

 private:
  /// An extension that has records among the unknown fields.
  struct Present {
    MutableInstance holder;
    bool needs_walk = false;
    bool valid = true;

    [[nodiscard]] const FieldDescriptor& field() const { return holder.type->fields[0]; }
  };

  /// The first extension with this number or a higher one.
  [[nodiscard]] Present* present_from(std::uint32_t number) const {
    const std::span<Present> all = extensions_.items();
    return std::partition_point(
        all.data(), all.data() + all.size(),
        [number](const Present& other) { return other.field().number < number; });
  }

  [[nodiscard]] Present* find_present(std::uint32_t number) const {
    Present* const found = present_from(number);
    const std::span<Present> all = extensions_.items();
    return found != all.data() + all.size() && found->field().number == number ? found : nullptr;
  }

  Present& add_present(const ExtensionDescriptor& extension, Arena& scratch) {
    const std::uint32_t number = extension.field().number;
    if (Present* const found = find_present(number)) return *found;
    const std::ptrdiff_t place = present_from(number) - extensions_.items().data();
    extensions_.add(scratch, {make_instance(extension.holder(), scratch)});
    const std::span<Present> all = extensions_.items();
    std::rotate(all.data() + place, &all.back(), all.data() + all.size());
    return all.data()[place];
  }

  WIRESPAN_NOINLINE void load_extensions(Extensions known, Arena& scratch, int depth) {
    unknown_ = plain_unknown_fields(message_, scratch);
    if (known.empty() || !unknown_.is_wire()) return;
    for (ExtensionCursor cursor(unknown_); cursor.next();) {
      const ExtensionDescriptor* const extension =
          find_extension(known, *message_.type, number_of(cursor.record.tag));
      if (extension == nullptr) continue;
      Present& present = add_present(*extension, scratch);
      Validation validation{};
      if (present.valid && !cursor.take(present.holder, validation, depth))
        refuse(present, validation.fault.code);
      present.needs_walk |= validation.needs_walk;
    }
    for (Present& present : extensions_.items()) {
      if (!present.valid || !present.needs_walk) continue;
      Walk walk({unknown_.size, true, {}}, &walk_extensions<>);
      if (!walk.fields(present.holder, depth, unknown_)) refuse(present, walk.error().code());
    }
  }

  void refuse(Present& extension, ErrorCode cause) {
    extension.valid = false;
    fault = cause;
  }

  template <class Visit>
  WIRESPAN_NOINLINE void visit_unknown(Scratch& scratch, Visit& visit) const {
    for (UnknownCursor cursor(*message_.type, unknown_); cursor.next();) {
      RawField raw = cursor.field;
      const Present* const owner = find_present(raw.number);
      if (owner == nullptr || !owner->valid || !accepts(owner->field(), raw.wire_type)) {
        const Scratch::Scope scope(scratch);
        visit(with_plain_entry(raw, scratch));
      } else if (owner->field().has(Rule::closed)) {
        Range run = range_of(raw.payload);
        bool more = raw.wire_type == WireType::varint || take_varint(run, raw.value);
        for (; more; more = take_varint(run, raw.value)) {
          if (!is_declared(owner->field(), raw.value))
            visit({raw.number, WireType::varint, raw.value});
        }
      }
    }
  }

  /// libprotobuf keeps a map entry with an undeclared enum value as just its key and its value.
  RawField with_plain_entry(RawField raw, Arena& scratch) const {
    const FieldDescriptor* const map =
        field_for(*message_.type, make_tag(raw.number, raw.wire_type));
    if (map == nullptr || map->shape != Shape::map) return raw;
    const Range bytes = range_of(raw.payload);
    with_instance(*map->message(), View::of_wire(bytes, bytes.end), [&](Instance entry) {
      const Maybe<View> plain = write_to_arena(scratch, [&](Output& out) {
        for (const FieldDescriptor& field : entry.type->fields) {
          const Datum value = entry.get(field);
          write_raw_field(out, {field.number, field.wire_type, bits_to_wire(field.type, value.bits),
                                value.text});
        }
      });
      if (plain) raw.payload = as_text(plain->begin(), plain->end());
      return true;
    });
    return raw;
  }

  Instance message_;
  View unknown_;
  ScratchList<Present> extensions_;  ///< By number.
  std::size_t next_field_ = 0;
  std::size_t next_extension_ = 0;
};

}

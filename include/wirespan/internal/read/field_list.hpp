// A message as it looks to an operation that knows some extensions.
#pragma once

#include "../wire/arena_output.hpp"
#include "walk.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A message's unknown fields, with the items of a MessageSet turned into plain records.
inline View plain_unknown_fields(Instance message, Arena& arena) {
  const View unknown = message.unknown_fields();
  if (!message.type->message_set || !unknown.is_wire()) return unknown;
  return write_to_arena(arena, [&](Output& out) {
    for (UnknownCursor cursor(*message.type, unknown); cursor.next();) {
      RawField field = cursor.field;
      if (make_tag(field.number, field.wire_type) == message_set_item_tag) {
        const Record item = message_set_item(range_of(field.payload));
        if (item.tag == 0) continue;
        field = to_raw_field(item);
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
  Walk walk(options);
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
    if (message.unknown_fields().is_wire()) sort_out_unknown(known, scratch, depth);
  }

  /// The next field that is set. With `unset_too`, the message's other fields come as well.
  bool next(ListedField& listed, bool unset_too = false) {
    const std::span<const FieldDescriptor> fields = message_.type->fields;
    while (next_field_ < fields.size() && !unset_too && !is_set(message_, fields[next_field_])) {
      ++next_field_;
    }
    const std::span<const ListedField> rest = extensions_.items().subspan(next_extension_);
    if (next_field_ < fields.size() &&
        (rest.empty() || fields[next_field_].number < rest[0].field->number)) {
      listed = {&fields[next_field_++], message_, false};
    } else if (!rest.empty()) {
      listed = rest[0];
      ++next_extension_;
    } else {
      return false;
    }
    return true;
  }

  /// In order of arrival, as libprotobuf would hold them.
  [[nodiscard]] std::span<const RawField> unknown() const { return unknown_.items(); }

  ErrorCode fault = ErrorCode::ok;

 private:
  WIRESPAN_NOINLINE void sort_out_unknown(Extensions known, Arena& scratch, int depth) {
    const View plain = plain_unknown_fields(message_, scratch);
    ScratchList<ListedField> loaded;
    for (const ExtensionDescriptor& extension : known) {
      if (find_extension(known, *message_.type, extension.field().number) != &extension) continue;
      const MutableInstance holder{
          &extension.holder(),
          static_cast<Byte*>(scratch.allocate(extension.holder().layout.size))};
      holder.reset();
      if (const auto read = load_extension(holder, plain, {0, true, {}}, depth); !read) {
        fault = read.error().code();
        continue;
      }
      const ListedField listed{&extension.field(), holder, true};
      loaded.add(scratch, listed);
      if (is_set(holder, *listed.field)) extensions_.add(scratch, listed);
    }
    const std::span<ListedField> set = extensions_.items();
    std::sort(set.data(), set.data() + set.size(), [](const ListedField& a, const ListedField& b) {
      return a.field->number < b.field->number;
    });
    for (UnknownCursor cursor(*message_.type, plain); cursor.next();) {
      keep_if_unknown(cursor.field, loaded.items(), scratch);
    }
  }

  void keep_if_unknown(RawField raw, std::span<const ListedField> loaded, Arena& scratch) {
    const FieldDescriptor* owner = nullptr;
    for (const ListedField& listed : loaded) {
      if (listed.field->number == raw.number && accepts(*listed.field, raw.wire_type))
        owner = listed.field;
    }
    if (owner == nullptr) {
      unknown_.add(scratch, with_plain_entry(raw, scratch));
    } else if (owner->has(Rule::closed)) {
      Range run = range_of(raw.payload);
      bool more = raw.wire_type == WireType::varint || take_varint(run, raw.value);
      for (; more; more = take_varint(run, raw.value)) {
        if (!is_declared(*owner, raw.value))
          unknown_.add(scratch, {raw.number, WireType::varint, raw.value});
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
      const View plain = write_to_arena(scratch, [&](Output& out) {
        for (const FieldDescriptor& field : entry.type->fields) {
          const Datum value = entry.get(field);
          write_raw_field(out, {field.number, field.wire_type, bits_to_wire(field.type, value.bits),
                                value.text});
        }
      });
      raw.payload = as_text(plain.begin(), plain.end());
      return true;
    });
    return raw;
  }

  Instance message_;
  ScratchList<ListedField> extensions_;
  ScratchList<RawField> unknown_;
  std::size_t next_field_ = 0;
  std::size_t next_extension_ = 0;
};

}

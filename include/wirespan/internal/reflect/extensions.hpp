// Getting and setting extensions, which lie among a message's unknown fields.
#pragma once

#include "../../decode.hpp"
#include "../schema/extension.hpp"
#include "../write/general.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template <ExtensionName E>
Result<typename E::Member> extension_in(View unknown, const DecodeOptions& options) {
  typename E::Holder holder{};
  const auto read =
      load_extension(mutable_instance_of(holder), unknown, {0, options.partial, options.extensions},
                     clamp_depth(options.max_depth));
  if (!read) return read.error();
  return holder.value;
}

/// Whether this unknown field holds a value of the extension.
inline bool belongs_to(const MessageDescriptor& holder, const MessageDescriptor& extendee,
                       Range bytes) {
  Record record{};
  if (!read_record(bytes.begin, bytes.end, record)) return false;
  if (extendee.message_set && record.tag == message_set_item_tag)
    record = message_set_item(record.payload);
  return ownership(field_for(holder, record.tag), record).known;
}

/// A packed run of a closed enum may hold unknown fields beside the extension's values.
inline void write_undeclared(Output& out, const FieldDescriptor& extension,
                             const RawField& record) {
  if (!extension.has(Rule::closed)) return;
  Range run = range_of(record.payload);
  for (std::uint64_t value = 0; take_varint(run, value);) {
    if (!is_declared(extension, value))
      write_raw_field(out, {record.number, WireType::varint, value});
  }
}

inline Result<void> replace_extension(MutableInstance message, Instance holder, Arena& arena) {
  GeneralEncoder<false> encoder(holder, {.max_depth = depth_ceiling}, &arena);
  const Result<std::size_t> size = encoder.measure();
  if (!size) return size.error();
  Byte* const bytes = static_cast<Byte*>(arena.allocate(*size));
  Output encoded({bytes, *size});
  if (const auto written = encoder.write(encoded); !written) return written;

  const Maybe<View> replaced = write_to_arena(arena, [&](Output& out) {
    for (UnknownCursor cursor(*message.type, message.unknown_fields()); cursor.next();) {
      if (belongs_to(*holder.type, *message.type, cursor.record)) {
        write_undeclared(out, holder.type->fields[0], cursor.field);
      } else {
        write_raw_field(out, cursor.field);
      }
    }
    Record record{};
    if (!message.type->message_set || !read_record(bytes, bytes + *size, record)) {
      return out.payload({bytes, bytes + *size});
    }
    open_message_set_item(out, number_of(record.tag), record.payload.size());
    out.payload(record.payload);
    out.close(message_set_item_tag);
  });
  if (!replaced) return Error(ErrorCode::too_large);
  message.set_unknown_fields(*replaced);
  return {};
}

}

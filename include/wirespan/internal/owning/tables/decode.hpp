// Decoding a generated `Mutable` by its table. It checks as it goes, takes only what is plainly
// good, and stops at anything else: `outcome_of` then says why.
//
// To reuse a struct's memory, its sub-messages and the elements of its lists are kept as *stale*
// ones. They are overwritten as their fields come, and what is left of them is dropped at the end.
#pragma once

#include "lifetime.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The length-delimited records with this tag that stand one after another from `p` on.
WIRESPAN_NOINLINE inline std::size_t count_series(std::uint32_t tag, const Byte* p, const Byte* end,
                                                  std::size_t most = max_message_size) {
  std::size_t count = 0;
  for (Range payload{}; p < end && count != most; p = payload.end, ++count) {
    p = tag < 0x80 ? (*p == tag ? p + 1 : nullptr) : after_long_tag(tag, p, end);
    if (p == nullptr || p == end || !read_payload(p, end, payload)) break;
  }
  return count;
}

/// How many nodes to take memory for at once, for an entry of a map that ends at `p` and those that
/// follow it. A block holds only a few.
inline std::size_t entries_from(std::uint32_t tag, const Byte* p, const Byte* end) {
  constexpr std::size_t most = 8;
  return 1 + count_series(tag, p, end, most - 1);
}

/// Ends the read, and returns false, if they outgrow a message.
WIRESPAN_NOINLINE inline bool add_unknown(UnknownRecords& records, const RawField& field,
                                          ReadState& state) {
  return records.append([&](Output& out) { write_raw_field(out, field); }) ||
         state.end(Error(ErrorCode::too_large));
}

template <class Once>
class TableDecoder {
  using Code = ByTable<Once>;

 public:
  /// Merges one fragment into `object`, or replaces that with it. Returns where it stopped, as
  /// `scan_by_table` does.
  WIRESPAN_INLINE static const Byte* read(const OwningTable& table, void* object, Range bytes,
                                          ReadState& state, int depth, bool replaces) {
    return WIRESPAN_UNLIKELY(replaces) ? overwrite(table, object, bytes, state, depth)
                                       : fields(table, object, bytes, state, depth, nullptr);
  }

 private:
  /// One message that is being decoded.
  struct Level {
    const OwningTable& table;
    void* object;
    const Byte* end;
    ReadState& state;
    int depth;

    [[nodiscard]] bool unknown(const RawField& field) const {
      return add_unknown(part<UnknownRecords>(object, table.unknown_fields), field, state);
    }
  };

  /// `stale` counts, for each field, the old values that are not yet reused. It may be null.
  WIRESPAN_NOINLINE static const Byte* fields(const OwningTable& table, void* object, Range bytes,
                                              ReadState& state, int depth, std::size_t* stale) {
    const MessageDescriptor& type = *table.type;
    const Byte* const end = bytes.end;
    const Byte* const stopped_short = bytes.begin;
    const Byte* p = bytes.begin;
    std::uint64_t seen = 0;
    std::uint32_t tag = 0;
    for (const Byte* value; has_two(p, end) && (value = read_tag(p, end, tag)) != nullptr;) {
      const ScanStep step = step_of(type, number_of(tag));
      const OwnedMember& member = table.members[step.field];  // Not used for an unknown field.
      void* const at = member_in(object, member);
      const WireType wire_type = wire_type_of(tag);
      if (wire_type == WireType::length_delimited &&
          WIRESPAN_LIKELY(step.check >= ScanStep::varints)) {
        Range payload;
        if (WIRESPAN_UNLIKELY(!read_payload(value, end, payload))) return stopped_short;
        p = payload.end;
        seen |= seen_bit(step.mark);
        bool good = true;
        if (member.holder == Holding::map) {
          good = entry({table, object, end, state, depth}, member, payload);
        } else if (step.check >= ScanStep::element) {
          const bool reuses = take_stale(stale, step.field);
          void* const child =
              open_child(member, at, reuses ? stale[step.field] + 1 : 0, tag, {p, end});
          good = depth > 0 && read(*member.child, child, payload, state, depth - 1, reuses) == p;
        } else if (step.check >= ScanStep::bytes) {
          if (step.check == ScanStep::text && WIRESPAN_UNLIKELY(!is_utf8(payload, state.limit)))
            return stopped_short;
          const bool reuses = take_stale(stale, step.field);
          text(member, at, reuses ? stale[step.field] + 1 : 0, tag, payload, end);
        } else {
          good = run({table, object, end, state, depth}, member, payload);
        }
        if (WIRESPAN_UNLIKELY(!good)) return stopped_short;
      } else if (step.check == ScanStep::varint && wire_type == WireType::varint) {
        const Varint read = read_varint<Varints::stepwise>(value, end, state.limit);
        if (WIRESPAN_UNLIKELY(read.next == nullptr)) return stopped_short;
        p = read.next;
        seen |= seen_bit(step.mark);
        store_number(member.field->type, Slots<Once>::open(member, at), read.value);
      } else if (wire_type == WireType::end_group) {
        break;
      } else {
        p = other({table, object, end, state, depth}, step, p, seen, stale);
        if (WIRESPAN_UNLIKELY(p == nullptr)) return stopped_short;
      }
    }
    if (WIRESPAN_UNLIKELY((type.layout.required & ~seen) != 0)) state.needs_walk = true;
    return p;
  }

  WIRESPAN_INLINE static bool take_stale(std::size_t* stale, std::size_t field) {
    if (WIRESPAN_LIKELY(stale == nullptr) || stale[field] == 0) return false;
    --stale[field];
    return true;
  }

  WIRESPAN_INLINE static void store_number(FieldType type, void* slot, std::uint64_t raw) {
    if (type == FieldType::int64 || type == FieldType::uint64) return store(slot, raw);
    if (type == FieldType::int32 || type == FieldType::enumeration)
      return store(slot, static_cast<std::uint32_t>(raw));
    store_rare_number(type, slot, raw);
  }

  WIRESPAN_NOINLINE static void store_rare_number(FieldType type, void* slot, std::uint64_t raw) {
    store_value(type, slot, {bits_from_wire(type, raw)});
  }

  /// The struct for a sub-message. In a list, `from_end` picks a stale element, 1 being the last.
  /// With 0 it appends one, and makes room for those of `rest` that follow it directly.
  WIRESPAN_INLINE static void* open_child(const OwnedMember& member, void* at, std::size_t from_end,
                                          std::uint32_t tag, Range rest) {
    if (member.holder != Holding::list) return Slots<Once>::open(member, at);
    ListStorage& list = part<ListStorage>(at);
    if (WIRESPAN_UNLIKELY(from_end != 0)) return list.places[list.size - from_end];
    if (list.size == list.capacity)
      list.make_room(1 + count_series(tag, rest.begin, rest.end), member.child->size);
    return Slots<Once>::append(*member.child, list);
  }

  WIRESPAN_INLINE static void text(const OwnedMember& member, void* at, std::size_t from_end,
                                   std::uint32_t tag, Range payload, const Byte* end) {
    const std::string_view value = as_text(payload.begin, payload.end);
    if (member.holder != Holding::strings)
      return assign_string(part<std::string>(Slots<Once>::open(member, at)), value);
    Strings& list = part<Strings>(at);
    if (WIRESPAN_UNLIKELY(from_end != 0))
      return store_owned(FieldType::bytes, &list[list.size() - from_end], {.text = value});
    if (list.size() == list.capacity())
      list.reserve(list.size() + (std::max)(1 + count_series(tag, payload.end, end), list.size()));
    list.emplace_back(value);
  }

  /// Numbers on their way into a vector, which takes them many at a time.
  class Batch {
   public:
    Batch(const Level& level, const OwnedMember& member)
        : level_(level), member_(member), size_(value_size(member.field->type)) {}

    /// False if the read has ended.
    [[nodiscard]] bool add(std::uint64_t raw) {
      const FieldDescriptor& field = *member_.field;
      if (WIRESPAN_UNLIKELY(field.has(Rule::closed)) && !is_declared(field, raw))
        return level_.unknown({field.number, WireType::varint, raw});
      store_number(field.type, values_ + count_ * size_, raw);
      if (++count_ == capacity) flush();
      return true;
    }

    void flush() {
      Slots<Once>::append(member_, member_in(level_.object, member_), values_,
                          std::exchange(count_, 0));
    }

   private:
    static constexpr std::size_t capacity = 32;
    const Level& level_;
    const OwnedMember& member_;
    std::size_t size_;
    std::size_t count_ = 0;
    Byte values_[capacity * sizeof(std::uint64_t)];
  };

  /// A packed run.
  WIRESPAN_NOINLINE static bool run(const Level& level, const OwnedMember& member, Range bytes) {
    const FieldDescriptor& field = *member.field;
    if (!is_whole_run(field.wire_type, bytes)) return false;
    if (bytes.size() == 0) return true;
    void* const vector = member_in(level.object, member);
    if (field.wire_type != WireType::varint) {
      const bool is_wide = field.wire_type == WireType::fixed64;
      const std::size_t count = bytes.size() / (is_wide ? 8 : 4);
      (is_wide
           ? copy_little<std::uint64_t>
           : copy_little<std::uint32_t>)(member.vector->grow(vector, count), bytes.begin, count);
      return true;
    }
    if (bytes.size() > max_varint_size && !field.has(Rule::closed) &&
        field.type != FieldType::boolean) {
      const std::size_t count = count_varints(bytes.begin, bytes.size());
      const auto decode = field.type == FieldType::sint32   ? decode_varints<VarintKind::zigzag32>
                          : field.type == FieldType::sint64 ? decode_varints<VarintKind::zigzag64>
                          : value_size(field.type) == 8     ? decode_varints<VarintKind::u64>
                                                            : decode_varints<VarintKind::u32>;
      decode(bytes.begin, bytes.size(), member.vector->grow(vector, count), count);
      return true;
    }
    Batch batch(level, member);
    while (bytes.begin != bytes.end) {
      const Varint read = read_varint<Varints::stepwise>(bytes.begin, bytes.end, level.state.limit);
      if (read.next == nullptr || !batch.add(read.value)) return false;
      bytes.begin = read.next;
    }
    batch.flush();
    return true;
  }

  /// Numbers of a list that have a record each, from this one on. Returns their end, or null.
  WIRESPAN_NOINLINE static const Byte* series(const Level& level, const OwnedMember& member,
                                              Record record) {
    const std::uint32_t tag = record.tag;
    Batch batch(level, member);
    const Byte* p = nullptr;
    do {
      if (!batch.add(read_number(wire_type_of(tag), record.payload))) return nullptr;
      p = record.end;
    } while (p != level.end && *p == *record.begin &&
             read_flat_record(p, level.end, record) == ErrorCode::ok && record.tag == tag);
    batch.flush();
    return p;
  }

  /// Any record but a plain varint and a field's payload. Returns its end, or null.
  WIRESPAN_NOINLINE static const Byte* other(const Level& level, ScanStep step, const Byte* p,
                                             std::uint64_t& seen, std::size_t* stale) {
    Record record{};
    if (read_flat_record(p, level.end, record) != ErrorCode::ok) return nullptr;
    const OwnedMember& member = level.table.members[step.field];
    const WireType wire_type = wire_type_of(record.tag);
    if (step.check != ScanStep::unknown && wire_type == member.field->wire_type) {
      void* const at = member_in(level.object, member);
      if (wire_type == WireType::group) {
        seen |= seen_bit(step.mark);
        const bool reuses = take_stale(stale, step.field);
        void* const child = open_child(member, at, reuses ? stale[step.field] + 1 : 0, 0, {});
        if (level.depth <= 0) return nullptr;
        const Byte* const stop = read(*member.child, child, {record.end, level.end}, level.state,
                                      level.depth - 1, reuses);
        return after_tag(end_tag_of(record.tag), stop, level.end);
      }
      if (member.holder == Holding::numbers) return series(level, member, record);
      const std::uint64_t raw = read_number(wire_type, record.payload);
      if (step.check != ScanStep::closed_enum || is_declared(*member.field, raw)) {
        seen |= seen_bit(step.mark);
        store_number(member.field->type, Slots<Once>::open(member, at), raw);
        return record.end;
      }
    }
    const bool good =
        validate_left_record(*level.table.type, record, level.end, level.state, level.depth) &&
        level.unknown(to_raw_field(record));
    return good ? record.end : nullptr;
  }

  /// What an entry of a map holds: the last key, and the last value or the first fragment of one.
  struct EntryParts {
    Datum key{};
    std::uint64_t bits = 0;
    Range payload{};
    bool is_split = false;
  };

  /// An entry in any order, and with anything else in it.
  WIRESPAN_NOINLINE static bool read_entry(const Level& level, const MessageDescriptor& type,
                                           Range rest, EntryParts& parts) {
    Fault fault;
    for (Record record{}; rest.begin != rest.end; rest.begin = record.end) {
      if (!validate_record(rest.begin, rest.end, level.depth - 1, record, fault)) return false;
      const FieldDescriptor* const field = field_for(type, record.tag);
      if (field == nullptr) continue;
      const bool is_key = field->number == 1;
      if (is_scalar(field->type)) {
        const std::uint64_t raw = read_number(field->wire_type, record.payload);
        (is_key ? parts.key.bits : parts.bits) = bits_from_wire(field->type, raw);
      } else if (field->type == FieldType::message) {
        parts.is_split = static_cast<bool>(parts.payload);
        if (!parts.is_split) parts.payload = record.payload;
      } else if (check_for(*field) == ScanStep::text &&
                 !is_utf8(record.payload, level.state.limit)) {
        return false;
      } else if (is_key) {
        parts.key.text = as_text(record.payload.begin, record.payload.end);
      } else {
        parts.payload = record.payload;
      }
    }
    return true;
  }

  /// The usual entry of a text and a message, in that order and with nothing else.
  WIRESPAN_INLINE static bool read_usual_entry(const Level& level, MapKind kind, Range bytes,
                                               EntryParts& parts) {
    Range key;
    const bool is_usual =
        kind.key == FieldType::string && kind.child != nullptr && has_two(bytes.begin, bytes.end) &&
        *bytes.begin == make_tag(1, WireType::length_delimited) &&
        read_payload(bytes.begin + 1, bytes.end, key) && has_two(key.end, bytes.end) &&
        *key.end == make_tag(2, WireType::length_delimited) &&
        read_payload(key.end + 1, bytes.end, parts.payload) && parts.payload.end == bytes.end &&
        is_utf8(key, level.state.limit);
    if (is_usual) {
      parts.key.text = as_text(key.begin, key.end);
    } else {
      parts.payload = {};
    }
    return is_usual;
  }

  WIRESPAN_NOINLINE static bool entry(const Level& level, const OwnedMember& member, Range bytes) {
    const FieldDescriptor& field = *member.field;
    const MapKind kind = kind_of(member);
    EntryParts parts;
    if (level.depth <= 0 || (!read_usual_entry(level, kind, bytes, parts) &&
                             !read_entry(level, *field.message(), bytes, parts)))
      return false;
    if (WIRESPAN_UNLIKELY(field.has(Rule::closed)) && !is_declared(field, parts.bits))
      return level.unknown(
          {field.number, WireType::length_delimited, 0, as_text(bytes.begin, bytes.end)});
    Tree& map = part<Tree>(level.object, member.offset);
    map.make_room(value_offset(kind) + owned_size(kind.value, kind.child), [&] {
      return entries_from(make_tag(field.number, WireType::length_delimited), bytes.end, level.end);
    });
    const auto [slot, is_new] = Slots<Once>::entry(kind, map, parts.key);
    if (kind.child == nullptr) {
      store_owned(kind.value, slot, {parts.bits, as_text(parts.payload.begin, parts.payload.end)});
      return true;
    }
    if (WIRESPAN_UNLIKELY(level.depth <= 1) && parts.payload) return false;
    Range value = parts.payload;
    bool replaces = !is_new;
    do {
      if (read(*kind.child, slot, value, level.state, level.depth - 2, replaces) != value.end)
        return false;
      replaces = false;
    } while (WIRESPAN_UNLIKELY(parts.is_split) &&
             (value = next_value_fragment({value.end, bytes.end})));
    return true;
  }

  /// Empties a struct but for its stale values, and drops those that are left when it ends, also if
  /// memory has run out.
  class StaleValues {
   public:
    StaleValues(const OwningTable& table, void* object, std::size_t* counts)
        : members_(table.members, table.type->fields.size()), object_(object), counts_(counts) {
      for (const OwnedMember& member : members_) *counts++ = make_stale(member);
      part<UnknownRecords>(object, table.unknown_fields) = {};
    }
    StaleValues(const StaleValues&) = delete;
    StaleValues& operator=(const StaleValues&) = delete;
    ~StaleValues() {
      for (std::size_t index = 0; index != members_.size(); ++index) {
        if (counts_[index] != 0) drop(members_[index], counts_[index]);
      }
    }

   private:
    std::size_t make_stale(const OwnedMember& member) {
      void* const at = member_in(object_, member);
      if (member.holder == Holding::list) return part<ListStorage>(at).size;
      if (member.holder == Holding::strings) return part<Strings>(at).size();
      if (member.holder == Holding::child ||
          (member.holder == Holding::oneof && !is_scalar(member.field->type)))
        return Slots<Once>::find(member, at) != nullptr ? 1 : 0;
      Slots<Once>::clear(member, at);
      return 0;
    }

    void drop(const OwnedMember& member, std::size_t count) {
      void* const at = member_in(object_, member);
      if (member.holder == Holding::list) {
        Code::truncate(*member.child, part<ListStorage>(at), part<ListStorage>(at).size - count);
      } else if (member.holder == Holding::strings) {
        for (; count != 0; --count) part<Strings>(at).pop_back();
      } else {
        Slots<Once>::clear(member, at);
      }
    }

    std::span<const OwnedMember> members_;
    void* object_;
    std::size_t* counts_;
  };

  WIRESPAN_NOINLINE static const Byte* overwrite(const OwningTable& table, void* object,
                                                 Range bytes, ReadState& state, int depth) {
    // One more than there are fields, so that the size is never zero.
    auto* const counts = static_cast<std::size_t*>(
        WIRESPAN_STACK_MEMORY((table.type->fields.size() + 1) * sizeof(std::size_t)));
    const StaleValues stale(table, object, counts);
    return fields(table, object, bytes, state, depth, counts);
  }
};

/// False if the read has ended.
template <class Once>
bool ByTable<Once>::decode(const OwningTable& table, void* object, Occurrence& bytes,
                           bool replaces) {
  bytes.opened = true;
  return bytes.scan_with([&](Range fragment) {
    return TableDecoder<Once>::read(table, object, fragment, bytes.state, bytes.depth,
                                    std::exchange(replaces, false));
  });
}

}

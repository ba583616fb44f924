#include "random_wire.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <utility>

namespace differential {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

enum WireType : std::uint8_t { varint, fixed64, delimited, group, end_group, fixed32 };

std::uint64_t random_bits(Dice& dice) {
  switch (dice.below(5)) {
    case 0:
    case 1: return dice.below(3);
    case 2: return (std::uint64_t{1} << dice.below(64)) - dice.below(2);
    case 3: return 0 - (dice.bits() >> dice.below(64));
    default: return dice.bits() >> dice.below(64);
  }
}

std::string random_text(Dice& dice, bool utf8) {
  constexpr std::string_view pieces[] = {"a", "b",          {"\0", 1}, "é",
                                         "€", "\U0010ffff", "\xff",    "\x80"};
  constexpr std::size_t longest[] = {2, 2, 2, 12, 40, 300};
  const std::size_t kinds = dice.one_in(2) ? 2 : std::size(pieces) - (utf8 ? 2 : 0);
  std::string text;
  for (std::size_t n = dice.below(longest[dice.below(std::size(longest))]); n != 0; --n) {
    text += pieces[dice.bits() % kinds];
  }
  return text;
}

std::uint64_t declared_value(const Field& field, Dice& dice) {
  const pb::EnumDescriptor& type = *field.enum_type();
  const auto index = static_cast<int>(dice.below(static_cast<std::size_t>(type.value_count())));
  return static_cast<std::uint64_t>(std::int64_t{type.value(index)->number()});
}

WireType wire_type_of(const Field& field) {
  switch (field.type()) {
    case Field::TYPE_DOUBLE:
    case Field::TYPE_FIXED64:
    case Field::TYPE_SFIXED64: return fixed64;
    case Field::TYPE_FLOAT:
    case Field::TYPE_FIXED32:
    case Field::TYPE_SFIXED32: return fixed32;
    case Field::TYPE_STRING:
    case Field::TYPE_BYTES:
    case Field::TYPE_MESSAGE: return delimited;
    case Field::TYPE_GROUP: return group;
    default: return varint;
  }
}

/// Each message has a temper of its own, so that some take the quick path throughout, some leave
/// it late, and some keep to so few fields that these meet again and again.
class Speller {
 public:
  Speller(Dice& dice, std::size_t records)
      : dice_(dice),
        records_left_(records),
        rarity_(std::size_t{4} << 3 * dice.below(3)),
        ordered_(dice.one_in(3)),
        narrowness_(1 + dice.below(5)),
        salt_(dice.bits()) {}

  std::string message(const pb::Descriptor& type, std::size_t depth) {
    std::vector<const Field*> chosen;
    const std::vector<const Field*> fields = favourites(type);
    const std::size_t most = depth == 0 ? 4 + records_left_ / 3 : 5;
    for (std::size_t n = depth > 8 || fields.empty() ? 0 : dice_.below(most); n != 0; --n) {
      chosen.push_back(fields[dice_.below(fields.size())]);
    }
    for (int i = 0; i < type.field_count(); ++i) {
      const Field* const field = type.field(i);
      const bool expected = field->is_required() || type.options().map_entry();
      if (expected && !dice_.one_in(6)) chosen.push_back(field);
    }
    if (ordered_) {
      std::ranges::sort(chosen, {}, &Field::number);
      const auto once = [](const Field* a, const Field* b) { return a == b && !a->is_repeated(); };
      chosen.erase(std::unique(chosen.begin(), chosen.end(), once), chosen.end());
    }
    const bool items = type.options().message_set_wire_format();
    std::string bytes;
    for (const Field* const field : chosen) {
      if (records_left_ == 0 && !field->is_required()) continue;
      records_left_ -= records_left_ != 0 ? 1 : 0;
      if (!items && oddly()) bytes += stranger(*field);
      bytes += items ? item(*field, depth) : record(*field, depth);
    }
    return bytes;
  }

  std::string sized(const pb::Descriptor& type, std::size_t size, std::size_t depth) {
    std::vector<const Field*> fields = all_fields(type);
    std::erase_if(fields, [&](const Field* field) {
      if (field->message_type() != nullptr) return depth == 3;
      return wire_type_of(*field) != delimited && !field->is_packable();
    });
    if (type.options().message_set_wire_format()) {
      const Field& field = *fields[dice_.below(fields.size())];
      return item_of(field.number(), sized(*field.message_type(), size, depth + 1));
    }
    if (fields.empty() || dice_.one_in(12)) return wrap(900, delimited, std::string(size, 'u'));

    const Field& field = *fields[dice_.below(fields.size())];
    const WireType wire_type = wire_type_of(field);
    if (field.is_packable()) return wrap(field.number(), delimited, sized_run(field, size));
    if (field.is_repeated() && size <= most_elements && dice_.one_in(3)) {
      std::string elements;
      for (; size != 0; --size) elements += wrap(field.number(), wire_type, "");
      return elements;
    }
    if (field.message_type() != nullptr) {
      return wrap(field.number(), wire_type, sized(*field.message_type(), size, depth + 1));
    }
    std::string text = wrap(field.number(), wire_type, sized_text(size));
    // With an undeclared value, the whole entry of a long key becomes an unknown field.
    if (type.options().map_entry() && field.number() == 1) text += record(*type.field(1), depth);
    return text;
  }

 private:
  static constexpr std::size_t most_elements = 300;

  std::string sized_text(std::size_t size) {
    std::string text;
    const bool ascii = dice_.one_in(2);
    while (text.size() < size) {
      const std::uint64_t letter = dice_.bits() % 27;
      const bool wide = letter == 26 && !ascii && text.size() + 3 <= size;
      text += wide ? "€" : std::string(1, static_cast<char>('a' + letter));
    }
    return text;
  }

  /// Numbers of a fixed width may pass `size` by part of one.
  std::string sized_run(const Field& field, std::size_t size) {
    std::string run;
    while (run.size() < size) {
      const std::string value = value_of(field, 0);
      const bool fits = wire_type_of(field) != varint || run.size() + value.size() <= size;
      run += fits ? value : "\1";
    }
    return run;
  }

  bool oddly() { return dice_.one_in(rarity_); }

  static std::vector<const Field*> all_fields(const pb::Descriptor& type) {
    std::vector<const Field*> fields;
    type.file()->pool()->FindAllExtensions(&type, &fields);
    for (int i = 0; i < type.field_count(); ++i) fields.push_back(type.field(i));
    std::ranges::sort(fields, {}, &Field::number);
    return fields;
  }

  std::vector<const Field*> favourites(const pb::Descriptor& type) const {
    std::vector<const Field*> fields = all_fields(type);
    if (fields.size() <= 4) return fields;
    std::erase_if(fields, [&](const Field* field) {
      const std::size_t odds = field->message_type() != nullptr ? 1 : 1 + fields.size() / 16;
      return narrowness_ != 1 &&
             !Dice(salt_ + static_cast<std::uint64_t>(field->number())).one_in(narrowness_ * odds);
    });
    return fields;
  }

  std::string spell(std::uint64_t value, std::size_t longest) {
    const std::size_t padded = oddly() ? 1 + dice_.below(longest) : 0;
    std::string bytes;
    for (; value >= 0x80 || bytes.size() + 1 < padded; value >>= 7) {
      bytes += static_cast<char>(value | 0x80);
    }
    return bytes += static_cast<char>(value);
  }

  std::string number(WireType type, std::uint64_t bits) {
    if (type == varint) return spell(bits, 10);
    std::string bytes(type == fixed32 ? 4 : 8, 0);
    for (char& byte : bytes) byte = static_cast<char>(std::exchange(bits, bits >> 8));
    return bytes;
  }

  std::string wrap(int field_number, WireType type, const std::string& value) {
    const std::uint64_t tag = static_cast<std::uint64_t>(field_number) << 3 | type;
    std::string bytes = spell(tag, 5);
    if (type == delimited) bytes += spell(value.size(), 5);
    bytes += value;
    if (type == group) bytes += spell(tag + 1, 5);
    return bytes;
  }

  std::string value_of(const Field& field, std::size_t depth) {
    if (field.message_type() != nullptr) return message(*field.message_type(), depth + 1);
    const WireType type = wire_type_of(field);
    if (type == delimited) return random_text(dice_, field.type() == Field::TYPE_STRING);
#if GOOGLE_PROTOBUF_VERSION < 4022000  // It cuts a map's bool to 32 bits before testing it.
    if (field.type() == Field::TYPE_BOOL && field.containing_type()->options().map_entry()) {
      return number(type, static_cast<std::uint32_t>(random_bits(dice_)));
    }
#endif
    if (field.enum_type() == nullptr) return number(type, random_bits(dice_));
    if (oddly()) return number(type, random_bits(dice_));
    return number(type, dice_.one_in(4) ? 77 : declared_value(field, dice_));
  }

  std::string record(const Field& field, std::size_t depth) {
    if (!field.is_packable() || field.is_packed() == (ordered_ ? oddly() : dice_.one_in(3))) {
      return wrap(field.number(), wire_type_of(field), value_of(field, depth));
    }
    std::string run;
    for (std::size_t n = dice_.below(dice_.one_in(8) ? 70 : 4); n != 0; --n) {
      run += value_of(field, depth);
    }
    return wrap(field.number(), delimited, run);
  }

  std::string item(const Field& field, std::size_t depth) {
    const bool unknown = oddly();
    return item_of(unknown ? 77 : field.number(), value_of(field, depth));
  }

  /// libprotobuf knows the two tags inside an item only in their shortest form.
  std::string item_of(int type_id, const std::string& value) {
    const std::string id = '\x10' + spell(static_cast<std::uint64_t>(type_id), 5);
    const std::string payload = '\x1a' + spell(value.size(), 5) + value;
    return wrap(1, group, dice_.one_in(4) ? payload + id : id + payload);
  }

  /// An unknown field, or this one with a wire type that is not its own.
  std::string stranger(const Field& field) {
    constexpr WireType types[] = {varint, fixed64, delimited, group, fixed32};
    const WireType type = types[dice_.below(std::size(types))];
    const bool own = type == wire_type_of(field) || (type == delimited && field.is_packable());
    const int field_number =
        !own && dice_.one_in(2) ? field.number() : 900 + static_cast<int>(dice_.below(3));
    if (type == delimited) return wrap(field_number, type, random_text(dice_, false));
    if (type != group) return wrap(field_number, type, number(type, random_bits(dice_)));
    std::string inside;
    while (dice_.one_in(3)) inside += stranger(field);
    return wrap(field_number, type, inside);
  }

  Dice& dice_;
  std::size_t records_left_;
  std::size_t rarity_;
  bool ordered_;
  std::size_t narrowness_;
  std::uint64_t salt_;
};

}  // namespace

Atom random_value(const Oracle& owner, std::uint32_t number, Dice& dice) {
  const Field& field = owner.field(number);
  const std::uint64_t bits = random_bits(dice);
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32: return {static_cast<std::uint64_t>(static_cast<std::int32_t>(bits))};
    case Field::CPPTYPE_UINT32:
    case Field::CPPTYPE_FLOAT: return {static_cast<std::uint32_t>(bits)};
    case Field::CPPTYPE_BOOL: return {bits & 1};
    case Field::CPPTYPE_ENUM: return {declared_value(field, dice)};
    case Field::CPPTYPE_STRING:
      return {.text = random_text(dice, field.type() == Field::TYPE_STRING)};
    case Field::CPPTYPE_MESSAGE: break;
    default: return {bits};
  }
  const Oracle child = owner.fresh_child(number);
  expect(child.merge(random_wire(child, dice, 6)), "random bytes are well-formed");
  return {.message = child};
}

std::string random_wire(const Oracle& type, Dice& dice, std::size_t records) {
  return Speller(dice, records).message(type.type(), 0);
}

const std::vector<std::size_t>& sizes_near_thresholds() {
  static const std::vector<std::size_t> sizes = [] {
    // Short copies and vector widths; lengths of two and three bytes; long text and the sizes that
    // the quick encoder remembers; an arena's first block; large payloads and the first try.
    constexpr std::size_t thresholds[] = {16, 32, 48, 64, 128, 16384, 256, 512, 1024};
    std::vector<std::size_t> near;
    for (const std::size_t threshold : thresholds) {
      for (std::size_t size = threshold - 8; size <= threshold + 1; ++size) near.push_back(size);
    }
    return near;
  }();
  return sizes;
}

std::size_t size_near_a_threshold(Dice& dice) {
  return sizes_near_thresholds()[dice.below(sizes_near_thresholds().size())];
}

std::string sized_wire(const Oracle& type, Dice& dice, std::size_t size) {
  return Speller(dice, 0).sized(type.type(), size, 0);
}

std::string damaged(std::string bytes, Dice& dice) {
  for (std::size_t n = dice.one_in(4) ? 3 : 1; n != 0; --n) {
    const auto at = static_cast<std::size_t>(dice.bits() % (bytes.size() + 1));
    const std::size_t how = at == bytes.size() ? 0 : dice.below(7);
    if (how == 0) bytes.insert(at, 1, static_cast<char>(dice.bits()));
    if (how == 1) bytes.erase(at, 1);
    if (how == 2) bytes.insert(at, bytes.substr(at, dice.below(12)));
    if (how == 3) bytes[at] = static_cast<char>(dice.bits());
    if (how == 4) bytes[at] = static_cast<char>(bytes[at] + (dice.one_in(2) ? 1 : -1));
    if (how >= 5) bytes[at] = static_cast<char>(bytes[at] ^ 1 << dice.below(8));
  }
  return bytes;
}

}  // namespace differential

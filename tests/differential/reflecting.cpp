#include "reflecting.hpp"

#include <google/protobuf/descriptor.h>

namespace differential {
namespace {

using Field = google::protobuf::FieldDescriptor;
using wirespan::ErrorCode;
using wirespan::MessageView;
using wirespan::Shape;
using wirespan::Value;

/// For any field but a message. Text is borrowed from `atom`.
Value simple_value(const Field& field, const Atom& atom) {
  const auto low = static_cast<std::uint32_t>(atom.bits);
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
    case Field::CPPTYPE_ENUM: return static_cast<std::int32_t>(low);
    case Field::CPPTYPE_INT64: return static_cast<std::int64_t>(atom.bits);
    case Field::CPPTYPE_UINT32: return low;
    case Field::CPPTYPE_UINT64: return atom.bits;
    case Field::CPPTYPE_BOOL: return atom.bits != 0;
    case Field::CPPTYPE_FLOAT: return std::bit_cast<float>(low);
    case Field::CPPTYPE_DOUBLE: return std::bit_cast<double>(atom.bits);
    default: return wirespan::String(atom.text);
  }
}

/// Its alternative and its bits.
std::string listed(const Value& value) {
  Listing out;
  out.number(value.index());
  std::visit(
      [&out]<class T>(const T& held) {
        if constexpr (!std::is_same_v<T, MessageView>) list_simple(held, out);
      },
      value);
  return out.text;
}

}  // namespace

wirespan::FieldKey Reflector::key_for(const wirespan::FieldDescriptor& field) {
  switch (dice_.bits() % 3) {
    case 0: return field.name;
    case 1: return field.number;
    default: return field;
  }
}

void Reflector::compare_value(const Value& value, const Oracle& owner, std::uint32_t number,
                              const Atom& expected) {
  const Field& field = owner.field(number);
  if (field.message_type() == nullptr) {
    return expect_same(listed(value), listed(simple_value(field, expected)), "reflected values");
  }
  expect(std::holds_alternative<MessageView>(value), "a message is a MessageView");
  if (borrowing_) borrowed_[field.message_type()].push_back({value, expected});
  const auto& child = std::get<MessageView>(value);
  compare(dice_.bits() % 2 == 0 ? child : child.unpack(arena_), expected.message);
}

void Reflector::compare(MessageView message, const Oracle& oracle) {
  for (const wirespan::FieldDescriptor& field : message.descriptor().fields) {
    const wirespan::FieldKey key = key_for(field);
    const std::vector<Atom> expected = oracle.values(field.number);
    expect(must(message.has(key), "has") == !expected.empty(), "has tells what is set");
    if (field.shape == Shape::map) {
      const auto entries = must(message.entries(key, arena_), "entries");
      expect(entries.size() == expected.size(), "entries gives each key once");
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const Oracle& entry = expected[i].message;
        compare_value(entries[i].key, entry, 1, entry.get(1));
        compare_value(entries[i].value, entry, 2, entry.get(2));
      }
    } else if (field.shape == Shape::repeated) {
      const auto elements = must(message.elements(key, arena_), "elements");
      expect(elements.size() == expected.size(), "elements gives them all");
      for (std::size_t i = 0; i < elements.size(); ++i) {
        compare_value(elements[i], oracle, field.number, expected[i]);
      }
    } else if (!expected.empty() || field.type != wirespan::FieldType::message) {
      compare_value(must(message.get(key), "get"), oracle, field.number, oracle.get(field.number));
    }
  }
}

void Reflector::borrow_from(MessageView message, const Oracle& oracle) {
  borrowed_[&oracle.type()].push_back({message, {.message = oracle}});
  borrowing_ = true;
  compare(message, oracle);
  borrowing_ = false;
}

wirespan::Maybe<Reflector::Pair> Reflector::choose_value(const Oracle& owner,
                                                         std::uint32_t number) {
  const Field& field = owner.field(number);
  if (field.message_type() != nullptr) {
    const std::vector<Pair>& known = borrowed_[field.message_type()];
    if (known.empty()) return {};
    return known[dice_.below(known.size())];
  }
  Atom atom = random_value(owner, number, dice_);
  if (field.cpp_type() != Field::CPPTYPE_STRING) return Pair{simple_value(field, atom), atom};
  if (dice_.one_in(4)) atom.text.assign(size_near_a_threshold(dice_), 'r');
  return Pair{wirespan::String(arena_.copy(atom.text)), atom};
}

void Reflector::edit(wirespan::MessageRef message, const Oracle& oracle) {
  const auto fields = message.descriptor().fields;
  if (fields.empty()) return;
  const wirespan::FieldDescriptor& field = fields[dice_.below(fields.size())];
  const wirespan::FieldKey key = key_for(field);
  const std::uint32_t number = field.number;
  const bool singular = field.shape != Shape::repeated && field.shape != Shape::map;

  if (dice_.one_in(6)) {
    must(message.clear(key), "clear");
    oracle.replace(number, {});
  } else if (dice_.one_in(10)) {
    const Value misfit = field.type == wirespan::FieldType::boolean ? Value(1.0) : Value(true);
    expect(message.set(key, misfit).error().code() == ErrorCode::wrong_type,
           "set refuses a value of another type");
    expect(message.push_back(key, arena_, misfit).error().code() == ErrorCode::wrong_type,
           "push_back refuses a value of another type");
  } else if (field.shape == Shape::map) {
    const Oracle blank = oracle.fresh_child(number);
    const auto entry_key = choose_value(blank, 1);
    const auto value = choose_value(blank, 2);
    if (!value) return;
    must(message.push_back(key, arena_, entry_key->ours, value->ours), "push_back to a map");
    oracle.edit_entry(number, entry_key->theirs).put(2, value->theirs);
  } else if (singular && field.type == wirespan::FieldType::message && !dice_.one_in(3)) {
    const auto change = [&](wirespan::MessageRef child) { edit(child, oracle.edit(number)); };
    must(message.edit(key, arena_, change), "edit");
  } else if (const auto value = choose_value(oracle, number)) {
    must(singular ? message.set(key, value->ours) : message.push_back(key, arena_, value->ours),
         "set or push_back");
    oracle.put(number, value->theirs);
  }
}

}  // namespace differential

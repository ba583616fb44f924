#include "oracle.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

#include <algorithm>
#include <bit>
#include <utility>

namespace differential {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

// It would log every string that is not UTF-8.
#if GOOGLE_PROTOBUF_VERSION < 4022000
const pb::LogSilencer silence;
#else
const bool silence = (absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal), true);
#endif

template <class T>
Atom of_number(T value) {
  return {static_cast<std::uint64_t>(value)};
}

template <class T>
std::vector<const Field*> by_number(T fields) {
  std::ranges::sort(fields, {}, &Field::number);
  return fields;
}

void list_unknown(const pb::UnknownFieldSet& fields, const pb::Descriptor* type, Listing& out) {
  for (int i = 0; i < fields.field_count(); ++i) {
    const pb::UnknownField& field = fields.field(i);
    const int number = field.number();
    if (type != nullptr && type->file()->pool()->FindExtensionByNumber(type, number) != nullptr) {
      continue;
    }
    const Field* const owner = type != nullptr ? type->FindFieldByNumber(number) : nullptr;
    constexpr std::uint64_t wire_types[] = {0, 5, 1, 2, 3};
    out.field(std::to_string(number));
    out.number(wire_types[field.type()]);
    if (owner != nullptr && field.type() == pb::UnknownField::TYPE_VARINT) {
      out.undeclared(field.varint());
      continue;
    }
    if (owner != nullptr && owner->is_map()) continue;
    switch (field.type()) {
      case pb::UnknownField::TYPE_VARINT: out.number(field.varint()); break;
      case pb::UnknownField::TYPE_FIXED32: out.number(field.fixed32()); break;
      case pb::UnknownField::TYPE_FIXED64: out.number(field.fixed64()); break;
      case pb::UnknownField::TYPE_LENGTH_DELIMITED: out.bytes(field.length_delimited()); break;
      case pb::UnknownField::TYPE_GROUP:
        out.open();
        list_unknown(field.group(), nullptr, out);
        out.close();
    }
  }
}

bool has_wide_enum_value(const pb::UnknownFieldSet& fields, const pb::Descriptor& type) {
  for (int i = 0; i < fields.field_count(); ++i) {
    const pb::UnknownField& raw = fields.field(i);
    const Field* field = type.FindFieldByNumber(raw.number());
    if (field == nullptr) field = type.file()->pool()->FindExtensionByNumber(&type, raw.number());
    if (field == nullptr) continue;
    if (field->enum_type() != nullptr && raw.type() == pb::UnknownField::TYPE_VARINT &&
        !std::in_range<std::int32_t>(static_cast<std::int64_t>(raw.varint())))
      return true;
    const pb::Descriptor* const inner = field->message_type();
    if (inner == nullptr) continue;
    if (raw.type() == pb::UnknownField::TYPE_GROUP && has_wide_enum_value(raw.group(), *inner))
      return true;
    if (pb::UnknownFieldSet nested; raw.type() == pb::UnknownField::TYPE_LENGTH_DELIMITED &&
                                    nested.ParseFromString(std::string(raw.length_delimited())) &&
                                    has_wide_enum_value(nested, *inner))
      return true;
  }
  return false;
}

bool holds_extension(const pb::Message& message) {
  const pb::Reflection& access = *message.GetReflection();
  std::vector<const Field*> set;
  access.ListFields(message, &set);
  return std::ranges::any_of(set, [&](const Field* field) {
    if (field->message_type() == nullptr) return false;
    if (!field->is_repeated())
      return field->is_extension() || holds_extension(access.GetMessage(message, field));
    for (int i = 0; i < access.FieldSize(message, field); ++i) {
      if (holds_extension(access.GetRepeatedMessage(message, field, i))) return true;
    }
    return false;
  });
}

bool same(const Atom& a, const Atom& b) { return a.bits == b.bits && a.text == b.text; }

}  // namespace

Oracle Oracle::generated(std::string_view type_name) {
  const auto* const type =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(std::string(type_name));
  expect(type != nullptr, "libprotobuf's class is linked");
  return Oracle(
      std::shared_ptr<Message>(pb::MessageFactory::generated_factory()->GetPrototype(type)->New()));
}

Oracle Oracle::dynamic(std::string_view type_name, const std::string& descriptor_set) {
  struct Loaded {
    pb::DescriptorPool pool;
    pb::DynamicMessageFactory factory;
    std::unique_ptr<Message> message;
  };
  const auto loaded = std::make_shared<Loaded>();
  pb::FileDescriptorSet files;
  expect(files.ParseFromString(descriptor_set), "the descriptor set is good");
  for (const auto& file : files.file()) loaded->pool.BuildFile(file);
  const auto* const type = loaded->pool.FindMessageTypeByName(std::string(type_name));
  expect(type != nullptr, "the descriptor set has the type");
  loaded->message.reset(loaded->factory.GetPrototype(type)->New());
  return Oracle({loaded, loaded->message.get()});
}

Oracle Oracle::fresh() const { return Oracle(std::shared_ptr<Message>(message_->New())); }

Oracle Oracle::copy() const {
  Oracle other = fresh();
  other.merge(*this);
  return other;
}

Oracle Oracle::part(const Message& inner) const {
  return Oracle({message_, const_cast<Message*>(&inner)});
}

Oracle Oracle::fresh_child(std::uint32_t number) const {
  return generated(field(number).message_type()->full_name());
}

const pb::Descriptor& Oracle::type() const { return *message_->GetDescriptor(); }

const Field& Oracle::field(std::uint32_t number) const {
  const Field* const own = type().FindFieldByNumber(static_cast<int>(number));
  if (own != nullptr) return *own;
  return *type().file()->pool()->FindExtensionByNumber(&type(), static_cast<int>(number));
}

bool Oracle::merge(std::string_view bytes) const {
  // Parsing loses entries of a map that reflection has touched, so it is done on a copy.
  const Oracle untouched = copy();
  if (!untouched.message_->ParseFrom<Message::kMergePartial>(std::string(bytes))) return false;
  message_->CopyFrom(*untouched.message_);
  return true;
}

bool Oracle::parse(std::string_view bytes) const {
  return message_->ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

void Oracle::merge(const Oracle& source) const { message_->MergeFrom(*source.message_); }

bool Oracle::would_merge_by_spelling(std::string_view bytes) const {
  const Oracle source = fresh();
  const Oracle as_bytes = copy();
  const Oracle as_message = copy();
  expect(source.parse(bytes), "the bytes to merge are well-formed");
  expect(as_bytes.merge(bytes), "the bytes merge");
  as_message.merge(source);
  return as_bytes.canonical() != as_message.canonical() && holds_extension(*source.message_);
}

void Oracle::assign(const Oracle& source) const { message_->CopyFrom(*source.copy().message_); }

bool Oracle::complete() const { return message_->IsInitialized(); }

std::string Oracle::canonical() const {
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    expect(message_->SerializePartialToCodedStream(&coded), "libprotobuf can encode");
  }
  return bytes;
}

bool Oracle::finds_wide_enum_value(std::string_view bytes) const {
  pb::UnknownFieldSet fields;
  return fields.ParseFromString(std::string(bytes)) && has_wide_enum_value(fields, type());
}

Atom Oracle::read(const Field& field, int index) const {
  const pb::Reflection& access = *message_->GetReflection();
#define READ(Type)                                 \
  (index < 0 ? access.Get##Type(*message_, &field) \
             : access.GetRepeated##Type(*message_, &field, index))
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32: return of_number(READ(Int32));
    case Field::CPPTYPE_INT64: return of_number(READ(Int64));
    case Field::CPPTYPE_UINT32: return of_number(READ(UInt32));
    case Field::CPPTYPE_UINT64: return of_number(READ(UInt64));
    case Field::CPPTYPE_BOOL: return of_number(READ(Bool));
    case Field::CPPTYPE_ENUM: return of_number(READ(EnumValue));
    case Field::CPPTYPE_FLOAT: return of_number(std::bit_cast<std::uint32_t>(READ(Float)));
    case Field::CPPTYPE_DOUBLE: return of_number(std::bit_cast<std::uint64_t>(READ(Double)));
    case Field::CPPTYPE_STRING: return {.text = READ(String)};
    default: return {.message = part(READ(Message))};
  }
#undef READ
}

Atom Oracle::get(std::uint32_t number) const { return read(field(number), -1); }

std::vector<Atom> Oracle::values(std::uint32_t number) const {
  const Field& read_field = field(number);
  const pb::Reflection& access = *message_->GetReflection();
  if (!read_field.is_repeated()) {
    return access.HasField(*message_, &read_field) ? std::vector{get(number)} : std::vector<Atom>{};
  }
  std::vector<Atom> all(static_cast<std::size_t>(access.FieldSize(*message_, &read_field)));
  int index = 0;
  for (Atom& element : all) element = read(read_field, index++);
  if (!read_field.is_map()) return all;
  const bool is_unsigned = read_field.message_type()->field(0)->cpp_type() == Field::CPPTYPE_UINT64;
  std::ranges::sort(all, {}, [is_unsigned](const Atom& entry) {
    const Atom key = entry.message.get(1);
    return std::pair(key.bits ^ (is_unsigned ? 0 : std::uint64_t{1} << 63), key.text);
  });
  return all;
}

void Oracle::put(std::uint32_t number, const Atom& value) const {
  const Field* const to = &field(number);
  const pb::Reflection& access = *message_->GetReflection();
  Message* const self = message_.get();
  const auto low = static_cast<std::uint32_t>(value.bits);
#define PUT(Type, converted) \
  to->is_repeated() ? access.Add##Type(self, to, converted) : access.Set##Type(self, to, converted)
  switch (to->cpp_type()) {
    case Field::CPPTYPE_INT32: return PUT(Int32, static_cast<std::int32_t>(low));
    case Field::CPPTYPE_INT64: return PUT(Int64, static_cast<std::int64_t>(value.bits));
    case Field::CPPTYPE_UINT32: return PUT(UInt32, low);
    case Field::CPPTYPE_UINT64: return PUT(UInt64, value.bits);
    case Field::CPPTYPE_BOOL: return PUT(Bool, value.bits != 0);
    case Field::CPPTYPE_ENUM: return PUT(EnumValue, static_cast<std::int32_t>(low));
    case Field::CPPTYPE_FLOAT: return PUT(Float, std::bit_cast<float>(low));
    case Field::CPPTYPE_DOUBLE: return PUT(Double, std::bit_cast<double>(value.bits));
    case Field::CPPTYPE_STRING: return PUT(String, value.text);
    default: break;
  }
#undef PUT
  Message& target =
      *(to->is_repeated() ? access.AddMessage(self, to) : access.MutableMessage(self, to));
  const Message& source = *value.message.message_;
  if (!to->is_map()) return target.CopyFrom(source);
  // Each map has an entry type of its own, even where the keys and values are alike.
  expect(target.ParsePartialFromString(source.SerializePartialAsString()),
         "libprotobuf reads its own map entry");
}

void Oracle::replace(std::uint32_t number, const std::vector<Atom>& values) const {
  std::vector<Atom> kept = values;  // They may be the field's own.
  for (Atom& value : kept) {
    if (value.message.message_ != nullptr) value.message = value.message.copy();
  }
  message_->GetReflection()->ClearField(message_.get(), &field(number));
  for (const Atom& value : kept) put(number, value);
}

void Oracle::clear_oneof_of(std::uint32_t number) const {
  message_->GetReflection()->ClearOneof(message_.get(), field(number).containing_oneof());
}

void Oracle::drop_unknown_fields() const {
  const pb::Reflection& access = *message_->GetReflection();
  access.MutableUnknownFields(message_.get())->Clear();
  std::vector<const Field*> set;
  access.ListFields(*message_, &set);
  for (const Field* const held : set) {
    if (held->is_extension()) access.ClearField(message_.get(), held);
  }
}

Oracle Oracle::edit(std::uint32_t number) const {
  return part(*message_->GetReflection()->MutableMessage(message_.get(), &field(number)));
}

Oracle Oracle::open(std::uint32_t number) const {
  if (!field(number).is_repeated()) return edit(number);
  return part(*message_->GetReflection()->AddMessage(message_.get(), &field(number)));
}

Oracle Oracle::edit_element(std::uint32_t number, std::size_t index) const {
  return part(*message_->GetReflection()->MutableRepeatedMessage(message_.get(), &field(number),
                                                                 static_cast<int>(index)));
}

Oracle Oracle::edit_entry(std::uint32_t number, const Atom& key) const {
  const pb::Reflection& access = *message_->GetReflection();
  for (int i = 0; i < access.FieldSize(*message_, &field(number)); ++i) {
    Oracle entry = edit_element(number, static_cast<std::size_t>(i));
    if (same(entry.get(1), key)) return entry;
  }
  Oracle entry = part(*access.AddMessage(message_.get(), &field(number)));
  entry.put(1, key);
  return entry;
}

bool Oracle::erase_entry(std::uint32_t number, const Atom& key) const {
  std::vector<Atom> entries = values(number);
  const auto erased =
      std::erase_if(entries, [&](const Atom& entry) { return same(entry.message.get(1), key); });
  replace(number, entries);
  return erased != 0;
}

Listing Oracle::list(bool with_unknown) const {
  Listing out(with_unknown);
  list_into(out);
  return out;
}

void Oracle::list_field(const Field& listed, Listing& out) const {
  const auto list_value = [&out](const Field& of, const Atom& value) {
    if (of.message_type() != nullptr) return value.message.list_into(out);
    of.cpp_type() == Field::CPPTYPE_STRING ? out.bytes(value.text) : out.number(value.bits);
  };
  const auto number = static_cast<std::uint32_t>(listed.number());
  const std::vector<Atom> all = values(number);
  out.field(listed.is_extension() ? listed.full_name() : listed.name());
  for (const Atom& value : all) {
    if (listed.is_map()) {
      list_value(value.message.field(1), value.message.get(1));
      list_value(value.message.field(2), value.message.get(2));
    } else {
      list_value(listed, value);
    }
  }
  if (listed.is_repeated() || !all.empty()) return;
  if (listed.has_presence()) out.absent();
  if (listed.message_type() == nullptr) list_value(listed, get(number));
}

void Oracle::list_into(Listing& out) const {
  std::vector<const Field*> fields(static_cast<std::size_t>(type().field_count()));
  int index = 0;
  for (const Field*& slot : fields) slot = type().field(index++);
  out.open();
  for (const Field* const own : by_number(fields)) list_field(*own, out);
  if (out.with_unknown) {
    fields.clear();
    if (type().extension_range_count() != 0) {
      type().file()->pool()->FindAllExtensions(&type(), &fields);
    }
    for (const Field* const extension : by_number(fields)) list_field(*extension, out);
    if (!type().options().message_set_wire_format()) {
      list_unknown(message_->GetReflection()->GetUnknownFields(*message_), &type(), out);
    }
  }
  out.close();
}

Oracle settled(const Oracle& type, std::string_view bytes) {
  const Oracle spelled = type.fresh();
  expect(spelled.merge(bytes), "the bytes are well-formed");
  Oracle again = type.fresh();
  expect(again.merge(spelled.canonical()), "libprotobuf reads its own bytes");
  return again;
}

}  // namespace differential

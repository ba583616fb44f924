#include "random_schema.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <array>

#include "listing.hpp"

#define HAS_EDITIONS (GOOGLE_PROTOBUF_VERSION >= 5027000)

namespace differential {
namespace {

namespace pb = google::protobuf;
using FieldProto = pb::FieldDescriptorProto;

/// In the order of import. Without editions, the last is proto2 too.
enum Level : std::uint8_t { three, two, top };
constexpr std::array<const char*, 3> packages{"three", "two", "top"};

struct Plan {
  std::size_t messages_each;
  /// It has maps, and a message holds only those of its own number.
  bool compiled;
};

bool is_number(const FieldProto& field) {
  return field.type() < FieldProto::TYPE_STRING || field.type() > FieldProto::TYPE_BYTES;
}

class FileMaker {
 public:
  FileMaker(pb::FileDescriptorProto& file, Level level, Plan plan, Dice& dice)
      : file_(file), level_(level), plan_(plan), dice_(dice) {}

  void make() {
    file_.set_package(packages.at(level_));
    file_.set_name(file_of(level_));
    file_.set_syntax(level_ == three ? "proto3" : has_features() ? "editions" : "proto2");
#if HAS_EDITIONS
    if (has_features()) file_.set_edition(pb::EDITION_2023);
#endif
    for (std::size_t lower = 0; lower < level_; ++lower) file_.add_dependency(file_of(lower));
    pb::EnumDescriptorProto& kind = *file_.add_enum_type();
    kind.set_name("Kind");
    // The enum of a map's values, like an open one, must begin with zero.
    for (const int number : {level_ == two && !plan_.compiled ? -1 : 0, 1, 2 + below(3), 1000}) {
      pb::EnumValueDescriptorProto& value = *kind.add_value();
      value.set_name("V" + std::to_string(kind.value_size()));
      value.set_number(number);
    }
    for (; current_ < plan_.messages_each; ++current_) {
      pb::DescriptorProto& message = *file_.add_message_type();
      message.set_name("M" + std::to_string(current_));
      add_fields(message, true);
    }
  }

 private:
  static std::string file_of(std::size_t level) {
    return std::string("random_") + packages.at(level) + ".proto";
  }
  static std::string scope_of(std::size_t level) {
    return std::string(".") + packages.at(level) + ".";
  }

  int below(std::size_t limit) { return static_cast<int>(dice_.below(limit)); }
  [[nodiscard]] bool has_features() const { return HAS_EDITIONS && level_ == top; }
  [[nodiscard]] bool is_proto2() const { return level_ != three && !has_features(); }

  /// Some have more than 64 fields, and some numbers far apart.
  void add_fields(pb::DescriptorProto& message, bool outermost) {
    const bool wide = outermost && dice_.one_in(plan_.compiled ? 25 : 10);
    const int links = plan_.compiled && outermost && level_ == top ? 2 : 0;
    const int count = links + 1 + (wide ? 60 + below(30) : below(outermost ? 12 : 4));
    const int oneof_start = below(12);
    const int oneof_end = oneof_start + below(5);
    for (int i = 0, number = 0; i < count; ++i) {
      number += 1 + (dice_.one_in(6) ? below(std::size_t{1} << below(23)) : 0);
      if (number >= 19000 && number < 20000) number += 1000;
      if (number >= 900 && number < 903) number += 3;  // `random_wire` gives these any bytes.
      FieldProto& field = *message.add_field();
      field.set_name("f" + std::to_string(i));
      field.set_number(number);
      field.set_label(FieldProto::LABEL_OPTIONAL);
      const bool in_oneof = i >= oneof_start && i < oneof_end;
      if (i < links) {
        hold_message(field, static_cast<std::size_t>(i));
      } else if (plan_.compiled && outermost && !in_oneof && dice_.one_in(6)) {
        hold_map(field, message);
        continue;
      } else if (is_proto2() && outermost && dice_.one_in(18)) {
        hold_group(field, message);
      } else {
        set_type(field);
      }
      if (in_oneof && i == oneof_start) message.add_oneof_decl()->set_name("pick");
      in_oneof ? field.set_oneof_index(0) : set_label(field);
      if (has_features()) set_features(field);
    }
    for (FieldProto& field : *message.mutable_field()) {
      if (!field.proto3_optional()) continue;
      field.set_oneof_index(message.oneof_decl_size());
      message.add_oneof_decl()->set_name("_" + field.name());
    }
  }

  std::size_t some_level() {
    return dice_.one_in(3) ? dice_.below(level_ + 1U) : std::size_t{level_};
  }

  void set_type(FieldProto& field) {
    const auto type =
        dice_.one_in(4) ? FieldProto::TYPE_MESSAGE : static_cast<FieldProto::Type>(1 + below(18));
    field.set_type(type == FieldProto::TYPE_GROUP ? FieldProto::TYPE_ENUM : type);
    if (field.type() == FieldProto::TYPE_ENUM) field.set_type_name(scope_of(some_level()) + "Kind");
    if (type == FieldProto::TYPE_MESSAGE) hold_message(field, some_level());
  }

  void hold_message(FieldProto& field, std::size_t level) {
    const std::size_t index = plan_.compiled ? current_ : dice_.below(plan_.messages_each);
    field.set_type(FieldProto::TYPE_MESSAGE);
    field.set_type_name(scope_of(level) + "M" + std::to_string(index));
  }

  pb::DescriptorProto& nest(FieldProto& field, pb::DescriptorProto& owner, const char* suffix) {
    pb::DescriptorProto& nested = *owner.add_nested_type();
    nested.set_name("F" + field.name().substr(1) + suffix);
    field.set_type_name(scope_of(level_) + owner.name() + "." + nested.name());
    return nested;
  }

  void hold_group(FieldProto& field, pb::DescriptorProto& owner) {
    field.set_type(FieldProto::TYPE_GROUP);
    add_fields(nest(field, owner, ""), false);
  }

  void hold_map(FieldProto& field, pb::DescriptorProto& owner) {
    constexpr FieldProto::Type keys[] = {
        FieldProto::TYPE_STRING, FieldProto::TYPE_STRING,   FieldProto::TYPE_INT32,
        FieldProto::TYPE_INT64,  FieldProto::TYPE_UINT32,   FieldProto::TYPE_UINT64,
        FieldProto::TYPE_SINT32, FieldProto::TYPE_SINT64,   FieldProto::TYPE_FIXED32,
        FieldProto::TYPE_BOOL,   FieldProto::TYPE_SFIXED32, FieldProto::TYPE_SFIXED64};
    field.set_type(FieldProto::TYPE_MESSAGE);
    field.set_label(FieldProto::LABEL_REPEATED);
    pb::DescriptorProto& entry = nest(field, owner, "Entry");
    entry.mutable_options()->set_map_entry(true);
    for (const char* const name : {"key", "value"}) {
      FieldProto& part = *entry.add_field();
      part.set_name(name);
      part.set_number(entry.field_size());
      part.set_label(FieldProto::LABEL_OPTIONAL);
      part.number() == 1 ? part.set_type(keys[dice_.below(std::size(keys))]) : set_type(part);
    }
  }

  static bool may_be_required(const FieldProto& field) {
    return field.type() != FieldProto::TYPE_MESSAGE || field.type_name().starts_with(".three");
  }

  void set_label(FieldProto& field) {
    if (dice_.one_in(3)) {
      field.set_label(FieldProto::LABEL_REPEATED);
      if (is_number(field) && !has_features() && dice_.one_in(2))
        field.mutable_options()->set_packed(is_proto2());
    } else if (level_ == three) {
      if (dice_.one_in(4)) field.set_proto3_optional(true);
    } else {
      if (is_proto2() && may_be_required(field) && dice_.one_in(10))
        field.set_label(FieldProto::LABEL_REQUIRED);
      if (field.type() == FieldProto::TYPE_BOOL || !dice_.one_in(3)) return;
      if (field.type() == FieldProto::TYPE_ENUM) field.set_default_value("V2");
      if (!field.has_type_name()) field.set_default_value("017");
    }
  }

  void set_features([[maybe_unused]] FieldProto& field) {
#if HAS_EDITIONS
    using Set = pb::FeatureSet;
    const auto features = [&]() -> Set& { return *field.mutable_options()->mutable_features(); };
    if (field.type() == FieldProto::TYPE_MESSAGE && dice_.one_in(3))
      features().set_message_encoding(Set::DELIMITED);
    if (field.type() == FieldProto::TYPE_STRING && dice_.one_in(2))
      features().set_utf8_validation(Set::NONE);
    if (field.label() == FieldProto::LABEL_REPEATED) {
      if (is_number(field) && dice_.one_in(2))
        features().set_repeated_field_encoding(Set::EXPANDED);
    } else if (!field.has_oneof_index()) {
      const bool needs_presence = field.has_default_value() ||
                                  field.type() == FieldProto::TYPE_MESSAGE ||
                                  field.type_name() == ".two.Kind";
      if (may_be_required(field) && dice_.one_in(10)) {
        features().set_field_presence(Set::LEGACY_REQUIRED);
      } else if (!needs_presence && dice_.one_in(2)) {
        features().set_field_presence(Set::IMPLICIT);
      }
    }
#endif
  }

  pb::FileDescriptorProto& file_;
  Level level_;
  Plan plan_;
  Dice& dice_;
  std::size_t current_ = 0;
};

pb::FileDescriptorSet random_files(Plan plan, Dice& dice) {
  pb::FileDescriptorSet set;
  for (const Level level : {three, two, top}) FileMaker(*set.add_file(), level, plan, dice).make();
  return set;
}

}  // namespace

LoadableSchema random_schema(Dice& dice) {
  return {random_files({2, false}, dice).SerializeAsString(), {"top.M0", "two.M0", "three.M0"}};
}

std::vector<SchemaSource> random_schema_sources(Dice& dice, std::size_t count) {
  const pb::FileDescriptorSet set = random_files({count, true}, dice);
  pb::DescriptorPool pool;
  std::vector<SchemaSource> sources;
  for (pb::FileDescriptorProto file : set.file()) {
    // By chance an import may be unused, and protoc warns of that unless it is public.
    for (int index = 0; index < file.dependency_size(); ++index) file.add_public_dependency(index);
    const pb::FileDescriptor* const built = pool.BuildFile(file);
    expect(built != nullptr, "libprotobuf accepts a random schema");
    sources.push_back({file.name(), built->DebugString()});
  }
  return sources;
}

}  // namespace differential

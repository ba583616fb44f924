// Loading a message, the entry of a map, or the holder of an extension.
#pragma once

#include "fields.hpp"
#include "layout.hpp"
#include "ranges.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class MessageLoader {
 public:
  MessageLoader(Loading& loading, Declarations& declared, FieldTypes& types)
      : in_(loading), declared_(declared), types_(types), fields_(loading, declared, types) {}

  bool load_message(const Declared<proto::Message>& declared, MessageDescriptor& type) {
    const proto::Message& source = declared.source;
    type.name = declared.name;
    type.message_set = source.options().message_set_wire_format;
    type.extension_ranges =
        in_.pool.arena.array(extension_ranges_.emplace_back(source.extension_range).joined());
    if (!load_fields(declared, FieldLoader::message)) return false;
    if (type.message_set && !loaded_.empty())
      return in_.refuse({"a MessageSet cannot have fields"});
    const NumberRanges reserved(source.reserved_range);
    for (const FieldDescriptor& field : loaded_) {
      const auto number = static_cast<std::int32_t>(field.number);
      if (!reserved.have(number) && !extension_ranges_.back().have(number)) continue;
      in_.place.name = field.name;
      return in_.refuse({"the number ", std::to_string(number),
                         reserved.have(number) ? " is reserved" : " is kept for extensions"});
    }
    in_.keep_options(&type, source.options);
    finish(type, FieldLoader::message);
    return index_names(source, type);
  }

  bool load_entry(const Declared<proto::Message>& declared, MessageDescriptor& type) {
    if (!load_fields(declared, FieldLoader::map_entry)) return false;
    const auto is_part = [this](std::uint32_t number, std::string_view name) {
      const FieldDescriptor& part = loaded_[number - 1];
      return part.number == number && part.name == name && part.shape < Shape::oneof;
    };
    if (loaded_.size() != 2 || !is_part(1, "key") || !is_part(2, "value"))
      return in_.refuse({"a map's entry must have just the singular fields key = 1 and value = 2"});
    const FieldType key = loaded_[0].type;
    if (is_real(key) || key == FieldType::enumeration || key > FieldType::string)
      return in_.refuse({"a map's key must be an integer, a bool or a string"});
    if (loaded_[1].enumeration != nullptr && loaded_[1].enumeration->values[0].number != 0)
      return in_.refuse({"the first value of an enum in a map must be 0"});
    types_.closed_entries.push_back(fields_.traits.closed);
    finish(type, FieldLoader::map_entry);
    return true;
  }

  /// Requires that all messages are loaded.
  bool load_extension(const Declared<proto::Field>& declared, MessageDescriptor& holder,
                      ExtensionDescriptor& extension) {
    const proto::Field& source = declared.source;
    const SourceFile& file = declared_.open(declared);
    in_.place = {in_.place.file, declared.scope, source.name};
    loaded_ = in_.array<FieldDescriptor>(1);
    FieldDescriptor& field = loaded_[0];
    field.name = declared.name;
    if (!fields_.load(source, file, FieldLoader::extension, field)) return false;
    const Symbol* const found = declared_.find_message(source.extendee);
    if (found == nullptr) return false;
    const MessageDescriptor& extendee = in_.pool.messages[found->place];
    if (!extension_ranges_[found->place].have(source.number))
      return in_.refuse({extendee.name, " does not keep the number ", std::to_string(source.number),
                         " for extensions"});
    if (extendee.message_set && (field.type != FieldType::message ||
                                 field.shape != Shape::optional || field.has(Rule::group)))
      return in_.refuse({"an extension of a MessageSet must be a singular message"});
    keep_options(field, source);
    finish(holder, FieldLoader::extension);
    extension = {&extendee, &holder};
    return true;
  }

  /// Those whose custom options may yet redact them.
  std::vector<FieldDescriptor*> fields_with_options;

 private:
  /// Into `loaded_`, in order of number.
  bool load_fields(const Declared<proto::Message>& declared, FieldLoader::Owner owner) {
    const SourceFile& file = declared_.open(declared);
    sources_.clear();
    for (const proto::Field source : declared.source.field) {
      if (sources_.size() == max_fields)
        return in_.refuse({"a message may have ", std::to_string(max_fields), " fields at most"});
      sources_.push_back(source);
    }
    const auto by_number = [](const proto::Field& a, const proto::Field& b) {
      return a.number < b.number;
    };
    if (!std::is_sorted(sources_.begin(), sources_.end(), by_number))
      std::sort(sources_.begin(), sources_.end(), by_number);
    if (!load_oneofs(declared.source)) return false;
    loaded_ = in_.array<FieldDescriptor>(sources_.size());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const proto::Field& source = sources_[i];
      FieldDescriptor& field = loaded_[i];
      if (!in_.enter(source.name)) return false;
      field.name = in_.keep(source.name);
      if (!fields_.load(source, file, owner, field) || !join_oneof(source, field)) return false;
      if (i != 0 && loaded_[i - 1].number == field.number)
        return in_.refuse({"the number ", std::to_string(field.number), " is that of ",
                           loaded_[i - 1].name, " too"});
      if (owner == FieldLoader::message) keep_options(field, source);
    }
    in_.place.name = {};
    return true;
  }

  bool load_oneofs(const proto::Message& source) {
    oneofs_.clear();
    for (const proto::Oneof oneof : source.oneof_decl) {
      if (!in_.enter(oneof.name)) return false;
      oneofs_.push_back(in_.keep(oneof.name).data());
      in_.keep_options(oneofs_.back(), oneof.options);
    }
    return true;
  }

  bool join_oneof(const proto::Field& source, FieldDescriptor& field) {
    if (!source.oneof_index.has_value()) return true;
    const auto index = static_cast<std::size_t>(source.oneof_index());
    if (index >= oneofs_.size())
      return in_.refuse(
          {"its message has no oneof with the index ", std::to_string(source.oneof_index())});
    if (field.shape == Shape::oneof) field.oneof = oneofs_[index];
    return true;
  }

  void keep_options(FieldDescriptor& field, const proto::Field& source) {
    if (!source.options.has_value()) return;
    in_.keep_options(&field, source.options);
    fields_with_options.push_back(&field);
  }

  void finish(MessageDescriptor& type, FieldLoader::Owner owner) {
    const std::size_t room = (loaded_.size() + 1) * largest_member;
    if (zeros_.size() < room) zeros_ = in_.array<Byte>(2 * room);
    type.fields = loaded_;
    MessageLayout& layout = type.layout;
    layout.default_instance = zeros_.data();
    lay_out(layout, loaded_, owner == FieldLoader::message, oneof_members_);

    const FieldDescriptor* const fields = loaded_.data();
    const std::size_t count = loaded_.size();
    auto* const steps = in_.array<ScanStep>(count_steps(fields, count)).data();
    const std::size_t row_count = count_rows(fields, count);
    auto* const rows = in_.array<Row<MessageDescriptor>>(row_count).data();
    make_scan_table(layout, fields, count, steps,
                    make_steps(fields, count, owner == FieldLoader::map_entry, steps));
    layout.rows_end = rows + make_lazy_rows(fields, count, layout.size, layout.unknown_fields, rows,
                                            rows + row_count);
    layout.rows = rows;
  }

  bool index_names(const proto::Message& source, MessageDescriptor& type) {
    const std::span<std::string_view> reserved =
        in_.array<std::string_view>(source.reserved_name.size());
    for (std::size_t i = 0; const Bytes name : source.reserved_name) reserved[i++] = in_.keep(name);
    type.reserved_names = reserved;
    const auto both_names = [](const FieldDescriptor& field) {
      return std::array{hash_of(field.name),
                        field.json_name != nullptr ? hash_of(field.json_name) : 0};
    };
    return in_.make_index(type.layout.reserved, reserved,
                          [](std::string_view name) { return std::array{hash_of(name)}; }) &&
           in_.make_index(type.layout.by_name, loaded_, both_names) &&
           in_.has_each_once<FieldDescriptor>({loaded_, type.layout.by_name});
  }

  Loading& in_;
  Declarations& declared_;
  FieldTypes& types_;
  FieldLoader fields_;
  std::vector<NumberRanges> extension_ranges_;  ///< Of each message.
  std::span<Byte> zeros_;
  // Of the type that is being loaded.
  std::vector<proto::Field> sources_;
  std::span<FieldDescriptor> loaded_;
  std::vector<const char*> oneofs_;
  std::map<const char*, std::uint32_t> oneof_members_;
};

}

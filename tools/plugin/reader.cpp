#include "reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>
#include <vector>
#include <wirespan/wirespan.hpp>

#include "features.hpp"
#include "names.hpp"
#include "refusal.hpp"

namespace wirespan::plugin {
namespace {

using model::Kind;

// A place in a file, as SourceCodeInfo gives it: field numbers of descriptor.proto, and indexes.
using Path = std::vector<std::int32_t>;

Path child(Path path, std::int32_t list, std::int32_t index) {
  path.insert(path.end(), {list, index});
  return path;
}

struct ScopeLists {
  std::int32_t messages, enums, extensions;
};
constexpr ScopeLists file_lists{.messages = 4, .enums = 5, .extensions = 7};
constexpr ScopeLists message_lists{.messages = 3, .enums = 4, .extensions = 6};
constexpr std::int32_t field_list = 2;
constexpr std::int32_t oneof_list = 8;
constexpr std::int32_t value_list = 2;
constexpr std::int32_t syntax_statement = 12;
constexpr std::int32_t edition_statement = 14;
constexpr std::int32_t package_statement = 2;

constexpr std::int32_t max_extension_number = (1 << 29) - 1;
constexpr std::int32_t label_required = 2;
constexpr std::int32_t label_repeated = 3;

std::int32_t edition_of(const protocol::FileDescriptor& file) {
  const std::string syntax = text_of(file.syntax);
  if (syntax.empty() || syntax == "proto2") return model::edition_proto2;
  return syntax == "proto3" ? model::edition_proto3 : file.edition;
}

bool is_packable(Kind kind) {
  return kind != Kind::string && kind != Kind::bytes && kind != Kind::message &&
         kind != Kind::group;
}

std::string join_names(const std::string& scope, const std::string& name) {
  return scope.empty() ? name : absl::StrCat(scope, ".", name);
}

void add_paragraph(std::string& comment, absl::string_view paragraph) {
  paragraph = absl::StripTrailingAsciiWhitespace(paragraph);
  if (!paragraph.empty()) absl::StrAppend(&comment, comment.empty() ? "" : "\n\n", paragraph);
}

}  // namespace

// Reads one file in three passes, since a field may name a type or an option that is declared after
// it.
class Pool::Reader {
 public:
  Reader(Pool& pool, model::File& file, const protocol::FileDescriptor& descriptor)
      : pool_(pool),
        file_(file),
        features_(Features::defaults(file.edition).with(descriptor.options().features())) {
    for (const auto location : descriptor.source_code_info().location) read_comments(location);
    declare_types(descriptor, file, nullptr, {}, file_lists);
    read_extensions(descriptor, file, file.package, {}, file_lists);
    for (const Pending& message : pending_) read_members(message);
    apply_custom_options(file.extensions);
    for (const Pending& message : pending_) {
      apply_custom_options(message.type->fields);
      apply_custom_options(message.type->extensions);
    }
  }

 private:
  struct Pending {
    protocol::MessageDescriptor descriptor;
    model::Type* type;
    Path path;
  };

  void read_comments(const protocol::Location& location) {
    Path path;
    for (const std::int32_t step : location.path) path.push_back(step);
    const bool heads_file = path == Path{syntax_statement} || path == Path{edition_statement} ||
                            path == Path{package_statement};
    std::string comment;
    if (heads_file) {
      for (const Bytes paragraph : location.leading_detached_comments) {
        add_paragraph(comment, text_of(paragraph));
      }
    }
    add_paragraph(comment, text_of(location.leading_comments));
    add_paragraph(comment, text_of(location.trailing_comments));
    if (!comment.empty()) add_paragraph(heads_file ? file_.comment : comments_[path], comment);
  }

  void read_name(model::Named& named, Bytes name, const std::string& scope, const Path& path,
                 bool deprecated) const {
    named.schema_name = text_of(name);
    named.full_name = join_names(scope, named.schema_name);
    if (!is_identifier(named.schema_name)) {
      refuse(file_.path, ": the name of \"", named.full_name, "\" is not an identifier");
    }
    if (const auto found = comments_.find(path); found != comments_.end()) {
      named.comment = found->second;
    }
    if (deprecated) add_paragraph(named.comment, "Deprecated in the schema.");
  }

  template <class Descriptor>
  model::Type& declare(const Descriptor& descriptor, model::Scope& scope, const model::Type* parent,
                       const Path& path) {
    model::Type& type = scope.types.emplace_back();
    type.file = &file_;
    type.parent = parent;
    read_name(type, descriptor.name, parent != nullptr ? parent->full_name : file_.package, path,
              descriptor.options().deprecated);
    pool_.types_[type.full_name] = &type;
    return type;
  }

  template <class Descriptor>
  void declare_types(const Descriptor& descriptor, model::Scope& scope, const model::Type* parent,
                     const Path& path, ScopeLists lists) {
    for (std::int32_t index = 0; const auto enumeration : descriptor.enum_type) {
      const Path place = child(path, lists.enums, index++);
      read_enum(enumeration, declare(enumeration, scope, parent, place), place);
    }
    for (std::int32_t index = 0; const auto message : messages_of(descriptor)) {
      const Path place = child(path, lists.messages, index++);
      model::Type& type = declare(message, scope, parent, place);
      type.map_entry = message.options().map_entry;
      type.message_set = message.options().message_set_wire_format;
      pending_.push_back({.descriptor = message, .type = &type, .path = place});
      declare_types(message, type, &type, place, message_lists);
    }
  }

  using Messages = Repeated<protocol::MessageDescriptor>;
  static Messages messages_of(const protocol::FileDescriptor& file) { return file.message_type; }
  static Messages messages_of(const protocol::MessageDescriptor& outer) {
    return outer.nested_type;
  }

  void read_enum(const protocol::EnumDescriptor& descriptor, model::Type& type,
                 const Path& path) const {
    type.is_enum = true;
    type.closed = features_.with(descriptor.options().features()).closed_enums;
    absl::flat_hash_set<std::int32_t> numbers;
    for (std::int32_t index = 0; const auto value : descriptor.value) {
      model::Enumerator& enumerator = type.values.emplace_back();
      read_name(enumerator, value.name, type.full_name, child(path, value_list, index++),
                value.options().deprecated);
      enumerator.number = value.number;
      type.value_indexes.try_emplace(enumerator.schema_name, type.values.size() - 1);
      if (numbers.insert(value.number).second && value.options().debug_redact) {
        type.redacting_numbers.insert(value.number);
      }
    }
    if (type.values.empty()) refuse(file_.path, ": enum ", type.full_name, " has no values");
  }

  void read_members(const Pending& message) const {
    const auto& [descriptor, type, path] = message;
    for (std::int32_t index = 0; const auto oneof : descriptor.oneof_decl) {
      read_name(type->oneofs.emplace_back(), oneof.name, type->full_name,
                child(path, oneof_list, index++), false);
    }
    for (std::int32_t index = 0; const auto field : descriptor.field) {
      type->fields.push_back(read_field(field, type->full_name, child(path, field_list, index++)));
    }
    std::ranges::sort(type->fields, {}, &model::Field::number);
    for (std::size_t index = 0; index < type->fields.size(); ++index) {
      model::Field& field = type->fields[index];
      if (type->map_entry) field.group = false;  // maps ignore `message_encoding`
      if (field.oneof) type->oneofs.at(*field.oneof).fields.push_back(index);
    }
    for (const Bytes name : descriptor.reserved_name) type->reserved_names.push_back(text_of(name));
    read_extensions(descriptor, *type, type->full_name, path, message_lists);
  }

  template <class Descriptor>
  void read_extensions(const Descriptor& descriptor, model::Scope& scope,
                       const std::string& scope_name, const Path& path, ScopeLists lists) const {
    for (std::int32_t index = 0; const auto extension : descriptor.extension) {
      model::Field field =
          read_field(extension, scope_name, child(path, lists.extensions, index++));
      field.extendee = &find_type(extension.extendee, field);
      field.has_presence = !field.repeated;
      pool_.options_.add_extension(field);
      // A custom option speaks to protoc's plugins, and would bring in all of descriptor.proto.
      if (field.extendee->file->path == "google/protobuf/descriptor.proto") continue;
      if (field.number > max_extension_number) {  // only a MessageSet allows it
        refuse(file_.path, ": ", field.full_name, " has the number ", field.number,
               ", and the limit is ", max_extension_number);
      }
      scope.extensions.push_back(std::move(field));
    }
  }

  [[nodiscard]] model::Field read_field(const protocol::FieldDescriptor& descriptor,
                                        const std::string& scope, const Path& path) const {
    const auto decoded = decode<protocol::FieldOptions>(descriptor.options);
    if (!decoded)
      refuse(file_.path, ": a field's options are damaged: ", decoded.error().message());
    const protocol::FieldOptions& options = *decoded;
    const Features features = features_.with(options.features());
    model::Field field;
    read_name(field, descriptor.name, scope, path, options.deprecated);
    if (descriptor.type < 1 || descriptor.type > static_cast<int>(Kind::sint64)) {
      refuse(file_.path, ": ", field.full_name, " has the unknown type ", descriptor.type);
    }
    field.number = descriptor.number;
    field.kind = static_cast<Kind>(descriptor.type);
    const bool is_enum = field.kind == Kind::enumeration;
    if (is_enum || field.kind == Kind::message || field.kind == Kind::group) {
      field.type = &find_type(descriptor.type_name, field);
    }
    if (descriptor.oneof_index.has_value() && !descriptor.proto3_optional) {
      field.oneof = static_cast<std::size_t>(descriptor.oneof_index());
    }
    if (descriptor.default_value.has_value()) {
      field.default_value = text_of(descriptor.default_value());
    }
    if (std::string json_name = text_of(descriptor.json_name());
        descriptor.json_name.has_value() && json_name != camel_case(field.schema_name)) {
      field.json_name = std::move(json_name);
    }
    field.repeated = descriptor.label == label_repeated;
    field.has_presence =
        !field.repeated && (descriptor.oneof_index.has_value() || !features.implicit_presence);
    field.required = descriptor.label == label_required || features.required;
    field.unpacked = field.repeated && is_packable(field.kind) &&
                     (options.packed.has_value() ? !options.packed() : features.expanded);
    field.group = field.kind == Kind::group ||
                  (field.kind == Kind::message && features.delimited && !is_map(field));
    field.closed = is_enum && (field.type->closed || features.legacy_closed_enum);
    field.unchecked_utf8 = field.kind == Kind::string && features.unchecked_utf8;
    field.redacted = options.debug_redact;
    field.options = text_of(descriptor.options);
    return field;
  }

  void apply_custom_options(std::vector<model::Field>& fields) const {
    const auto type = pool_.types_.find("google.protobuf.FieldOptions");
    if (type == pool_.types_.end()) return;
    for (model::Field& field : fields) {
      field.redacted |= pool_.options_.redacts(*type->second, field.options);
    }
  }

  [[nodiscard]] const model::Type& find_type(Bytes reference, const model::Field& user) const {
    const std::string name = text_of(reference);
    const auto found = pool_.types_.find(absl::StripPrefix(name, "."));
    if (found == pool_.types_.end()) {
      refuse(file_.path, ": ", user.full_name, " needs ", name, ", which no import declares");
    }
    return *found->second;
  }

  Pool& pool_;
  model::File& file_;
  Features features_;
  absl::flat_hash_map<Path, std::string> comments_;
  std::vector<Pending> pending_;
};

model::File& Pool::add(const protocol::FileDescriptor& descriptor) {
  const std::string path = text_of(descriptor.name);
  std::vector<std::string> imports;
  for (const Bytes name : descriptor.dependency) imports.push_back(text_of(name));
  std::vector<const model::File*> public_imports;
  for (const std::int32_t index : descriptor.public_dependency) {
    public_imports.push_back(&file(imports.at(static_cast<std::size_t>(index))));
  }
  const auto [entry, is_new] = files_.try_emplace(path);
  if (!is_new) refuse(path, ": the request holds this file twice");
  model::File& added = entry->second;
  added.path = path;
  added.package = text_of(descriptor.package);
  added.edition = edition_of(descriptor);
  added.public_imports = std::move(public_imports);
  const Reader reader(*this, added, descriptor);
  return added;
}

const model::File& Pool::file(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) refuse(path, ": the request names this file but does not hold it");
  return found->second;
}

}  // namespace wirespan::plugin

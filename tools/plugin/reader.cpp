#include "reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>
#include <vector>
#include <wirespan/internal/pool/ranges.hpp>
#include <wirespan/wirespan.hpp>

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
constexpr std::int32_t service_list = 6;
constexpr std::int32_t method_list = 2;
constexpr std::int32_t syntax_statement = 12;
constexpr std::int32_t edition_statement = 14;
constexpr std::int32_t package_statement = 2;

constexpr std::int32_t max_extension_number = (1 << 29) - 1;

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
  Reader(Pool& pool, model::File& file, const proto::File& descriptor)
      : pool_(pool),
        file_(file),
        features_(proto::Features::of(descriptor, proto::edition_of(descriptor).value_or(0))) {
    for (const auto location : descriptor.source_code_info().location) read_comments(location);
    declare_types(descriptor, file, nullptr, {}, file_lists);
    read_extensions(descriptor, file, file.package, {}, file_lists);
    for (const Pending& message : pending_) read_members(message);
    read_services(descriptor);
    apply_custom_options(file.extensions);
    for (const Pending& message : pending_) {
      apply_custom_options(message.type->fields);
      apply_custom_options(message.type->extensions);
    }
  }

 private:
  struct Pending {
    proto::Message descriptor;
    model::Type* type;
    Path path;
  };

  void read_comments(const proto::Location& location) {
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
    for (std::int32_t index = 0; const auto message : proto::messages_of(descriptor)) {
      const Path place = child(path, lists.messages, index++);
      model::Type& type = declare(message, scope, parent, place);
      type.map_entry = message.options().map_entry;
      type.message_set = message.options().message_set_wire_format;
      pending_.push_back({.descriptor = message, .type = &type, .path = place});
      declare_types(message, type, &type, place, message_lists);
    }
  }

  void read_enum(const proto::Enum& descriptor, model::Type& type, const Path& path) const {
    type.is_enum = true;
    type.closed = features_.close(descriptor);
    absl::flat_hash_set<std::int32_t> numbers;
    for (std::int32_t index = 0; const auto value : descriptor.value) {
      model::Enumerator& enumerator = type.values.emplace_back();
      read_name(enumerator, value.name, type.full_name, child(path, value_list, index++),
                value.options().deprecated);
      enumerator.number = value.number;
      if (const auto name = proto::json_name_of(value); name.has_value())
        enumerator.json_name = text_of(name());
      type.value_indexes.try_emplace(enumerator.schema_name, type.values.size() - 1);
      if (numbers.insert(value.number).second && value.options().debug_redact) {
        type.redacting_numbers.insert(value.number);
      }
    }
    if (type.values.empty()) refuse(file_.path, ": enum ", type.full_name, " has no values");
    check_json_names(type);
  }

  void check_json_names(const model::Type& type) const {
    absl::flat_hash_map<std::string, std::int32_t> numbers;
    for (const model::Enumerator& value : type.values) {
      const std::string& name = value.json_name ? *value.json_name : value.schema_name;
      if (!detail::is_utf8(detail::first_byte(name), name.size()) || name.find('\0') != name.npos)
        refuse(file_.path, ": the name of ", value.full_name, " in JSON is not text");
      if (numbers.try_emplace(name, value.number).first->second != value.number)
        refuse(file_.path, ": ", value.full_name, " has the name of another value in JSON");
      if (detail::proto::spells_another_number(name, value.number))
        refuse(file_.path, ": the name of ", value.full_name,
               " in JSON is the number of another value");
    }
  }

  void read_services(const proto::File& descriptor) const {
    for (std::int32_t index = 0; const proto::Service declared : descriptor.service) {
      const Path path = child({}, service_list, index++);
      model::Service& service = file_.services.emplace_back();
      read_name(service, declared.name, file_.package, path, declared.options().deprecated);
      for (std::int32_t place = 0; const proto::Method each : declared.method) {
        model::Method& method = service.methods.emplace_back();
        read_name(method, each.name, service.full_name, child(path, method_list, place++),
                  each.options().deprecated);
        method.request = &find_type(each.input_type, method);
        method.response = &find_type(each.output_type, method);
        method.streams_requests = each.client_streaming;
        method.streams_responses = each.server_streaming;
      }
    }
  }

  void read_members(const Pending& message) const {
    const auto& [descriptor, type, path] = message;
    for (std::int32_t index = 0; const auto oneof : descriptor.oneof_decl) {
      read_name(type->oneofs.emplace_back(), oneof.name, type->full_name,
                child(path, oneof_list, index++), false);
    }
    for (std::int32_t index = 0; const auto field : descriptor.field) {
      type->fields.push_back(
          read_field(field, type->full_name, child(path, field_list, index++), type->map_entry));
    }
    std::ranges::sort(type->fields, {}, &model::Field::number);
    for (std::size_t index = 0; index < type->fields.size(); ++index) {
      const model::Field& field = type->fields[index];
      if (field.oneof) type->oneofs.at(*field.oneof).fields.push_back(index);
    }
    for (const Bytes name : descriptor.reserved_name) type->reserved_names.push_back(text_of(name));
    type->extension_ranges = detail::NumberRanges(descriptor.extension_range).joined();
    read_extensions(descriptor, *type, type->full_name, path, message_lists);
  }

  template <class Descriptor>
  void read_extensions(const Descriptor& descriptor, model::Scope& scope,
                       const std::string& scope_name, const Path& path, ScopeLists lists) const {
    for (std::int32_t index = 0; const auto extension : descriptor.extension) {
      model::Field field =
          read_field(extension, scope_name, child(path, lists.extensions, index++), false);
      field.extendee = &find_type(extension.extendee, field);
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

  [[nodiscard]] model::Field read_field(const proto::Field& descriptor, const std::string& scope,
                                        const Path& path, bool in_entry) const {
    model::Field field;
    read_name(field, descriptor.name, scope, path, descriptor.options().deprecated);
    if (!proto::is_kind(descriptor.type)) {
      refuse(file_.path, ": ", field.full_name, " has the unknown type ", descriptor.type);
    }
    field.number = descriptor.number;
    field.kind = static_cast<Kind>(descriptor.type);
    if (proto::names_a_type(field.kind)) field.type = &find_type(descriptor.type_name, field);
    const bool closed = field.type != nullptr && field.type->closed;
    static_cast<proto::FieldTraits&>(field) =
        proto::resolve(descriptor, {field.kind, closed, in_entry || is_map(field)}, features_);
    if (field.in_oneof) field.oneof = static_cast<std::size_t>(descriptor.oneof_index());
    if (descriptor.default_value.has_value()) {
      field.default_value = text_of(descriptor.default_value());
    }
    if (std::string json_name = text_of(descriptor.json_name());
        descriptor.json_name.has_value() && json_name != camel_case(field.schema_name)) {
      field.json_name = std::move(json_name);
    }
    Arena scratch;
    field.options = proto::encoding_of(descriptor.options, scratch);
    return field;
  }

  void apply_custom_options(std::vector<model::Field>& fields) const {
    const auto type = pool_.types_.find("google.protobuf.FieldOptions");
    if (type == pool_.types_.end()) return;
    for (model::Field& field : fields) {
      field.redacted |= pool_.options_.redacts(*type->second, field.options);
    }
  }

  [[nodiscard]] const model::Type& find_type(Bytes reference, const model::Named& user) const {
    const std::string name = text_of(reference);
    const auto found = pool_.types_.find(absl::StripPrefix(name, "."));
    if (found == pool_.types_.end()) {
      refuse(file_.path, ": ", user.full_name, " needs ", name, ", which no import declares");
    }
    return *found->second;
  }

  Pool& pool_;
  model::File& file_;
  proto::Features features_;
  absl::flat_hash_map<Path, std::string> comments_;
  std::vector<Pending> pending_;
};

model::File& Pool::add(const proto::File& descriptor) {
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
  added.has_known_edition = proto::edition_of(descriptor).has_value();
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

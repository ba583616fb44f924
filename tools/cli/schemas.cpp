#include "schemas.hpp"

#include <absl/strings/str_join.h>

#include <map>

#include "failure.hpp"
#include "input.hpp"
#include "nearest.hpp"
#include "protoc.hpp"

namespace wirespan::cli {
namespace {

/// The descriptor set of tools/schemas, which the build makes.
constexpr unsigned char shipped_set[] = {
#include "shipped_set.inc"
};

/// That of tools/cli/schemas, for showing a schema. protoc does not get it, as it has its own.
constexpr unsigned char descriptor_set[] = {
#include "descriptor_set.inc"
};

/// As much of a FileDescriptorProto as says what it needs.
struct SchemaFile {
  std::string_view name;
  std::string_view package;
  std::vector<std::string_view> imports;
  std::string_view as_set;  ///< Its record, which is a set of one file.
};

/// It passes over faults, which the pool will report.
std::vector<SchemaFile> files_of(std::string_view set) {
  std::vector<SchemaFile> files;
  for (RawReader records(set); !records.done();) {
    const std::size_t start = records.offset();
    const Bytes contents = records.next().value_or({}).payload;
    SchemaFile& file = files.emplace_back();
    file.as_set = set.substr(start, records.offset() - start);
    for (RawReader fields(contents); !fields.done();) {
      const RawField field = fields.next().value_or({});
      if (field.number == 1) file.name = field.payload;
      if (field.number == 2) file.package = field.payload;
      if (field.number == 3) file.imports.emplace_back(field.payload);
    }
  }
  return files;
}

/// The shipped files that these sets import but lack, and the well-known ones, for an Any.
std::string shipped_complement(std::span<const std::string> sets) {
  constexpr std::string_view well_known = "google/protobuf/";
  std::map<std::string_view, SchemaFile> spare;
  for (const SchemaFile& file : files_of(Bytes(shipped_set))) spare.emplace(file.name, file);

  std::vector<std::string_view> wanted;
  bool has_own_well_known = false;
  for (const std::string& set : sets) {
    for (const SchemaFile& file : files_of(set)) {
      spare.erase(file.name);
      wanted.insert(wanted.end(), file.imports.begin(), file.imports.end());
      has_own_well_known |= file.package == "google.protobuf" && !file.name.starts_with(well_known);
    }
  }
  for (const auto& [name, file] : spare) {
    if (!has_own_well_known && name.starts_with(well_known)) wanted.push_back(name);
  }

  std::string complement;
  while (!wanted.empty()) {
    const auto found = spare.extract(wanted.back());
    wanted.pop_back();
    if (!found) continue;
    complement += found.mapped().as_set;
    wanted.insert(wanted.end(), found.mapped().imports.begin(), found.mapped().imports.end());
  }
  return complement;
}

/// Beside a user's schema it comes only when it is asked for, as its short names would make theirs
/// ambiguous.
bool wants_descriptors(std::span<const std::string> sets, const Options& options) {
  const auto has_its_own = [](const std::string& set) {
    return std::ranges::any_of(files_of(set), [](const SchemaFile& file) {
      return file.package == "google.protobuf" && file.name.ends_with("descriptor.proto");
    });
  };
  return options.schemas.empty() ||
         (options.type.ends_with("FileDescriptorSet") && std::ranges::none_of(sets, has_its_own));
}

std::string read_set(const std::string& path) {
  try {
    return Input(path, {}, [] {}).rest();
  } catch (const BadInput& fault) {
    throw Failure(fault.what());
  }
}

/// Why a run cannot go on without `--type`, or null.
const char* need_for_type(const Options& options) {
  if (!options.schemas.empty()) return "--schema";
  if (options.from != Format::binary) return "reading text or JSON";
  if (options.to == Format::json || options.to == Format::json_lines) return "writing JSON";
  if (options.to == Format::csv) return "writing CSV";
  if (options.drop_unknown) return "--drop-unknown";
  return options.canonical ? "--canonical" : nullptr;
}

}

SchemaPool load_schemas(const Options& options) {
  std::vector<std::string> sets;
  std::vector<std::string> protos;
  for (const std::string& path : options.schemas) {
    is_proto_file(path) ? protos.push_back(path) : sets.push_back(read_set(path));
  }
  if (!protos.empty()) sets.push_back(compile_protos(protos, Bytes(shipped_set), options));
  sets.push_back(sets.empty() ? std::string(Bytes(shipped_set)) : shipped_complement(sets));

  if (sets.back().empty()) sets.pop_back();
  if (wants_descriptors(sets, options)) sets.emplace_back(Bytes(descriptor_set));

  const std::vector<Bytes> views(sets.begin(), sets.end());
  auto pool = SchemaPool::load(std::span(views));
  if (!pool) throw Failure(absl::StrJoin(options.schemas, ", ") + ": " + pool.error().message());
  return *std::move(pool);
}

std::vector<std::string_view> type_names(const SchemaPool& pool) {
  std::vector<std::string_view> names;
  for (const MessageDescriptor& type : pool.messages()) names.push_back(type.name);
  std::ranges::sort(names);
  return names;
}

const MessageDescriptor& choose_type(const SchemaPool& pool, const Options& options) {
  if (options.type.empty()) {
    const char* const need = need_for_type(options);
    if (need == nullptr) return *pool.find_message("google.protobuf.Empty");
    throw Failure(std::string(need) + " needs --type (`wirespan types` lists them)");
  }
  const bool is_full = options.type.starts_with('.');
  const std::string name = options.type.substr(is_full ? 1 : 0);
  if (const MessageDescriptor* const type = pool.find_message(name)) return *type;

  const std::vector<std::string_view> names = type_names(pool);
  std::vector<std::string> matches;
  for (const std::string_view known : names) {
    if (!is_full && known.ends_with("." + name)) matches.emplace_back(known);
  }
  if (matches.size() == 1) return *pool.find_message(matches[0]);
  if (!matches.empty())
    throw Failure("the type " + name + " may be any of " + absl::StrJoin(matches, ", "));
  throw Failure(
      (options.schemas.empty() ? "without --schema there is no type " : "the schema has no type ") +
      name + suggest(name, names));
}

}

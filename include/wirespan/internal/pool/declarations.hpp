// The first step of loading: from descriptor sets to lists of all that their files declare.
#pragma once

#include <map>

#include "../../decode.hpp"
#include "../../operations.hpp"
#include "loading.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

struct SourceFile {
  proto::File source;
  std::int32_t edition = 0;
  proto::Features features{};
};

template <class Source>
struct Declared {
  Source source;
  std::string_view name;   ///< In full, and in the pool's arena.
  std::string_view scope;  ///< Likewise.
  std::uint32_t file;
};

/// It borrows from the sets.
class Declarations {
 public:
  explicit Declarations(Loading& loading) : in_(loading) {}

  bool read(std::span<const Bytes> sets) {
    for (std::size_t i = 0; i < sets.size(); ++i) {
      lookup_budget_ += std::uint64_t{sets[i].size()} * 64;
      if (!add_files(sets[i], sets.size() == 1
                                  ? "the input"
                                  : std::string("input ").append(std::to_string(i + 1))))
        return false;
    }
    const std::span<FileDescriptor> listed = in_.array<FileDescriptor>(files.size());
    for (file_ = 0; file_ < files.size(); ++file_) {
      if (!read_file(files[file_], listed[file_])) return false;
    }
    in_.place = {};
    in_.pool.files.items = listed;
    return in_.index_by_name(in_.pool.files.index, listed) && index_symbols();
  }

  /// Makes a declaration the scope of errors, and returns its file.
  template <class Source>
  const SourceFile& open(const Declared<Source>& declared) {
    in_.place = {files[declared.file].source.name, declared.name};
    return files[declared.file];
  }

  /// The message or enum that a reference in the current scope names. Null after a refusal.
  const Symbol* find_type(std::string_view reference) {
    const Symbol* const found =
        reference.starts_with('.') ? type_named(reference.substr(1)) : find_relative(reference);
    if (found != nullptr) return found;
    if (looked_up_ > lookup_budget_) {
      in_.refuse({"relative type names take too long to resolve: give them in full"});
    } else {
      in_.refuse({"no file declares the type ", in_quotes(reference)});
    }
    return nullptr;
  }

  /// The same for a message that is no map's entry.
  const Symbol* find_message(std::string_view reference) {
    const Symbol* const found = find_type(reference);
    if (found == nullptr || found->kind == Symbol::message) return found;
    return in_.refuse({found->name, " is not a message"}), nullptr;
  }

  std::vector<SourceFile> files;
  std::vector<Declared<proto::Message>> messages;
  std::vector<Declared<proto::Message>> map_entries;
  std::vector<Declared<proto::Enum>> enums;
  std::vector<Declared<proto::Field>> extensions;
  std::vector<Declared<proto::Service>> services;

 private:
  /// Sets that were made apart each hold the files that they share.
  bool add_files(Bytes bytes, const std::string& what) {
    in_.place = {};
    const auto set = decode<proto::FileSet>(bytes);
    if (!set) return in_.refuse({what, " is not a descriptor set: ", set.error().message()});
    if (set->file.empty()) return in_.refuse({what, " is not a descriptor set: it holds no file"});
    for (proto::File file : set->file) {
      const std::string_view name = file.name;
      if (name.empty() || name.size() > max_name_size)
        return in_.refuse(
            {what, " is not a descriptor set: a file has the name ", in_quotes(name)});
      file.source_code_info = {};
      const auto [known, is_new] = newest_.try_emplace(name, file);
      if (is_new) {
        files.push_back({file});
      } else if (!wirespan::equal(std::exchange(known->second, file), file, {})) {
        in_.place = {name};
        return in_.refuse({"two different files have this name"});
      }
    }
    return true;
  }

  bool read_file(SourceFile& file, FileDescriptor& listed) {
    const proto::File& source = file.source;
    in_.place = {source.name};
    for (const Bytes name : source.dependency) {
      if (!newest_.contains(name))
        return in_.refuse({"its import ", in_quotes(name),
                           " is missing (protoc adds imports with --include_imports)"});
    }
    const Maybe<std::int32_t> edition = proto::edition_of(source);
    if (!edition) {
      return source.syntax == "editions"
                 ? in_.refuse({"edition number ", std::to_string(source.edition),
                               " is not known; the newest is 1002, for 2026"})
                 : in_.refuse({"the syntax ", in_quotes(source.syntax), " is not known"});
    }
    if (!is_package(source.package))
      return in_.refuse({in_quotes(source.package), " cannot name a package"});
    file.edition = *edition;
    file.features = proto::Features::of(source, *edition);
    listed = {in_.keep(source.name), in_.keep(source.package)};
    in_.keep_options(&listed, source.options);
    return declare_all(source.service, listed.package, Symbol::service, services) &&
           read_scope(source, listed.package);
  }

  static bool is_package(std::string_view name) {
    if (name.size() > max_name_size || name.ends_with('.')) return false;
    for (std::size_t start = 0; start < name.size();) {
      const std::size_t end = (std::min)(name.find('.', start), name.size());
      if (!is_identifier(name.substr(start, end - start))) return false;
      start = end + 1;
    }
    return true;
  }

  /// `decode` has limited the depth.
  template <class Scope>
  bool read_scope(const Scope& scope, std::string_view name) {
    for (const proto::Message message : proto::messages_of(scope)) {
      const bool is_entry = message.options().map_entry;
      auto& list = is_entry ? map_entries : messages;
      if (!declare(message, name, is_entry ? Symbol::map_entry : Symbol::message, list) ||
          !read_scope(message, list.back().name)) {
        return false;
      }
    }
    return declare_all(scope.enum_type, name, Symbol::enumeration, enums) &&
           declare_all(scope.extension, name, Symbol::extension, extensions);
  }

  template <class Source>
  bool declare_all(Repeated<Source> sources, std::string_view scope, Symbol::Kind kind,
                   std::vector<Declared<Source>>& list) {
    for (const Source source : sources) {
      if (!declare(source, scope, kind, list)) return false;
    }
    return true;
  }

  template <class Source>
  bool declare(const Source& source, std::string_view scope, Symbol::Kind kind,
               std::vector<Declared<Source>>& list) {
    in_.place.scope = scope;
    if (!in_.enter(source.name)) return false;
    symbols_.push_back({in_.keep(source.name, scope), kind, file_, list.size()});
    list.push_back({source, symbols_.back().name, scope, file_});
    return true;
  }

  bool index_symbols() {
    NamedList<Symbol>& all = in_.pool.symbols;
    all.items = in_.pool.arena.array(symbols_);
    if (!in_.index_by_name(all.index, all.items)) return false;
    for (const Symbol& symbol : all.items) {
      const Symbol& first = *all.find(symbol.name);
      if (&first == &symbol) continue;
      in_.place = {files[symbol.file].source.name, symbol.name};
      return in_.refuse(
          {"this name is declared in ", shown(files[first.file].source.name), " already"});
    }
    return true;
  }

  [[nodiscard]] const Symbol* type_named(std::string_view name) const {
    const Symbol* const found = in_.pool.symbols.find(name);
    return found != nullptr && found->kind <= Symbol::enumeration ? found : nullptr;
  }

  /// protoc writes none of these. The innermost scope that has the name counts.
  const Symbol* find_relative(std::string_view reference) {
    for (std::string_view scope = in_.place.scope; looked_up_ <= lookup_budget_;) {
      if (scope.empty()) return type_named(reference);
      looked_up_ += scope.size() + reference.size();
      if (const Symbol* const found = type_named(std::string(scope).append(".").append(reference)))
        return found;
      const std::size_t dot = scope.rfind('.');
      scope = scope.substr(0, dot != std::string_view::npos ? dot : 0);
    }
    return nullptr;
  }

  Loading& in_;
  std::uint32_t file_ = 0;
  /// The last copy of each file, so that each copy is compared twice at most.
  std::map<std::string_view, proto::File> newest_;
  std::vector<Symbol> symbols_;
  std::uint64_t lookup_budget_ = 1 << 20;
  std::uint64_t looked_up_ = 0;
};

}

// Which file of a descriptor set declares what.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "../../decode.hpp"
#include "reflection_protocol.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Compares names, numbers, types and defaults. Two runs of protoc may write a file with other
/// comments and options, so those do not count.
struct SameDeclaration {
  bool operator()(const proto::File& a, const proto::File& b) const {
    return a.package == b.package && all(a.message_type, b.message_type) &&
           all(a.enum_type, b.enum_type) && all(a.extension, b.extension) &&
           all(a.service, b.service);
  }
  bool operator()(const proto::Message& a, const proto::Message& b) const {
    return a.name == b.name && all(a.field, b.field) && all(a.nested_type, b.nested_type) &&
           all(a.enum_type, b.enum_type) && all(a.extension, b.extension) &&
           all(a.oneof_decl, b.oneof_decl);
  }
  bool operator()(const proto::Field& a, const proto::Field& b) const {
    return a.name == b.name && a.number == b.number && a.label == b.label && a.type == b.type &&
           a.type_name == b.type_name && a.extendee == b.extendee &&
           a.default_value() == b.default_value() &&
           a.oneof_index.value_or(-1) == b.oneof_index.value_or(-1);
  }
  bool operator()(const proto::Oneof& a, const proto::Oneof& b) const { return a.name == b.name; }
  bool operator()(const proto::Enum& a, const proto::Enum& b) const {
    return a.name == b.name && all(a.value, b.value);
  }
  bool operator()(const proto::EnumValue& a, const proto::EnumValue& b) const {
    return a.name == b.name && a.number == b.number;
  }
  bool operator()(const proto::Service& a, const proto::Service& b) const {
    return a.name == b.name && all(a.method, b.method);
  }
  bool operator()(const proto::Method& a, const proto::Method& b) const {
    return a.name == b.name && a.input_type == b.input_type && a.output_type == b.output_type &&
           a.client_streaming == b.client_streaming && a.server_streaming == b.server_streaming;
  }

  template <class Part>
  static bool all(const Repeated<Part>& a, const Repeated<Part>& b) {
    return std::ranges::equal(a, b, SameDeclaration());
  }
};

/// It borrows the set.
class SymbolIndex {
 public:
  struct File {
    Bytes encoded;
    proto::File outline;
  };
  using Extensions = std::map<std::int32_t, const File*>;

  /// Returns what is wrong with the set, or "" if it is whole and declares each name once.
  [[nodiscard]] std::string load(Bytes descriptor_set) {
    const auto set = decode<reflection::Files>(descriptor_set);
    if (!set) return "this is no descriptor set: " + set.error().message();
    for (const Bytes encoded : set->file) {
      const auto read = decode<proto::File>(encoded);
      if (!read) return "a file of the descriptor set is damaged: " + read.error().message();
      add_copy({encoded, *read});
      if (!problem_.empty()) return problem_;
    }
    if (files_.empty()) return "the descriptor set holds no file";
    for (const auto& [name, each] : files_) {
      for (const Bytes needed : each.outline.dependency) {
        if (file(text(needed)) != nullptr) continue;
        return name + " imports " + text(needed) +
               ", which the set lacks: run protoc with --include_imports";
      }
    }
    return "";
  }

  [[nodiscard]] const File* file(const std::string& name) const { return find(files_, name); }

  [[nodiscard]] const File* file_of(const std::string& symbol) const {
    const File* const* found = find(symbols_, symbol);
    return found != nullptr ? *found : nullptr;
  }

  /// Null if the set has no such message.
  [[nodiscard]] const Extensions* extensions_of(const std::string& message) const {
    return find(messages_, message);
  }

  [[nodiscard]] const std::set<std::string>& services() const { return services_; }

  /// A file, and then all that it needs.
  [[nodiscard]] std::vector<Bytes> with_imports(const File& first) const {
    std::vector<const File*> found{&first};
    std::set<const File*> seen{&first};
    std::vector<Bytes> encoded;
    while (encoded.size() < found.size()) {
      const File& next = *found[encoded.size()];
      encoded.push_back(next.encoded);
      for (const Bytes name : next.outline.dependency) {
        const File* const needed = file(text(name));
        if (seen.insert(needed).second) found.push_back(needed);
      }
    }
    return encoded;
  }

 private:
  static std::string text(Bytes bytes) { return std::string(std::string_view(bytes)); }

  template <class Value>
  static const Value* find(const std::map<std::string, Value>& map, const std::string& key) {
    const auto found = map.find(key);
    return found != map.end() ? &found->second : nullptr;
  }

  std::string declare(const File& in, const std::string& scope, Bytes name) {
    std::string symbol = scope.empty() ? text(name) : scope + "." + text(name);
    const auto [place, is_new] = symbols_.try_emplace(symbol, &in);
    if (!is_new && problem_.empty()) {
      problem_ = symbol + " is declared in " + text(place->second->outline.name) +
                 " and again in " + text(in.outline.name);
    }
    return symbol;
  }

  template <class Scope>
  void add_scope(const File& in, const std::string& name, const Scope& scope,
                 Repeated<proto::Message> messages) {
    for (const proto::Message message : messages) {
      const std::string full_name = declare(in, name, message.name);
      messages_.try_emplace(full_name);
      for (const proto::Field field : message.field) declare(in, full_name, field.name);
      for (const proto::Oneof oneof : message.oneof_decl) declare(in, full_name, oneof.name);
      add_scope(in, full_name, message, message.nested_type);
    }
    for (const proto::Enum type : scope.enum_type) {
      declare(in, name, type.name);
      // Its values are its siblings.
      for (const proto::EnumValue value : type.value) declare(in, name, value.name);
    }
    for (const proto::Field extension : scope.extension) {
      declare(in, name, extension.name);
      const std::string extended = text(extension.extendee);
      messages_[extended.substr(extended.starts_with('.') ? 1 : 0)][extension.number] = &in;
    }
  }

  /// Sets that are joined repeat the files that they share, with or without comments and options.
  /// Copies that declare the same are one file, and the fullest of them is served.
  void add_copy(const File& copy) {
    const auto [place, is_new] = files_.try_emplace(text(copy.outline.name), copy);
    File& known = place->second;
    if (is_new) {
      add_file(known);
    } else if (!SameDeclaration()(known.outline, copy.outline)) {
      problem_ = "the set has two different files " + place->first;
    } else if (copy.encoded.size() > known.encoded.size()) {
      known = copy;
    }
  }

  void add_file(const File& in) {
    const std::string package = text(in.outline.package);
    add_scope(in, package, in.outline, in.outline.message_type);
    for (const proto::Service service : in.outline.service) {
      const std::string& name = *services_.insert(declare(in, package, service.name)).first;
      for (const proto::Method method : service.method) declare(in, name, method.name);
    }
  }

  std::map<std::string, File> files_;
  std::map<std::string, const File*> symbols_;
  std::map<std::string, Extensions> messages_;
  std::set<std::string> services_;
  std::string problem_;
};

}

// Finds what a path means in a schema. It takes every path that an error or a report gives.
#pragma once

#include "../../reflect/field_error.hpp"
#include "path_set.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A path can have several readings, as an Any may hold any listed type. Each private function
/// tries all readings from an offset on, adds the steps of those that reach the path's end, and
/// says whether there was one. A null type is that of an unknown field.
class PathResolver {
 public:
  PathResolver(PathSet& set, const MessageDescriptor& root, Extensions extensions, Types types)
      : set_(set), root_(root), extensions_(extensions), types_(types) {}

  /// Takes a path from the root, or the full name of a field or an extension, which names it at
  /// every level. It fails for a path that could select nothing in any message.
  Result<void, FieldError> add(std::string_view path, PathUse use) {
    path_ = path;
    use_ = use;
    tried_.clear();
    failure_ = {};
    if (anywhere(extension_named(path))) return {};
    if (message(&root_, 0, depth_ceiling)) {
      PathSet::add_once(set_.starts_, state_of(""));
      return {};
    }
    if (anywhere(field_named(path))) return {};
    return FieldError(failure_.code, failure_.cause, path);
  }

  /// Why the reading that came farthest has failed.
  struct Failure {
    std::size_t at = 0;
    ErrorCode code = ErrorCode::ok;
    std::string cause{};
    const MessageDescriptor* lacking = nullptr;  ///< The type that has no field `name`.
    std::string_view name{};
  };
  [[nodiscard]] const Failure& failure() const { return failure_; }

 private:
  using Step = PathSet::Step;
  using Which = PathSet::Which;
  using TypeList = std::vector<const MessageDescriptor*>;
  static constexpr std::string_view gap = "...";

  [[nodiscard]] std::string_view from(std::size_t at) const { return path_.substr(at); }
  [[nodiscard]] std::string_view name_at(std::size_t at) const {
    return from(at).substr(0, from(at).find_first_of(from(at).starts_with('(') ? "[" : ".["));
  }

  std::uint32_t state_of(std::string_view start) {
    const auto fresh = static_cast<std::uint32_t>(states_.size());
    const std::uint32_t state = states_.try_emplace(std::string(start), fresh).first->second;
    if (start.ends_with(gap)) set_.searches_.insert(state);
    return state;
  }
  std::uint32_t state_at(std::size_t at) { return state_of(path_.substr(0, at)); }

  /// Always false.
  bool fail(std::size_t at, std::string cause, ErrorCode code = ErrorCode::wrong_type) {
    if (failure_.code == ErrorCode::ok || at > failure_.at) failure_ = {at, code, std::move(cause)};
    return false;
  }

  /// Always false. It replaces a like failure of any one of the types that were tried.
  bool lacks(std::size_t at, std::string_view subject, const MessageDescriptor* type = nullptr) {
    const std::string cause = joined(subject, " field \"", name_at(at), "\"");
    if (at >= failure_.at) failure_ = {at, ErrorCode::no_such_field, cause, type, name_at(at)};
    return false;
  }

  bool message(const MessageDescriptor* type, std::size_t at, int depth) {
    if (depth <= 0) return fail(path_.size(), describe(ErrorCode::too_deep), ErrorCode::too_deep);
    const auto [known, fresh] = tried_.try_emplace({type, at}, false);
    if (!fresh) return known->second;
    bool found = fields(type, at, depth);
    if (type != nullptr && is_any(*type)) {
      for (const MessageDescriptor* content : listed_types()) found |= fields(content, at, depth);
      if (!found) lacks(at, "no known type that an Any may hold has a");
    } else if (!found && (type == nullptr || type->fields.empty())) {
      lacks(at, "only numbers name the fields there, so there is no");
    } else if (!found) {
      lacks(at, joined(type->name, " has no"), type);
    }
    known->second = found;
    return found;
  }

  /// After "...", which stands for any steps or none.
  bool search(const MessageDescriptor* type, std::size_t at, int depth) {
    if (type == nullptr) return message(type, at, depth);
    const TypeList& below = reachable_from(*type);
    bool found = false;
    for (const MessageDescriptor* inner : below) found |= message(inner, at, depth);
    if (found) return true;
    // An error's path may go on with the `value` of a map whose name lies in the gap.
    for (const MessageDescriptor* inner : below) {
      for (const FieldDescriptor& map : inner->fields) {
        if (map.shape == Shape::map) found |= entry({state_at(at), map}, at, depth);
      }
    }
    return found || lacks(at, joined("nothing in ", type->name, " has a"));
  }

  bool fields(const MessageDescriptor* type, std::size_t at, int depth) {
    const std::string_view name = name_at(at);
    if (std::uint32_t number = 0; read_whole_number(name, number))
      return numbered(type, number, at, depth);
    if (type == nullptr) return false;
    bool found = false;
    for (const FieldDescriptor& field : type->fields) {
      if (const std::size_t size = spelled_size(name, field.name))
        found |= subscript({state_at(at), field}, at + size, depth);
    }
    // An error gives an extension's name without parentheses.
    const std::size_t mark = name.starts_with('(') ? 1 : 0;
    for (const FieldDescriptor* extension : extensions_of(*type)) {
      const std::size_t size = spelled_size(from(at + mark), extension->name);
      if (size != 0 && (mark == 0 || from(at + mark + size).starts_with(')')))
        found |= subscript({state_at(at), *extension}, at + size + 2 * mark, depth);
    }
    return found;
  }

  /// A number names the field that has it, and also what is unknown under that number.
  bool numbered(const MessageDescriptor* type, std::uint32_t number, std::size_t at, int depth) {
    const std::size_t end = at + name_at(at).size();
    if (number == 0 || number > max_field_number) return fail(end, "no field has this number");
    const FieldDescriptor* field = nullptr;
    if (type != nullptr && !is_any(*type)) {
      const ExtensionDescriptor* const extension = find_extension(extensions_, *type, number);
      field = extension != nullptr ? &extension->field() : type->find(number);
    }
    const bool declared = field != nullptr && subscript({state_at(at), *field}, end, depth);
    return subscript({state_at(at), PathField(number)}, end, depth) || declared;
  }

  /// After a field's name.
  bool subscript(Step step, std::size_t at, int depth) {
    const FieldDescriptor* const field = step.field.known;
    const bool is_map = field != nullptr && field->shape == Shape::map;
    if (!from(at).starts_with('[')) return is_map ? mapped(step, at, depth) : rest(step, at, depth);
    const std::optional<Subscript> inside = read_subscript(from(at));
    if (!inside) return fail(at, "a [ lacks its ], or holds a key with bad quotes or escapes");
    if (field != nullptr && field->shape < Shape::repeated)
      return fail(at, joined("\"", field->name, "\" is no list or map, so it takes no [ ]"));
    const std::size_t end = at + inside->size;
    Step by_index = step;
    by_index.which = Which::index;
    const bool is_index = !inside->quoted && read_whole_number(inside->text, by_index.bits) &&
                          by_index.bits <= max_message_size;
    if (!is_map) {
      return is_index ? rest(by_index, end, depth)
                      : fail(at, "a list takes an index, which counts from 0");
    }
    // An error holds no data, so it gives an entry by its place, and then says `key` or `value`.
    const FieldType key_type = field->message()->fields[0].type;
    const std::optional<Datum> key = read_key(key_type, *inside);
    if (key) {
      step.which = inside->cut ? Which::cut_key : Which::key;
      step.bits = key->bits;
      step.text = *set_.keys_.emplace(key->text).first;
    }
    if (!is_index) {
      return key ? mapped(step, end, depth)
                 : fail(at, joined("\"", field->name, "\" can have no such key"));
    }
    if (!key || from(end).starts_with(gap)) return mapped(by_index, end, depth);
    const auto as_key = [&] { return rest(step, end, depth); };
    const auto as_place = [&] {
      return from(end).starts_with('.') && entry(by_index, end + 1, depth);
    };
    return is_scalar(key_type) ? as_key() || as_place() : as_place() || as_key();
  }

  /// After a map or its subscript, where the step `value` may be left out.
  bool mapped(const Step& step, std::size_t at, int depth) {
    return rest(step, at, depth) || (from(at).starts_with('.') && entry(step, at + 1, depth));
  }

  /// At `value`, or at a last `key`, which stands for its whole entry.
  bool entry(const Step& step, std::size_t at, int depth) {
    const std::string_view name = name_at(at);
    const bool one_entry = step.which != Which::all || path_.substr(0, at).ends_with(gap);
    return (name == "value" || (from(at) == "key" && one_entry)) &&
           rest(step, at + name.size(), depth);
  }

  /// After a whole step.
  bool rest(const Step& step, std::size_t at, int depth) {
    if (at == path_.size()) return finish(step);
    if (path_[at] != '.') return fail(at, joined("expected . before \"", from(at), "\""));
    const FieldDescriptor* const field = step.field.known;
    const MessageDescriptor* const type =
        field != nullptr ? value_field(*field).message() : nullptr;
    if (field != nullptr && type == nullptr)
      return fail(at, joined("\"", field->name, "\" is not a message"));
    const bool searches = from(at).starts_with(gap);
    const std::size_t next = at + (searches ? gap.size() : 1);
    if (!(searches ? search(type, next, depth - 1) : message(type, next, depth - 1))) return false;
    PathSet::add_once(set_.steps_[step].states, state_at(next));
    return true;
  }

  bool finish(const Step& step) {
    const FieldDescriptor* const field = step.field.known;
    const bool is_list =
        field != nullptr && field->shape >= Shape::repeated && step.which == Which::all;
    if (use_ == PathUse::unordered && !is_list)
      return fail(path_.size(), "only a list can be unordered");
    set_.steps_[step].uses |= static_cast<std::uint8_t>(use_);
    return true;
  }

  bool anywhere(const FieldDescriptor* field) {
    if (field == nullptr || !finish({state_of(gap), *field})) return false;
    PathSet::add_once(set_.starts_, state_of(gap));
    return true;
  }

  const FieldDescriptor* field_named(std::string_view full_name) {
    for (const MessageDescriptor* type : reachable_from(root_)) {
      if (is_member_of(type->name, full_name))
        return type->find(full_name.substr(type->name.size() + 1));
    }
    return nullptr;
  }

  const FieldDescriptor* extension_named(std::string_view full_name) {
    for (const ExtensionDescriptor& extension : extensions_) {
      const auto is_extended = [&](const auto* type) { return extension.extends(*type); };
      if (extension.field().name == full_name && root_.find(full_name) == nullptr &&
          std::ranges::any_of(reachable_from(root_), is_extended)) {
        return &extension.field();
      }
    }
    return nullptr;
  }

  const std::vector<const FieldDescriptor*>& extensions_of(const MessageDescriptor& type) {
    if (by_extendee_.empty()) {
      for (const ExtensionDescriptor& extension : extensions_)
        by_extendee_[extension.extendee().name].push_back(&extension.field());
    }
    return by_extendee_[type.name];
  }

  [[nodiscard]] TypeList listed_types() const {
    TypeList all;
    for (const MessageDescriptor* const type : types_) all.push_back(type);
    if (types_.loaded == nullptr) return all;
    for (const MessageDescriptor& type : types_.loaded->items) all.push_back(&type);
    return all;
  }

  /// The types that a walk can meet in a message of this one, itself included.
  const TypeList& reachable_from(const MessageDescriptor& start) {
    TypeList& all = reachable_[&start];
    if (!all.empty()) return all;
    std::set<const MessageDescriptor*> met{nullptr};
    for (TypeList pending{&start}; !pending.empty();) {
      const MessageDescriptor* const type = pending.back();
      pending.pop_back();
      if (!met.insert(type).second) continue;
      all.push_back(type);
      for (const FieldDescriptor& field : type->fields)
        pending.push_back(value_field(field).message());
      for (const FieldDescriptor* field : extensions_of(*type)) pending.push_back(field->message());
      if (is_any(*type)) std::ranges::copy(listed_types(), std::back_inserter(pending));
    }
    return all;
  }

  PathSet& set_;
  const MessageDescriptor& root_;
  Extensions extensions_;
  Types types_;
  std::map<std::string, std::uint32_t> states_;  ///< By the start of a path that each stands for.
  std::map<std::string_view, std::vector<const FieldDescriptor*>> by_extendee_;
  std::map<const MessageDescriptor*, TypeList> reachable_;

  std::string_view path_;
  PathUse use_ = PathUse::chosen;
  std::map<std::pair<const MessageDescriptor*, std::size_t>, bool> tried_;
  Failure failure_;
};

}

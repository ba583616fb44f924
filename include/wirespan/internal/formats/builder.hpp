// What parsing the text format and JSON have in common: the rules of a message, whatever its
// syntax.
#pragma once

#include <map>

#include "../../owned.hpp"
#include "../reflect/mutate.hpp"
#include "../write/general.hpp"
#include "parse_error.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A message whose fields are being read.
struct Draft {
  MutableInstance message;
  int depth;  ///< The levels that may still be opened.
  std::size_t first_extension;
};

/// A field or an extension that is about to get a value, and the instance that will hold it.
struct Target {
  const FieldDescriptor* field = nullptr;
  MutableInstance owner{};
  int depth = 0;          ///< Of the owner.
  bool* given = nullptr;  ///< For an extension: a flag for the parser, false at first.
};

/// Fills messages in an arena. Places are offsets in the source, and errors go there too.
class Builder {
 public:
  Builder(Source& source, Arena& target, const ParseOptions& settings)
      : arena(target),
        options(settings),
        types(settings.types),
        source_(source),
        known_extensions_(settings.extensions) {}

  [[nodiscard]] Draft begin(MutableInstance message, int depth) const {
    return {message, depth, extensions_.size()};
  }

  /// Judges required fields, and stores the extensions that were read.
  WIRESPAN_INLINE bool finish(const Draft& draft, std::size_t place) {
    return (draft.message.type->layout.required == 0 ||
            validate_own_fields(draft.message, place)) &&
           (draft.first_extension == extensions_.size() || store_extensions(draft, place));
  }

  [[nodiscard]] bool merges() const { return options.merge || options.lenient; }

  /// For the root and what an Any holds. Where parts may merge, only now is a field missing.
  WIRESPAN_NOINLINE bool finish_whole(Instance message, std::size_t place) {
    if (!merges()) return true;
    const Result<void> complete =
        validate_required(message, source_.text.size(),
                          {.partial = options.partial, .extensions = options.extensions});
    return complete || source_.fail(place, complete.error());
  }

  bool validate_depth(int depth, std::size_t place) {
    return depth >= 0 || source_.fail(place, ErrorCode::too_deep);
  }

  /// A listed extension by the name between its brackets. Its value waits in a holder.
  WIRESPAN_NOINLINE Target find_extension(const Draft& draft, std::string_view name) {
    const MessageDescriptor& type = *draft.message.type;
    const auto names_of = [](const ExtensionDescriptor& known) {
      return std::array{known.field().name, bracketed_name(known.extendee(), known.field())};
    };
    const ExtensionDescriptor* const known = known_extensions_.find(
        name, names_of, [&](const ExtensionDescriptor& named) { return named.extends(type); });
    if (known == nullptr) return {};
    Held& held = extensions_[{draft.first_extension, known->field().number}];
    if (held.holder.type == nullptr) held.holder = make_instance(known->holder(), arena);
    if (held.holder.type != &known->holder()) return {};  // Another listed one has its number.
    return {&known->field(), held.holder, draft.depth - (type.message_set ? 1 : 0), &held.given};
  }

  WIRESPAN_COLD bool no_such_field(const Draft& draft, std::string_view name, std::size_t place) {
    return source_.fail(place, {draft.message.type->name, " has no field ", source_.excerpt(name)},
                        ErrorCode::no_such_field);
  }

  WIRESPAN_COLD bool no_such_extension(const Draft& draft, std::string_view name,
                                       std::size_t place) {
    return source_.fail(
        place,
        {draft.message.type->name, " has no extension ", source_.excerpt(name), " in .extensions"},
        ErrorCode::no_such_field);
  }

  WIRESPAN_COLD bool no_such_type(std::string_view url, std::size_t place) {
    return source_.fail(place, {"the type ", source_.excerpt(url), " is not in .types"});
  }

  WIRESPAN_COLD bool no_such_value(const FieldDescriptor& field, std::string_view name,
                                   std::size_t place) {
    return source_.fail(place, {field.enumeration->name, " has no value ", source_.excerpt(name)});
  }

  WIRESPAN_COLD bool given_twice(const FieldDescriptor& field, std::size_t place) {
    return source_.fail(place, {"the field \"", field.name, "\" is given twice"});
  }

  /// Refuses a second member of a oneof.
  bool validate_oneof(const Target& target, std::size_t place) {
    const FieldDescriptor& field = *target.field;
    if (field.shape != Shape::oneof || options.merge) return true;
    const FieldDescriptor* const other =
        target.owner.type->find(active_number(target.owner.member(field)));
    return other == nullptr ||
           source_.fail(place, {"the oneof \"", field.oneof, "\" is given both \"", other->name,
                                "\" and \"", field.name, "\""});
  }

  /// The sub-message that comes next: a new element, or the field's own, which is made if absent.
  MutableInstance open_child(const Target& target) {
    const FieldDescriptor& field = *target.field;
    if (field.shape == Shape::repeated) {
      return {field.message(), push_element(target.owner, field, {}, arena)};
    }
    if (!target.owner.has(field)) return edit_child(target.owner, field, arena);
    return {field.message(), const_cast<Byte*>(target.owner.get(field).message.begin())};
  }

  /// Sets or appends anything but a message.
  void add(const Target& target, const Datum& value) {
    if (target.field->shape == Shape::repeated) {
      push_element(target.owner, *target.field, value, arena);
    } else {
      target.owner.set(*target.field, value);
    }
  }

  /// Makes `any` hold a message that was read.
  WIRESPAN_NOINLINE bool pack(MutableInstance any, std::string_view url, Instance content,
                              std::size_t place) {
    std::string bytes;
    if (!finish_whole(content, place) || !append_encoding(bytes, content, place)) return false;
    any.set(any.type->fields[0], {.text = arena.copy(url)});
    any.set(any.type->fields[1], {.text = arena.copy(bytes)});
    return true;
  }

  Arena& arena;
  const ParseOptions& options;
  TypeLookup types;

 private:
  struct Held {
    MutableInstance holder{};
    bool given = false;
  };
  WIRESPAN_NOINLINE bool validate_own_fields(Instance message, std::size_t place) {
    if (options.partial || merges()) return true;
    ErrorDetails details;
    return !note_missing(message, details) ||
           source_.fail(place, Error(ErrorCode::missing_required, details));
  }

  bool append_encoding(std::string& bytes, Instance message, std::size_t place) {
    Output out;
    const auto size =
        encode_generally<false>(message, {.partial = true, .max_depth = depth_ceiling}, {},
                                [&](std::size_t needed) -> Result<Output*> {
                                  bytes.resize(bytes.size() + needed);
                                  out = Output(writable(bytes).last(needed));
                                  return &out;
                                });
    return size || source_.fail(place, size.error());
  }

  bool append_item(std::string& bytes, Instance holder, std::size_t place) {
    const FieldDescriptor& field = holder.type->fields[0];
    if (!holder.has(field)) return true;
    std::string content;
    const Instance child{field.message(), holder.get(field).message.begin()};
    if (!append_encoding(content, child, place)) return false;
    Arena scratch;
    const Maybe<View> item = write_to_arena(scratch, [&](Output& out) {
      open_message_set_item(out, field.number, content.size());
      out.payload(range_of(content));
      out.close(message_set_item_tag);
    });
    if (item) bytes += as_text(item->begin(), item->end());
    return item || source_.fail(place, ErrorCode::too_large);
  }

  WIRESPAN_NOINLINE bool store_extensions(const Draft& draft, std::size_t place) {
    const auto first = extensions_.lower_bound({draft.first_extension, 0});
    std::string bytes;
    for (auto at = first; at != extensions_.end(); ++at) {
      const MutableInstance holder = at->second.holder;
      if (!(draft.message.type->message_set ? append_item(bytes, holder, place)
                                            : append_encoding(bytes, holder, place))) {
        return false;
      }
    }
    extensions_.erase(first, extensions_.end());
    return bytes.empty() || append_unknown(draft.message, bytes, place);
  }

  /// Unknown fields are kept in an array that doubles, as merging can come back to them many times.
  bool append_unknown(MutableInstance message, std::string_view bytes, std::size_t place) {
    const View old = message.unknown_fields();
    const std::size_t size = old.size + bytes.size();
    if (size > max_message_size) return source_.fail(place, ErrorCode::too_large);
    View growable = old;
    if (old.size == 0 || size > header_of(old).capacity) {
      growable = make_growable(arena, size + old.size, 1);
      if (old.size != 0) std::memcpy(const_cast<void*>(growable.data), old.data, old.size);
    }
    std::memcpy(const_cast<Byte*>(growable.begin()) + old.size, bytes.data(), bytes.size());
    message.set_unknown_fields(
        view_of_encoding(as_text(growable.begin(), growable.begin() + size)));
    return true;
  }

  Source& source_;
  NameLookup<ExtensionDescriptor> known_extensions_;
  /// The holders of every open draft, by its `first_extension` and their number.
  std::map<std::pair<std::size_t, std::uint32_t>, Held> extensions_;
};

/// The index of the element that is being added, for an error's path.
inline std::uint32_t next_index(const Target& target) {
  const FieldDescriptor& field = *target.field;
  return field.shape < Shape::repeated ? PathStep::no_index : target.owner.view(field).size;
}

constexpr std::string_view describe_integer(FieldType type) {
  if (value_size(type) == 8) {
    return is_signed(type) ? "a 64-bit integer" : "an unsigned 64-bit integer";
  }
  return is_signed(type) ? "a 32-bit integer" : "an unsigned 32-bit integer";
}

/// Runs a parser that is written once for all messages.
template <class Parser>
Result<void, ParseError> parse_into(MutableInstance root, std::string_view text, Arena& arena,
                                    const ParseOptions& options) {
  Source source(text);
  Builder builder(source, arena, options);
  if (source.validate_whole() &&
      Parser(source, builder).root(root, clamp_depth(options.max_depth)) &&
      builder.finish_whole(root, text.size())) {
    return {};
  }
  return source.error();
}

template <class Parser, Message M>
Result<M, ParseError> parse(std::string_view text, Arena& arena, const ParseOptions& options) {
  M message = default_instance<M>;
  const auto parsed = parse_into<Parser>(mutable_instance_of(message), text, arena, options);
  if (!parsed) return parsed.error();
  return message;
}

template <class Parser, Message M>
Result<Owned<M>, ParseError> parse(std::string_view text, const ParseOptions& options) {
  Arena arena;
  const auto parsed = parse<Parser, M>(text, arena, options);
  if (!parsed) return parsed.error();
  return Adoption::of(*parsed, OwnedParts{std::move(arena), {}});
}

template <class Parser, std::same_as<MessageRef> Ref>
Result<Ref, ParseError> parse(const MessageDescriptor& type, std::string_view text, Arena& arena,
                              const ParseOptions& options) {
  const MutableInstance message = make_instance(type, arena);
  const auto parsed = parse_into<Parser>(message, text, arena, options);
  if (!parsed) return parsed.error();
  return Access::make<Ref>(message);
}

template <class Parser, OwningMessage T>
Result<T, ParseError> parse(std::string_view text, const ParseOptions& options) {
  Arena arena;
  const auto parsed = parse<Parser, LazyOf<T>>(text, arena, options);
  if (!parsed) return parsed.error();
  return *Form<T>::keep(*parsed);  // The parser has kept to the limits.
}

}

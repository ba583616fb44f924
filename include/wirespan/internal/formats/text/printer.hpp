// The printer of the text format, written once for all messages.
#pragma once

#include "../../../decode.hpp"
#include "../names.hpp"
#include "lines.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct TextOptions;

namespace detail {

/// A template only because text.hpp, which comes after it, defines the options.
template <class Options = TextOptions>
class TextPrinter {
 public:
  explicit TextPrinter(const Options& options)
      : options_(options),
        lines_(options.one_line, options.prefer_text, options.keep_utf8),
        types_(options.types) {}

  std::string print(Instance root) {
    lines_.out.reserve_for(root, 4);
    contents(*root.type, {root.object});
    return lines_.take();
  }

  /// In parts, so that the whole text is never in memory. Requires that it is not on one line.
  void print(Instance root, TextBuffer::Drain& drain) {
    lines_.out.drain = &drain;
    contents(*root.type, {root.object});
    drain.take(lines_.take());
  }

  /// One value, as it follows the name of its field.
  std::string print(const FieldDescriptor& field, const Datum& datum) {
    if (field.type != FieldType::message) return scalar(field, datum), lines_.out.take();
    lines_.out.write("{ ");
    contents(*field.message(), datum.message);
    lines_.out.write('}');
    return lines_.out.take();
  }

 private:
  /// A message that is being printed and lies in memory as a struct, where it could hold itself.
  struct Ancestor {
    const void* object;
    const MessageDescriptor* type;
    const Ancestor* outer;
  };

  [[nodiscard]] int depth_left() const { return depth_ceiling - static_cast<int>(lines_.level()); }

  [[nodiscard]] bool is_ancestor(const MessageDescriptor& type, const void* object) const {
    for (const Ancestor* ancestor = innermost_; ancestor != nullptr; ancestor = ancestor->outer) {
      if (ancestor->object == object && ancestor->type == &type) return true;
    }
    return false;
  }

  void contents(const MessageDescriptor& type, View view) {
    if (view.data == nullptr) return;
    if (depth_left() < 0 || (!view.is_wire() && is_ancestor(type, view.data))) {
      lines_.begin("...");
      return lines_.end();
    }
    const Ancestor self{view.data, &type, innermost_};
    if (!view.is_wire()) innermost_ = &self;
    with_instance(type, view, scratch_, [this](Instance message) { return fields(message), true; });
    innermost_ = self.outer;
  }

  void fields(Instance message) {
    const bool has_unknown = message.unknown_fields().is_wire();
    const bool may_expand = !options_.types.empty() && !(has_unknown && options_.unknown_fields);
    if (may_expand && is_any(*message.type) && expanded(message)) return;
    if (options_.redact && is_any(*message.type)) return redacted_any(message);
    if (has_unknown) return fields_and_unknown(message);
    for (const FieldDescriptor& field : message.type->fields) {
      if (field.shape < Shape::repeated ? message.has(field) : message.view(field).size != 0) {
        values(message, field, text_name(*message.type, field));
      }
    }
  }

  WIRESPAN_NOINLINE void fields_and_unknown(Instance message) {
    FieldList list(message, options_.extensions, scratch_, depth_left());
    for (ListedField listed{}; list.next(listed);) {
      const FieldDescriptor& field = *listed.field;
      if (listed.is_extension) {
        extension(listed, bracketed_name(*message.type, field));
      } else {
        values(message, field, text_name(*message.type, field));
      }
    }
    if (!options_.unknown_fields) return;
    list.for_each_unknown(scratch_, [this](const RawField& field) {
      options_.redact ? lines_.redacted(std::to_string(field.number)) : lines_.unknown_field(field);
    });
  }

  WIRESPAN_NOINLINE void redacted_any(Instance any) {
    const std::span<const FieldDescriptor> parts = any.type->fields;
    if (any.has(parts[0])) values(any, parts[0], parts[0].name);
    if (any.has(parts[1])) lines_.redacted(parts[1].name);
  }

  WIRESPAN_NOINLINE void extension(const ListedField& listed, std::string_view name) {
    values(listed.owner, *listed.field, std::string("[").append(name).append("]"));
  }

  /// False if the Any must be printed as its two fields.
  WIRESPAN_NOINLINE bool expanded(Instance any) {
    const std::string_view url = any.get(any.type->fields[0]).text;
    const std::string_view bytes = any.get(any.type->fields[1]).text;
    const MessageDescriptor* const type = open_any(url, bytes);
    if (type == nullptr) return false;
    contents(*type, view_of_encoding(bytes));
    lines_.close();
    return true;
  }

  /// An Any is expanded only within the depth that a parser accepts, as no check has limited
  /// theirs.
  WIRESPAN_NOINLINE const MessageDescriptor* open_any(std::string_view url,
                                                      std::string_view bytes) {
    const MessageDescriptor* const type = find_type(types_, url);
    const int depth = default_max_depth - static_cast<int>(lines_.level()) - 1;
    if (type == nullptr || depth < 0 || !is_plain_url(url) ||
        !validate_as(*type, bytes, {.partial = true, .max_depth = depth}))
      return nullptr;
    lines_.open(std::string("[").append(url).append("]"));
    return type;
  }

  /// The URL is data, and stands between the brackets without escapes.
  static bool is_plain_url(std::string_view url) {
    for (std::string_view rest = url; !rest.empty(); rest.remove_prefix(1)) {
      if (!is_url_character(rest.front()) || starts_with_broken_escape(rest)) return false;
    }
    return !url.starts_with('/');
  }

  /// Requires that a singular field is set.
  WIRESPAN_INLINE void values(Instance message, const FieldDescriptor& field,
                              std::string_view name) {
    if (WIRESPAN_UNLIKELY(options_.redact && field.has(Rule::debug_redact)))
      return lines_.redacted(name);
    if (field.shape < Shape::repeated) {
      return value(field, name, load_value(field.type, message.member(field)));
    }
    elements(message, field, name);
  }

  WIRESPAN_NOINLINE void elements(Instance message, const FieldDescriptor& field,
                                  std::string_view name) {
    if (field.shape == Shape::map) return entries(field, message.view(field));
    ElementCursor cursor(field, message.view(field));
    if (options_.short_lists && is_scalar(field.type)) return short_list(field, name, cursor);
    for (Datum element; cursor.next(element);) value(field, name, element);
  }

  WIRESPAN_NOINLINE void short_list(const FieldDescriptor& field, std::string_view name,
                                    ElementCursor& cursor) {
    Datum element;
    if (!cursor.next(element)) return;
    lines_.begin(name, ": [");
    for (bool more = true; more;) {
      scalar(field, element);
      more = cursor.next(element);
      lines_.out.write(more ? ", " : "]");
    }
    lines_.end();
  }

  WIRESPAN_NOINLINE void entries(const FieldDescriptor& map, View view) {
    const std::span<const FieldDescriptor> parts = map.message()->fields;
    const Scratch::Scope scope(scratch_);
    const SortedEntries sorted(map, view, scratch_);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const EntryData entry = sorted[i];
      lines_.open(map.name);
      value(parts[0], "key", entry.key);
      value(parts[1], "value", entry.value);
      lines_.close();
    }
  }

  void value(const FieldDescriptor& field, std::string_view name, const Datum& datum) {
    if (field.type == FieldType::message) {
      lines_.open(name);
      contents(*field.message(), datum.message);
      return lines_.close();
    }
    lines_.begin(name, ": ");
    scalar(field, datum);
    lines_.end();
  }

  WIRESPAN_INLINE void scalar(const FieldDescriptor& field, const Datum& datum) {
    TextBuffer& out = lines_.out;
    if (!is_scalar(field.type)) {
      const bool plain = !options_.keep_utf8 && options_.max_string_size == 0;
      return plain ? write_quoted<TextEscapes>(out, datum.text) : styled(field, datum.text);
    }
    if (is_real(field.type)) return write_real(out, {field.type, datum.bits});
    if (field.type == FieldType::enumeration) {
      const EnumValue* const known = field.enumeration->find(static_cast<std::int32_t>(datum.bits));
      if (known != nullptr) return out.write(known->name);
    }
    write_integer(out, field.type, datum.bits);
  }

  WIRESPAN_NOINLINE void styled(const FieldDescriptor& field, std::string_view text) {
    const bool as_utf8 = options_.keep_utf8 && field.type == FieldType::string &&
                         is_utf8(first_byte(text), text.size());
    std::string cut;
    if (std::size_t size = options_.max_string_size; size != 0 && size < text.size()) {
      while (as_utf8 && size != 0 && is_continuation(text[size])) --size;
      text = cut.assign(text, 0, size).append("...<truncated>...");
    }
    as_utf8 ? write_quoted<Utf8Escapes>(lines_.out, text)
            : write_quoted<TextEscapes>(lines_.out, text);
  }

  Options options_;
  TextLines lines_;
  TypeLookup types_;
  Scratch scratch_;
  const Ancestor* innermost_ = nullptr;
};

}
}

#include "translator.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include "failure.hpp"

namespace wirespan::cli {
namespace {

/// The library names its own options where the command has a schema.
std::string reworded(const std::string& message) {
  return absl::StrReplaceAll(message, {{"\" is not in .types", "\" is not in the schema"},
                                       {"\" in .extensions", "\" in the schema"}});
}

/// The error's message, with its place counted in the whole file.
std::string message_from(const ParseError& error, TextPlace start) {
  const auto place = [](std::uint64_t line, std::uint64_t column) {
    return " at line " + std::to_string(line) + ", column " + std::to_string(column);
  };
  std::string text = reworded(error.message());
  const std::string local = place(error.line(), error.column());
  const std::uint64_t column = error.column() + (error.line() == 1 ? start.column - 1 : 0);
  return text.replace(text.rfind(local), local.size(),
                      place(start.line + error.line() - 1, column));
}

std::string require_json(Result<std::string, PrintError> text) {
  if (!text) throw BadInput("no form in JSON: " + reworded(text.error().message()));
  return *std::move(text);
}

}

Translator::Translator(const SchemaPool& pool, const MessageDescriptor& type,
                       const Options& options)
    : pool_(&pool),
      type_(&type),
      options_(&options),
      hex_names_(std::make_shared<const std::string>(absl::StrJoin(options.hex_fields, ","))) {
  const auto resolved = resolve_hex_fields(type, *hex_names_, pool, pool);
  if (!resolved) throw Failure("--hex: " + resolved.error().message());
  hex_fields_ = *resolved;
}

Extensions Translator::extensions() const { return *pool_; }
Types Translator::types() const { return *pool_; }

bool Translator::is_json_object() const {
  const detail::WellKnown kind = detail::well_known(*type_);
  return kind == detail::WellKnown::none || kind == detail::WellKnown::any ||
         type_->name == "google.protobuf.Struct";
}

std::string Translator::parse(std::string_view text, TextPlace start) {
  const ParseOptions options{.ignore_unknown_fields = options_->ignore_unknown,
                             .partial = options_->partial || options_->command == Command::print,
                             .max_depth = options_->max_depth,
                             .extensions = *pool_,
                             .types = *pool_,
                             .hex_fields = hex_fields_,
                             .lenient = options_->lenient};
  arena_.reset();
  const auto message = options_->from == Format::text ? from_text(*type_, text, arena_, options)
                                                      : from_json(*type_, text, arena_, options);
  if (!message) throw BadInput(message_from(message.error(), start));
  return encode(*message, false);
}

Result<void> Translator::validate(Bytes bytes, bool partial) const {
  return wirespan::validate(
      *type_, bytes, {.partial = partial, .max_depth = options_->max_depth, .extensions = *pool_});
}

Result<MessageRef> Translator::decode(Bytes bytes, bool partial) {
  arena_.reset();
  return wirespan::decode(
      *type_, bytes, arena_,
      {.partial = partial, .max_depth = options_->max_depth, .extensions = *pool_});
}

std::optional<Unknown> Translator::first_unknown(const MessageDescriptor& type, Bytes bytes) const {
  const bool writes_text = options_->command == Command::convert && options_->to == Format::text;
  // The printer of text opens Anys down to the default depth, whatever the limit is.
  const int depth = std::max(options_->max_depth, default_max_depth);
  return find_unknown(type, bytes, *pool_, !writes_text || options_->expand_any, depth);
}

std::string Translator::encode(MessageView message, bool canonical) const {
  auto bytes = encode_to<std::string>(message, {.canonical = canonical,
                                                .partial = true,
                                                .max_depth = options_->max_depth,
                                                .extensions = *pool_});
  if (!bytes) throw BadInput(bytes.error().message());
  return *std::move(bytes);
}

std::string Translator::canonical(MessageView message) const { return encode(message, true); }

void Translator::write_text(MessageView message,
                            const std::function<void(std::string_view)>& write) const {
  struct Drain final : detail::TextBuffer::Drain {
    void take(std::string_view text) override { write(text); }
    std::function<void(std::string_view)> write;
  } drain;
  drain.write = write;
  TextOptions options{.unknown_fields = !options_->drop_unknown,
                      .extensions = *pool_,
                      .redact = options_->redact,
                      .keep_utf8 = options_->keep_utf8,
                      .short_lists = options_->short_lists,
                      .max_string_size = options_->max_string_size,
                      .prefer_text = options_->prefer_text};
  if (options_->expand_any) options.types = *pool_;
  detail::TextPrinter(options).print(detail::Form<MessageView>(message).lazy, drain);
}

JsonOptions Translator::json_options(int indent) const {
  return {.indent = static_cast<std::uint8_t>(indent),
          .schema_names = options_->schema_names,
          .print_defaults = options_->defaults,
          .enums_as_numbers = options_->enum_numbers,
          .max_depth = options_->max_depth,
          .extensions = *pool_,
          .types = *pool_,
          .hex_fields = hex_fields_,
          .drop_unlisted_extensions = options_->drop_unknown};
}

std::string Translator::json(MessageView message, int indent) const {
  return require_json(to_json(message, json_options(indent))) + '\n';
}

std::string Translator::json(const MessageDescriptor& owner, const FieldDescriptor& field,
                             const detail::Datum& value, bool whole_map) const {
  return require_json(detail::JsonPrinter<JsonOptions, PrintError>(json_options(0))
                          .print(owner, field, value, whole_map));
}

std::string json_string(std::string_view text) {
  detail::JsonWriter writer(0);
  writer.string(text);
  return writer.out.take();
}

std::string text_of_json_string(std::string_view quoted) {
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  if (inside.find('\\') == inside.npos) return std::string(inside);
  simdjson::dom::parser parser;
  return std::string(parser.parse(quoted.data(), quoted.size()).get_string().value());
}

}

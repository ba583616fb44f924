// JSON's syntax, from simdjson, with a place and a cause for each error.
#pragma once

#include "../parse_error.hpp"
#include "library.hpp"
#include "numbers.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::inline WIRESPAN_JSON_ABI {

enum class JsonKind : std::uint8_t { object, array, string, number, boolean, null };

/// The value that comes next. A scalar has been read; an object or an array has not.
struct JsonValue {
  JsonKind kind{};
  std::size_t place{};
  /// A string without its escapes, or a number or literal as written. It lasts until the next
  /// string is read.
  std::string_view text{};
  simdjson::ondemand::value handle{};
};

struct JsonKey {
  std::size_t place;
  std::string_view text;  ///< It lasts until the next key is read.
};

/// simdjson reads only what it is asked for, so callers must visit or `skip` every value.
class JsonReader {
 public:
  explicit JsonReader(Source& source) : source_(source) {}

  /// Reads the text as the only element of an array. Then a scalar at the root is like any other,
  /// and an object that is not closed fails where it should have been.
  bool document(std::size_t max_depth, std::predicate<JsonValue&> auto visit) {
    const std::size_t size = source_.text.size() + 2;
    const std::size_t padded = size + simdjson::SIMDJSON_PADDING;
    for (auto* room : {&copy_, &key_room_, &string_room_}) {
      *room = std::make_unique_for_overwrite<char[]>(padded);
    }
    char* const copy = copy_.get();
    copy[0] = '[';
    source_.text.copy(copy + 1, size - 2);
    copy[size - 1] = ']';
    std::memset(copy + size, ' ', simdjson::SIMDJSON_PADDING);

    const simdjson::error_code code = start_document(parser_, copy, size, max_depth + 8, document_);
    if (code != simdjson::SUCCESS) return explain(code);
    JsonValue root;
    if (document_.at(0).get(root.handle) != simdjson::SUCCESS) {
      return source_.expected(source_.text.find_first_not_of(white_space), "a value");
    }
    if (!read(root) || !visit(root)) return false;
    // A number or a literal is only looked at, so it is still the current token.
    const std::size_t after =
        root.kind <= JsonKind::string
            ? current_place()
            : (std::min)(source_.text.find_first_not_of(white_space, root.place + root.text.size()),
                         source_.text.size());
    return after == source_.text.size() ||
           source_.expected(after, after < source_.text.size() ? "the end of the text" : "\"]\"");
  }

  bool open(JsonValue& value, simdjson::ondemand::object& object) {
    return (value.kind == JsonKind::object &&
            value.handle.get_object().get(object) == simdjson::SUCCESS) ||
           expected(value, "an object");
  }

  /// Calls `visit` with each member that is left, until it returns false.
  bool members(simdjson::ondemand::object& object, std::predicate<JsonKey, JsonValue&> auto visit) {
    for (auto next : object) {
      if (next.error() != simdjson::SUCCESS) return broken_object();
      simdjson::ondemand::field& member = next.value_unsafe();
      JsonKey key{place_of(member.key().raw()) - 1, {}};
      JsonValue value{.handle = member.value()};
      if (!unescape(member.key(), key_room_.get(), key.text)) return false;
      if (!read(value)) return key_of_bad_value = key.text, false;
      if (!visit(key, value)) return false;
    }
    return true;
  }

  bool members(JsonValue& value, std::predicate<JsonKey, JsonValue&> auto visit) {
    simdjson::ondemand::object object;
    return open(value, object) && members(object, visit);
  }

  /// Goes back to the first member.
  bool rewind(simdjson::ondemand::object& object) {
    return object.reset().error() == simdjson::SUCCESS || broken_object();
  }

  bool elements(JsonValue& value, std::predicate<JsonValue&> auto visit) {
    simdjson::ondemand::array array;
    if (value.kind != JsonKind::array || value.handle.get_array().get(array) != simdjson::SUCCESS) {
      return expected(value, "an array");
    }
    for (auto next : array) {
      if (next.error() != simdjson::SUCCESS) return unexpected(current_place(), "\",\" or \"]\"");
      JsonValue element{.handle = next.value_unsafe()};
      if (!read(element) || !visit(element)) return false;
    }
    return true;
  }

  /// Checks a value and drops it. Each object and array takes one of `depth` levels.
  WIRESPAN_NOINLINE bool skip(JsonValue& value, int depth) {
    if (value.kind > JsonKind::array) return true;
    if (depth <= 0) return source_.fail(value.place, ErrorCode::too_deep);
    if (value.kind == JsonKind::array) {
      return elements(value, [&](JsonValue& element) { return skip(element, depth - 1); });
    }
    return members(value, [&](JsonKey, JsonValue& member) { return skip(member, depth - 1); });
  }

  WIRESPAN_COLD bool expected(const JsonValue& value, std::string_view what) {
    if (value.kind != JsonKind::string) return source_.expected(value.place, what);
    return source_.fail(value.place,
                        {"expected ", what, " but found the string ", source_.excerpt(value.text)});
  }

  /// Set if what failed was the value of a member.
  std::string_view key_of_bad_value;

 private:
  static constexpr std::string_view white_space = " \t\r\n";

  std::size_t place_of(const char* p) const {
    return static_cast<std::size_t>(p - copy_.get()) - 1;
  }

  /// Of the next token, or after an error of the token at fault.
  std::size_t current_place() {
    const char* p = nullptr;
    return document_.current_location().get(p) == simdjson::SUCCESS ? place_of(p)
                                                                    : std::string_view::npos;
  }

  /// Into memory of our own, as simdjson's has no room for the strings that `rewind` reads twice.
  bool unescape(simdjson::ondemand::raw_json_string raw, char* room, std::string_view& text) {
    auto* to = reinterpret_cast<std::uint8_t*>(room);
    return parser_.unescape(raw, to).get(text) == simdjson::SUCCESS ||
           source_.fail(place_of(raw.raw()) - 1,
                        {"a string with an invalid escape or half a surrogate pair"});
  }

  bool read(JsonValue& value) {
    std::string_view token = value.handle.raw_json_token();
    value.place = place_of(token.data());
    if (*token.data() == '{' || *token.data() == '[') {
      value.kind = *token.data() == '{' ? JsonKind::object : JsonKind::array;
      return true;
    }
    if (simdjson::ondemand::raw_json_string raw; *token.data() == '"') {
      value.kind = JsonKind::string;
      return value.handle.get_raw_json_string().get(raw) == simdjson::SUCCESS
                 ? unescape(raw, string_room_.get(), value.text)
                 : unexpected(value.place, "a value");
    }
    token = token.substr(0, token.find_last_not_of(white_space) + 1);
    value.text = token;
    value.kind = token == "true" || token == "false" ? JsonKind::boolean
                 : token == "null"                   ? JsonKind::null
                                                     : JsonKind::number;
    return value.kind != JsonKind::number || JsonNumber().split(token) ||
           unexpected(value.place, "a value");
  }

  /// The last character before `place` that is not white space.
  [[nodiscard]] char before(std::size_t place) const {
    const std::size_t last = source_.text.substr(0, place).find_last_not_of(white_space);
    return last != std::string_view::npos ? source_.text[last] : '\0';
  }

  /// Names the extensions of JSON that people often write.
  WIRESPAN_COLD bool unexpected(std::size_t place, std::string_view what) {
    const char found = place < source_.text.size() ? source_.text[place] : '\0';
    if (found == '/' || found == '#') return source_.fail(place, {"JSON allows no comment"});
    if (found == '\'') return source_.fail(place, {"JSON allows no single quotes"});
    if ((found == '}' || found == ']') && before(place) == ',') {
      return source_.fail(place, {"JSON allows no comma after the last item"});
    }
    return source_.expected(place, what);
  }

  WIRESPAN_COLD bool broken_object() {
    const std::size_t place = current_place();
    const auto starts_member = [this](std::size_t at) {
      return before(at) == '{' || before(at) == ',';
    };
    if (starts_member(place)) return unexpected(place, "a field name in double quotes");
    const std::string_view so_far = source_.text.substr(0, place);
    const bool after_key =
        before(place) == '"' && starts_member(so_far.rfind('"', so_far.rfind('"') - 1));
    return unexpected(place, after_key ? "\":\"" : "\",\" or \"}\"");
  }

  /// simdjson's first pass says that a string or the encoding is wrong, but not where.
  WIRESPAN_COLD bool explain(simdjson::error_code code) {
    const std::string_view text = source_.text;
    std::size_t opening = std::string_view::npos;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool inside = opening != std::string_view::npos;
      if (static_cast<Byte>(text[i]) >= 0x80) {
        const std::size_t first = i;
        while (i + 1 < text.size() && is_continuation(text[i + 1])) ++i;
        if (is_utf8_text(text.substr(first, i + 1 - first))) continue;
        return source_.fail(first, ErrorCode::invalid_utf8);
      }
      if (text[i] == '"') opening = inside ? std::string_view::npos : i;
      if (!inside && (text[i] == '/' || text[i] == '\'')) return unexpected(i, {});
      if (inside && (text[i] == '\n' || text[i] == '\r')) break;
      if (inside && text[i] < ' ')
        return source_.fail(i, {"a control character without an escape"});
      if (text[i] == '\\' &&
          (text.substr(i).starts_with("\\\"") || text.substr(i).starts_with("\\\\")))
        ++i;
    }
    if (opening == std::string_view::npos) return source_.fail(0, {simdjson::error_message(code)});
    return source_.fail(opening, {"a string that does not end on its line"});
  }

  Source& source_;
  std::unique_ptr<char[]> copy_;  ///< The text, between brackets and with simdjson's padding.
  std::unique_ptr<char[]> key_room_;
  std::unique_ptr<char[]> string_room_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
};

}

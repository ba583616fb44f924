#include "literals.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <limits>
#include <wirespan/internal/wire/kernels.hpp>

#include "refusal.hpp"

namespace wirespan::plugin {
namespace {

using model::Kind;

// The longest string literal that the C++ standard asks compilers to accept.
constexpr std::size_t max_literal_size = 65'535;

// Whether a line shows as what it is: UTF-8 with no control or text-direction characters.
bool is_plain_text(absl::string_view line) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    const absl::string_view next = line.substr(at, 3);
    const bool sets_direction = (next >= "\xe2\x80\xaa" && next <= "\xe2\x80\xae") ||
                                (next >= "\xe2\x81\xa6" && next <= "\xe2\x81\xa9");
    const bool is_control = absl::ascii_iscntrl(static_cast<unsigned char>(line[at]));
    if (sets_direction || (is_control && line[at] != '\t')) return false;
  }
  return detail::valid_utf8(reinterpret_cast<const std::uint8_t*>(line.data()), line.size());
}

[[noreturn]] void refuse_default(const model::Field& field, const std::string& text) {
  refuse(field.full_name, ": \"", absl::CEscape(text), "\" is not a default for its type");
}

template <std::integral T>
std::string integer_literal(const model::Field& field, const std::string& text) {
  T value{};
  if (!absl::SimpleAtoi(text, &value)) refuse_default(field, text);
  if (value == 0) return "";
  // A minus sign is an operator, so the lowest value is not a literal of its own type.
  if (value == std::numeric_limits<T>::min()) return absl::StrCat(value + 1, " - 1");
  return absl::StrCat(value, std::unsigned_integral<T> ? "U" : "");
}

template <std::floating_point T>
std::string float_literal(const model::Field& field, const std::string& text) {
  constexpr bool is_float = std::same_as<T, float>;
  T value{};
  if constexpr (is_float) {
    if (!absl::SimpleAtof(text, &value)) refuse_default(field, text);
  } else {
    if (!absl::SimpleAtod(text, &value)) refuse_default(field, text);
  }
  const auto limits = absl::StrCat("std::numeric_limits<", is_float ? "float" : "double", ">::");
  if (std::isnan(value)) return limits + "quiet_NaN()";
  if (std::isinf(value)) return absl::StrCat(value < 0 ? "-" : "", limits, "infinity()");
  std::array<char, 32> buffer{};
  const std::string digits(buffer.data(),
                           std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr);
  if (digits == "0") return "";
  const bool looks_integral = digits.find_first_of(".e") == std::string::npos;
  return absl::StrCat(digits, looks_integral ? ".0" : "", is_float ? "F" : "");
}

std::string text_literal(const model::Field& field, const std::string& text) {
  std::string bytes = text;
  // Descriptors hold a string's default as it is, and that of bytes with C's escapes.
  if (field.kind == Kind::bytes && !absl::CUnescape(text, &bytes)) refuse_default(field, text);
  if (bytes.size() > max_literal_size) {
    refuse(field.full_name, ": its default has ", bytes.size(), " bytes, and the limit is ",
           max_literal_size);
  }
  return bytes.empty() ? "" : string_literal(bytes);
}

std::string enumerator_name(const model::Field& field) {
  const auto& values = field.type->values;
  const std::string name = field.default_value.value_or(values.at(0).schema_name);
  const auto index = field.type->value_indexes.find(name);
  if (index == field.type->value_indexes.end()) refuse_default(field, name);
  const model::Enumerator& value = values[index->second];
  return value.number == 0 ? "" : value.cpp_name;
}

}  // namespace

std::string string_literal(absl::string_view bytes) {
  // Two question marks could start a trigraph.
  return absl::StrCat("\"", absl::StrReplaceAll(absl::CEscape(bytes), {{"?", "\\?"}}), "\"");
}

std::string comment_lines(absl::string_view prefix, absl::string_view text) {
  std::string out;
  if (text.empty()) return out;
  for (absl::string_view raw : absl::StrSplit(text, '\n')) {
    raw = absl::StripTrailingAsciiWhitespace(raw);
    const std::string line = is_plain_text(raw) ? std::string(raw) : absl::CEscape(raw);
    // A backslash at the end, or its trigraph, would make the next line part of the comment.
    const bool continues = absl::EndsWith(line, "\\") || absl::EndsWith(line, "?\?/");
    absl::StrAppend(&out, prefix, line.empty() || line[0] == ' ' ? "" : " ", line,
                    continues ? " //\n" : "\n");
  }
  return out;
}

std::string default_literal(const model::Field& field) {
  if (field.kind == Kind::enumeration) return enumerator_name(field);
  if (!field.default_value) return "";
  const std::string& text = *field.default_value;
  switch (field.kind) {
    case Kind::int32:
    case Kind::sint32:
    case Kind::sfixed32: return integer_literal<std::int32_t>(field, text);
    case Kind::int64:
    case Kind::sint64:
    case Kind::sfixed64: return integer_literal<std::int64_t>(field, text);
    case Kind::uint32:
    case Kind::fixed32: return integer_literal<std::uint32_t>(field, text);
    case Kind::uint64:
    case Kind::fixed64: return integer_literal<std::uint64_t>(field, text);
    case Kind::float32: return float_literal<float>(field, text);
    case Kind::float64: return float_literal<double>(field, text);
    case Kind::boolean: return text == "true" ? "true" : "";
    case Kind::string:
    case Kind::bytes: return text_literal(field, text);
    default: refuse_default(field, text);
  }
}

}  // namespace wirespan::plugin

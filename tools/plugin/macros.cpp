#include "macros.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/string_view.h>

#include <algorithm>
#include <set>

#include "platform_macros.hpp"
#include "words.hpp"

namespace wirespan::plugin {
namespace {

bool may_be_macro(absl::string_view name) {
  static const Words names = words_of({build_macros, posix_macros, windows_macros, apple_macros,
                                       x11_macros, qt_macros, unreal_macros, embedded_macros});
  static const Words families = words_of({macro_families});
  const absl::string_view first_word = name.substr(0, name.find('_') + 1);  // empty if none
  return names.contains(name) || (first_word != name && families.contains(first_word));
}

// The length of the comment, string literal, word or other character that starts `code`.
std::size_t token_size(absl::string_view code) {
  if (code.substr(0, 2) == "//") return std::min(code.find('\n'), code.size());
  std::size_t size = 1;
  if (code[0] == '"') {
    while (code[size] != '"') size += code[size] == '\\' ? 2U : 1U;
    return size + 1;
  }
  while (size < code.size() && is_word_character(code[0]) && is_word_character(code[size])) ++size;
  return size;
}

}  // namespace

std::string with_macros_suspended(const std::string& code) {
  std::set<absl::string_view> macros;
  for (absl::string_view rest = code; !rest.empty();) {
    const absl::string_view token = rest.substr(0, token_size(rest));
    if (may_be_macro(token)) macros.insert(token);
    rest.remove_prefix(token.size());
  }
  if (macros.empty()) return code;
  std::string before = "\n// Some platforms define these names as macros.\n";
  std::string after = "\n";
  for (const absl::string_view name : macros) {
    absl::StrAppend(&before, "#pragma push_macro(\"", name, "\")\n#undef ", name, "\n");
    absl::StrAppend(&after, "#pragma pop_macro(\"", name, "\")\n");
  }
  return absl::StrCat(before, code, after);
}

}  // namespace wirespan::plugin

// Identifiers, and sets of them.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/string_view.h>

#include <initializer_list>

namespace wirespan::plugin {

using Words = absl::flat_hash_set<absl::string_view>;

inline bool is_word_character(char c) {
  return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_';
}

/// The words of lists that are parted by spaces and newlines. It borrows the lists.
inline Words words_of(std::initializer_list<absl::string_view> lists) {
  Words words;
  for (const absl::string_view list : lists) {
    for (const absl::string_view word :
         absl::StrSplit(list, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
      words.insert(word);
    }
  }
  return words;
}

}  // namespace wirespan::plugin

#include "sizes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <wirespan/internal/formats/diff/path_syntax.hpp>

namespace wirespan::cli {
namespace {

/// How many levels of unknown fields may be taken for messages, as in the text format.
constexpr int guessed_levels = 10;

/// A key that is a plain word needs no quotes, which a shell would take.
std::string step_to_key(std::string_view key) {
  const auto is_plain = [](char c) {
    return detail::is_letter(c) || detail::is_digit(c) || c == '/' || c == '.' || c == '-';
  };
  const bool is_word = !key.empty() && key.size() <= detail::longest_key &&
                       detail::is_letter(key[0]) && std::ranges::all_of(key, is_plain);
  return is_word ? detail::joined("[", key, "]")
                 : detail::spell_key(FieldType::string, {.text = key});
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string row(std::uint64_t bytes, std::uint64_t total, std::uint64_t count,
                const std::string& name) {
  constexpr int bar_width = 20;
  const double share = total == 0 ? 1 : static_cast<double>(bytes) / static_cast<double>(total);
  const std::string bar(static_cast<std::size_t>(std::lround(share * bar_width)), '#');
  char line[128];
  std::snprintf(line, sizeof line, "%14s %6.1f%%  %-*s %12s  ", with_commas(bytes).c_str(),
                100 * share, bar_width, bar.c_str(), with_commas(count).c_str());
  return line + name + '\n';
}

}

void Sizes::add(const MessageDescriptor& type, Bytes message) {
  paths_[0].bytes += message.size();
  ++paths_[0].count;
  add(&type, detail::range_of(message), 0, guessed_levels);
}

void Sizes::count(std::size_t path, const Record& record) {
  paths_[path].bytes += detail::distance(record.begin, record.end);
  ++paths_[path].count;
}

void Sizes::add(const MessageDescriptor* type, Range bytes, std::size_t parent, int guesses) {
  for_each_record(
      type, bytes, extensions_, [&](const FieldDescriptor* field, const Record& record) {
        // A record with the number of a field, but not its wire type, is counted apart.
        const std::uint32_t number = detail::number_of(record.tag);
        const std::uint64_t id = 2 * number + (field != nullptr ? 1 : 0);
        const std::size_t path = paths_[parent].fields.try_emplace(id, paths_.size()).first->second;
        if (path == paths_.size()) {
          const std::string step = field != nullptr
                                       ? detail::spell_name(*field, field != type->find(number))
                                       : std::to_string(number);
          const bool secret =
              paths_[parent].secret || (field != nullptr && field->has(Rule::debug_redact));
          paths_.push_back({parent, parent == 0 ? step : "." + step, secret});
        }
        count(path, record);
        if (field == nullptr) {
          if (guesses > 0 && may_be_message(record))
            add(nullptr, record.payload, path, guesses - 1);
        } else if (field->shape == Shape::map) {
          add_entry(*field, record, path, guesses);
        } else if (field->message() != nullptr) {
          add(field->message(), record.payload, path, guesses);
        }
        return true;
      });
}

void Sizes::add_entry(const FieldDescriptor& map, const Record& entry, std::size_t path,
                      int guesses) {
  if (by_key_ && map.message()->fields[0].type == FieldType::string && !paths_[path].secret) {
    const std::string key(key_of(map, entry.payload).text);
    const std::size_t own = paths_[path].keys.try_emplace(key, paths_.size()).first->second;
    if (own == paths_.size()) paths_.push_back({path, step_to_key(key)});
    count(own, entry);
    return;
  }
  for_each_record(map.message(), entry.payload, {},
                  [&](const FieldDescriptor* part, const Record& record) {
                    if (part != nullptr && part->message() != nullptr) {
                      add(part->message(), record.payload, path, guesses);
                    }
                    return true;
                  });
}

std::string Sizes::name_of(std::size_t path) const {
  return path == 0 ? "" : name_of(paths_[path].parent) + paths_[path].step;
}

std::string Sizes::table(std::uint64_t total, std::size_t top) const {
  std::vector<std::size_t> order(paths_.size() - 1);
  std::iota(order.begin(), order.end(), std::size_t{1});
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::pair(paths_[b].bytes, a) < std::pair(paths_[a].bytes, b);
  });
  const std::size_t shown = top == 0 ? order.size() : std::min(top, order.size());

  const Path& root = paths_[0];
  std::string text = "         Bytes   Share                              Count  Path\n";
  text += row(total, total, root.count, "(all)");
  for (const std::size_t path : std::span(order).first(shown)) {
    text += row(paths_[path].bytes, total, paths_[path].count, name_of(path));
  }
  if (total != root.bytes) text += row(total - root.bytes, total, root.count, "(framing)");
  if (shown != order.size()) {
    text += "Smaller paths, which --top 0 shows: " + with_commas(order.size() - shown) + '\n';
  }
  return text;
}

}

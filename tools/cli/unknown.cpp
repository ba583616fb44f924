#include "unknown.hpp"

#include <map>
#include <wirespan/internal/formats/names.hpp>

#include "fields.hpp"

namespace wirespan::cli {
namespace {

/// Its calls return false once they have found something, and `path` then names that.
class Search {
 public:
  Search(const SchemaPool& pool, bool opens_any) : pool_(pool), opens_any_(opens_any) {}

  /// For a message that no other record adds to: the root, an element, or what an Any holds.
  bool whole(const MessageDescriptor& type, Range bytes, int depth, bool is_entry = false) {
    Anys anys;
    if (!fragment(type, bytes, depth, is_entry, anys)) return false;
    return std::ranges::all_of(anys,
                               [&](const auto& any) { return inside(any.first, any.second); });
  }

  std::string path;
  const detail::Byte* place = nullptr;

 private:
  struct Any {
    std::string_view url;
    Range value{};
    int depth = 0;
  };
  /// By path. An Any may get its URL and its value from different fragments.
  using Anys = std::map<std::string, Any>;

  bool fragment(const MessageDescriptor& type, Range bytes, int depth, bool is_entry, Anys& anys) {
    Any* const any = opens_any_ && detail::is_any(type) ? &anys[path] : nullptr;
    return for_each_record(&type, bytes, pool_, [&](const auto* field, const Record& record) {
      if (field == nullptr || detail::ownership(field, record).unknown) {
        add_step(type, field, detail::number_of(record.tag));
        place = record.begin;
        return false;
      }
      if (any != nullptr) note(*any, *field, record.payload, depth);
      if (field->message() == nullptr) return true;

      const std::size_t outer = path.size();
      if (!is_entry) add_step(type, field, field->number);
      if (!descend(*field, record.payload, depth - 1, anys)) return false;
      path.resize(outer);
      return true;
    });
  }

  bool descend(const FieldDescriptor& field, Range bytes, int depth, Anys& anys) {
    if (field.shape < Shape::repeated) return fragment(*field.message(), bytes, depth, false, anys);
    return whole(*field.message(), bytes, depth, field.shape == Shape::map);
  }

  static void note(Any& any, const FieldDescriptor& field, Range payload, int depth) {
    any.depth = depth;
    if (field.number == 1) {
      any.url = detail::as_text(payload.begin, payload.end);
    } else {
      any.value = payload;
    }
  }

  /// A path passes through an Any, as it does through a map. What is not valid is not opened by a
  /// printer either, which refuses it or shows its bytes.
  bool inside(const std::string& path_of_any, const Any& any) {
    const MessageDescriptor* const type =
        pool_.find_message(any.url.substr(any.url.rfind('/') + 1));
    if (type == nullptr || any.depth <= 0 || any.value.size() == 0) return true;
    const Bytes bytes = detail::as_text(any.value.begin, any.value.end);
    if (!validate(*type, bytes, {.partial = true, .max_depth = any.depth - 1, .extensions = pool_}))
      return true;
    const std::string outer = std::exchange(path, path_of_any);
    if (!whole(*type, any.value, any.depth - 1)) return false;
    path = outer;
    return true;
  }

  void add_step(const MessageDescriptor& type, const FieldDescriptor* field, std::uint32_t number) {
    if (!path.empty()) path += '.';
    if (field == nullptr) {
      path += std::to_string(number);
    } else if (field == type.find(number)) {
      path += field->name;
    } else {
      path.append("(").append(field->name) += ')';
    }
  }

  const SchemaPool& pool_;
  bool opens_any_;
};

}

std::optional<Unknown> find_unknown(const MessageDescriptor& type, Bytes message,
                                    const SchemaPool& pool, bool opens_any, int max_depth) {
  const Range bytes = detail::range_of(message);
  Search search(pool, opens_any);
  if (search.whole(type, bytes, max_depth)) return std::nullopt;
  return Unknown{std::move(search.path), detail::distance(bytes.begin, search.place)};
}

}

#include "selection.hpp"

#include "paths.hpp"

namespace wirespan::cli {
namespace {

using detail::PathField;
using detail::PathSet;

bool is_chosen(const detail::PathPlace& place) { return place.is(detail::PathUse::chosen); }

std::string_view bytes_of(const Record& record) {
  return detail::as_text(record.begin, record.end);
}

}

/// What the records of one message mean together.
struct Selection::Level {
  const Place& place;
  int depth;
  /// The fragments of each singular sub-message that a path goes into, until it is cut.
  std::map<const FieldDescriptor*, std::vector<Range>> children{};
  /// The member of each oneof that is set, and the first record that nothing has superseded.
  std::map<std::string_view, std::pair<const FieldDescriptor*, const detail::Byte*>> oneofs{};
  /// How many elements have come, for each field that a path gives an index.
  std::map<PathField, std::size_t> counts{};

  void note(const PathSet& paths, const FieldDescriptor& field, const Record& record) {
    if (field.shape == Shape::oneof && detail::ownership(&field, record).known) {
      auto& member = oneofs[field.oneof];
      if (member.first != &field) {
        children.erase(member.first);
        member = {&field, record.begin};
      }
    }
    const bool is_child = field.shape < Shape::repeated && field.message() != nullptr;
    if (is_child && !paths.enter(place, field).states.empty())
      children[&field].push_back(record.payload);
  }

  [[nodiscard]] bool is_superseded(const FieldDescriptor& field, const Record& record) const {
    if (field.shape != Shape::oneof) return false;
    const auto member = oneofs.find(field.oneof);
    return member != oneofs.end() &&
           (member->second.first != &field || record.begin < member->second.second);
  }
};

Selection::Selection(std::span<const std::string> lists, Translator& translator)
    : translator_(&translator), extensions_(translator.extensions()), types_(translator.types()) {
  detail::PathResolver resolver(paths_, translator.type(), extensions_, translator.types());
  resolve_paths(resolver, "--fields", split_paths(lists), detail::PathUse::chosen);
}

std::string Selection::apply(const Item& item) {
  out_.clear();
  const Range whole = detail::range_of(item.bytes);
  if (!cut(&translator_->type(), {&whole, 1}, paths_.root(), depth_ceiling)) refuse(item);
  return std::move(out_);
}

void Selection::refuse(const Item& item) const {
  item.refuse(translator_->validate(item.bytes, true).error());
}

bool Selection::cut(const MessageDescriptor* type, Fragments message, const Place& place,
                    int depth) {
  if (depth < 0) return false;
  if (type != nullptr && detail::is_any(*type)) return cut_any(*type, message, place, depth);
  Level level{place, depth};
  const auto for_all = [&](auto visit) {
    return std::ranges::all_of(
        message, [&](Range part) { return for_each_record(type, part, extensions_, visit); });
  };
  const auto note = [&](const FieldDescriptor* field, const Record& record) {
    if (field != nullptr) level.note(paths_, *field, record);
    return true;
  };
  return for_all(note) && for_all([&](const FieldDescriptor* field, const Record& record) {
           return cut_record(level, field, record);
         });
}

bool Selection::cut_record(Level& level, const FieldDescriptor* field, const Record& record) {
  // A value that a closed enum lacks is an unknown field, which its number names.
  const bool known = detail::ownership(field, record).known;
  if (known && level.is_superseded(*field, record)) return true;
  const PathField step = known ? PathField(*field) : PathField(detail::number_of(record.tag));
  Place place = paths_.enter(level.place, step);
  if (!is_chosen(place) && paths_.singles_out(level.place, step)) {
    if (known && detail::is_scalar(field->type)) return cut_numbers(level, *field, record);
    const bool is_entry = known && field->shape == Shape::map;
    const detail::Datum key = is_entry ? key_of(*field, record.payload) : detail::Datum{};
    place = paths_.enter(level.place, step, level.counts[step]++, is_entry ? &key : nullptr);
  }
  if (is_chosen(place) ||
      (!known && field != nullptr && is_chosen(paths_.enter(level.place, *field)))) {
    out_ += bytes_of(record);
    return true;
  }
  if (place.states.empty()) return true;
  const Fragments alone(&record.payload, 1);
  if (!known) {
    return field != nullptr || level.depth == 0 || !may_be_message(record) ||
           cut_child(nullptr, record.tag, alone, place, level.depth);
  }
  if (field->shape == Shape::map) return cut_entry(*field, record, place, level.depth);
  if (field->shape == Shape::repeated)
    return cut_child(field->message(), record.tag, alone, place, level.depth);
  const auto child = level.children.extract(field);
  return child.empty() ||
         cut_child(field->message(), record.tag, child.mapped(), place, level.depth);
}

/// A record may be a packed run. Each number that is chosen gets a record of its own.
bool Selection::cut_numbers(Level& level, const FieldDescriptor& field, const Record& record) {
  std::size_t& index = level.counts[field];
  for (Range run = record.payload; run.size() != 0;) {
    const detail::Byte* const first = run.begin;
    std::uint64_t value = 0;
    if (field.wire_type == WireType::varint) {
      if (!detail::take_varint(run, value)) return false;
    } else {
      if (run.size() < detail::value_size(field.type)) return false;
      run.begin += detail::value_size(field.type);
    }
    if (field.has(Rule::closed) && !detail::is_declared(field, value)) continue;
    if (!is_chosen(paths_.enter(level.place, field, index++))) continue;
    out_ += varint(detail::make_tag(field.number, field.wire_type));
    out_ += detail::as_text(first, run.begin);
  }
  return true;
}

bool Selection::cut_entry(const FieldDescriptor& map, const Record& entry, const Place& place,
                          int depth) {
  const FieldDescriptor& value = detail::value_field(map);
  if (value.message() == nullptr) return true;
  const std::size_t start = out_.size();
  std::vector<Range> fragments;
  const auto sort_out = [&](const FieldDescriptor* part, const Record& record) {
    if (part == &value) {
      fragments.push_back(record.payload);
    } else if (part != nullptr) {
      out_ += bytes_of(record);
    }
    return true;
  };
  if (!for_each_record(map.message(), entry.payload, {}, sort_out)) return false;
  const std::size_t after_key = out_.size();
  const std::uint32_t tag = detail::make_tag(value.number, value.wire_type);
  if (!fragments.empty() && !cut_child(value.message(), tag, fragments, place, depth)) return false;
  if (place.named || out_.size() != after_key) {
    enclose(start, entry.tag);
  } else {
    out_.resize(start);
  }
  return true;
}

bool Selection::cut_any(const MessageDescriptor& any, Fragments message, const Place& place,
                        int depth) {
  const FieldDescriptor& url_field = any.fields[0];
  const FieldDescriptor& value_field = any.fields[1];
  const std::size_t start = out_.size();
  Level level{place, depth};
  Record url{};
  Record value{};
  const auto sort_out = [&](const FieldDescriptor* field, const Record& record) {
    if (field == nullptr) return cut_record(level, field, record);
    (field == &url_field ? url : value) = record;
    return true;
  };
  for (const Range part : message) {
    if (!for_each_record(&any, part, {}, sort_out)) return false;
  }
  const auto text_of = [](const Record& record) {
    return detail::as_text(record.payload.begin, record.payload.end);
  };
  const MessageDescriptor* const content =
      content_to_enter(paths_, place, any, types_, text_of(url), text_of(value), depth);
  if (content != nullptr) {
    const Place inside{place.states};
    if (!cut_child(content, value.tag, {&value.payload, 1}, inside, depth)) return false;
  } else if (is_chosen(paths_.enter(place, value_field))) {
    out_ += bytes_of(value);
  }
  if (place.named || out_.size() != start || is_chosen(paths_.enter(place, url_field)))
    out_.insert(start, bytes_of(url));
  return true;
}

/// A sub-message that a path only searches through is left out if nothing is found in it.
bool Selection::cut_child(const MessageDescriptor* type, std::uint32_t tag, Fragments child,
                          const Place& place, int depth) {
  const std::size_t start = out_.size();
  if (!cut(type, child, place, depth - 1)) return false;
  if (place.named || out_.size() != start) enclose(start, tag);
  return true;
}

/// Makes a record of what has been appended from `start` on.
void Selection::enclose(std::size_t start, std::uint32_t tag) {
  const bool group = detail::wire_type_of(tag) == WireType::group;
  out_.insert(start, varint(tag) + (group ? "" : varint(out_.size() - start)));
  if (group) out_ += varint(detail::with_wire_type(tag, WireType::end_group));
}

}

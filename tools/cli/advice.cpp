#include "advice.hpp"

#include <wirespan/records.hpp>

#include "armor.hpp"
#include "frames.hpp"

namespace wirespan::cli {
namespace {

std::optional<std::string> unarmored(std::string_view text, Armor armor) {
  try {
    ArmorDecoder decoder(armor, false);
    const std::string most = decoder.feed(text);
    return most + decoder.finish();
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}

std::string Adviser::for_file(std::string_view file, bool is_as_stored) const {
  if (std::string advice = for_bytes(file); !advice.empty() || !is_as_stored) return advice;
  for (const auto& [name, armor] : armors) {
    const std::optional<std::string> bytes = unarmored(file, armor);
    if (!bytes || bytes->empty()) continue;
    std::string option = " --armor " + std::string(name);
    if (reads(*bytes, options_.prefix)) return option;
    if (const std::string more = for_bytes(*bytes); !more.empty()) return option + more;
  }
  return "";
}

std::string Adviser::for_message(std::string_view message) const {
  for (const auto& [name, envelope] : envelopes) {
    if (options_.prefix.empty() && reads(message, envelope))
      return " --prefix " + std::string(name);
  }
  return "";
}

std::string Adviser::for_bytes(std::string_view file) const {
  for (const auto& [name, layout] : layouts) {
    if (layout != Layout::single && reads_records(file, layout, options_.prefix))
      return " --framing " + std::string(name);
  }
  return for_message(file);
}

bool Adviser::reads(std::string_view message, Prefix prefix) const {
  // Zeros are padding more often than they are the envelope of an empty message.
  if (message.find_first_not_of('\0') == message.npos && !message.empty()) return false;
  const auto inner = without_prefix({message}, prefix);
  const bool may_lack_required =
      options_.partial || options_.command == Command::print || options_.command == Command::sizes;
  return inner && translator_.validate(inner->payload, may_lack_required);
}

/// An empty record counts against a bare length: each zero of padding, or of a wider length, would
/// be read as one.
bool Adviser::reads_records(std::string_view file, Layout layout, Prefix prefix) const {
  if (layout == Layout::tfrecord) return RecordReader(file, Framing::tfrecord).next().has_value();
  bool has_bytes = false;
  const auto refuse = [](const std::string& cause) { throw BadInput(cause); };
  const auto check = [&](const FrameView& frame) {
    has_bytes = has_bytes || !frame.payload.empty();
    if ((frame.payload.empty() && layout != Layout::grpc) || !reads(frame.payload, prefix))
      refuse("no such record");
  };
  try {
    const auto next = [&file] { return std::exchange(file, {}); };
    return for_each_frame(next, layout, options_.max_size, check, refuse) && has_bytes;
  } catch (const BadInput&) {
    return false;
  }
}

}

// The targets for what stands around messages: envelopes, armor, damage, and JSON that holds many.
#include <simdjson.h>

#include <wirespan/envelopes.hpp>
#include <wirespan/json_records.hpp>
#include <wirespan/records.hpp>
#include <wirespan/salvage.hpp>

#include "cli/armor.hpp"
#include "differential/listing.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using differential::expect;
using wirespan::cli::Armor;

/// Gives `use` the input in chunks of up to `most` bytes, each in memory of its own.
void in_chunks(std::string_view input, std::size_t most, const auto& use) {
  for (Dice dice(input.size()); !input.empty();) {
    const std::string_view part = input.substr(0, 1 + dice.below(most));
    input.remove_prefix(part.size());
    const std::vector<char> chunk(part.begin(), part.end());
    use(std::string_view(chunk.data(), chunk.size()));
  }
}

std::string any_bytes(Dice& dice) {
  std::string bytes(dice.below(40), '\0');
  for (char& byte : bytes) byte = static_cast<char>(dice.bits());
  return bytes;
}

bool run_envelopes(std::string_view input) {
  const std::vector<char> exact(input.begin(), input.end());
  const auto lies_in_place = [&](const auto& envelope) {
    if (!envelope) return false;
    const wirespan::FrameView inner = envelope->payload;
    expect(input.substr(inner.offset).starts_with(inner.payload), "a payload lies at its offset");
    return true;
  };
  const bool is_kubernetes = lies_in_place(wirespan::open_kubernetes_envelope(exact));
  return lies_in_place(wirespan::open_confluent_envelope(exact)) || is_kubernetes;
}

std::string seed_envelopes(Dice& dice) {
  using namespace std::string_literals;
  const std::string message = any_bytes(dice);
  if (dice.one_in(2)) return "\0\0\0\0\1\4\2\6"s + message;
  return "k8s\0\x0a\5\x12\3Pod\x12"s + static_cast<char>(message.size()) + message;
}

/// The bytes, and then the fault if there is one.
std::pair<std::string, std::string> unarmored(std::string_view text, Armor armor,
                                              std::size_t most) {
  std::string bytes;
  try {
    wirespan::cli::ArmorDecoder decoder(armor, false);
    in_chunks(text, most, [&](std::string_view chunk) { bytes += decoder.feed(chunk); });
    bytes += decoder.finish();
  } catch (const wirespan::cli::BadInput& fault) {
    return {bytes, fault.what()};
  }
  return {bytes, ""};
}

bool run_armor(std::string_view input) {
  const Armor armor = take_choice(input, 2) == 0 ? Armor::hex : Armor::base64;
  const absl::string_view bytes(input.data(), input.size());
  const std::string spelled =
      armor == Armor::hex ? absl::BytesToHexString(bytes) : absl::WebSafeBase64Escape(bytes);
  expect(unarmored(spelled, armor, 7) == std::pair(std::string(input), std::string()),
         "any bytes read back");
  const auto outcome = unarmored(input, armor, 4096);
  expect(unarmored(input, armor, 3) == outcome, "chunks change nothing");
  return outcome.second.empty();
}

std::string seed_armor(Dice& dice) {
  const std::string bytes = any_bytes(dice);
  if (dice.one_in(2)) return "\1" + absl::Base64Escape(bytes) + "\r\n";
  return "\2 0x" + absl::BytesToHexString(bytes);
}

/// The text of each object, and how the input has ended.
std::pair<std::vector<std::string>, bool> objects_in(std::string_view text, std::size_t most) {
  std::vector<std::string> objects;
  const auto take = [&](const wirespan::JsonRecord& record) { objects.emplace_back(record.text); };
  wirespan::JsonSplitter splitter;
  bool good = true;
  in_chunks(text, most,
            [&](std::string_view chunk) { good = splitter.feed(chunk, take).has_value(); });
  good = splitter.finish(take) && good;
  return {objects, good};
}

bool run_json_records(std::string_view input) {
  const auto [objects, good] = objects_in(input, 4096);
  expect(objects_in(input, 3) == std::pair(objects, good), "chunks change nothing");
  simdjson::dom::parser whole;
  simdjson::dom::parser part;
  simdjson::dom::array array;
  if (whole.parse(std::string(input)).get(array) != simdjson::SUCCESS) return good;
  std::size_t count = 0;
  for (const simdjson::dom::element element : array) {
    if (!element.is_object()) return expect(!good, "only objects are records"), false;
    expect(count < objects.size(), "no object is lost");
    expect(simdjson::minify(part.parse(objects[count++]).value()) == simdjson::minify(element),
           "an object is simdjson's");
  }
  expect(good && count == objects.size(), "an array of objects is good");
  return true;
}

std::string seed_json_records(Dice& dice) {
  constexpr std::string_view objects[] = {"{}", R"({"a":"}\"']\\"})", "{\"b\":[{},\r\n{\"c\":1}]}"};
  std::string text = "[";
  for (std::size_t left = dice.below(5); left != 0; --left)
    text.append(objects[dice.below(3)]).append(left != 1 ? ", " : "");
  return text + "]";
}

/// A fuzzer cannot guess checksums, so the input is cut into records, and damage goes between them.
bool run_salvage(std::string_view input) {
  Dice dice(input.size(), input);
  std::string file;
  std::vector<std::string> whole;
  in_chunks(input, 30, [&](std::string_view payload) {
    std::vector<char> buffer(payload.size() + 16);
    const std::string_view record = wirespan::Bytes(
        wirespan::encode_record(payload, wirespan::Framing::tfrecord, buffer).value());
    if (dice.one_in(8)) file += record.substr(0, 1 + dice.below(7));
    file += record;
    whole.emplace_back(payload);
  });
  const bool is_hurt = dice.one_in(8);
  if (is_hurt) file = differential::damaged(file, dice);

  std::vector<std::string> found;
  std::uint64_t covered = 0;
  bool has_damage = false;
  const auto take = [&](const wirespan::FrameView& frame) {
    expect(frame.offset == covered + 12, "a record follows what came before");
    covered += frame.payload.size() + 16;
    found.emplace_back(frame.payload);
  };
  const auto note = [&](const wirespan::Damage& damage) {
    expect(damage.offset == covered && damage.size != 0, "damage follows what came before");
    covered += damage.size;
    has_damage = true;
  };
  wirespan::RecordSalvager salvager;
  in_chunks(file, 50, [&](std::string_view chunk) { salvager.feed(chunk, take, note); });
  salvager.finish(take, note);
  expect(covered == file.size(), "every byte is a record's or is reported");
  expect(is_hurt || found == whole, "the records between damage are found");
  return !has_damage;
}

}  // namespace

std::vector<Target> input_targets() {
  return {{"envelopes", run_envelopes, seed_envelopes},
          {"armor", run_armor, seed_armor},
          {"json-records", run_json_records, seed_json_records},
          {"salvage", run_salvage, any_bytes}};
}

}  // namespace fuzz

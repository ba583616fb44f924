// The targets for text and JSON: whatever is parsed can be encoded, decoded and printed, and what
// is printed parses to the same again.
#include <wirespan/google/protobuf/any.wirespan.hpp>
#include <wirespan/google/protobuf/duration.wirespan.hpp>
#include <wirespan/google/protobuf/field_mask.wirespan.hpp>
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/google/protobuf/timestamp.wirespan.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/json.hpp>
#include <wirespan/text.hpp>
#include <wirespan/text_parser.hpp>

#include "differential/agreement.hpp"
#include "differential/tangle.hpp"
#include "support/guarded_buffer.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using namespace differential;
namespace known = google::protobuf::wire;

constexpr wirespan::Types packable =
    wirespan::types<Plain, known::Any, known::Value, known::Struct, known::Duration,
                    known::Timestamp, known::FieldMask, known::BytesValue, known::FloatValue>;

/// What the first byte of an input chooses.
enum Root : std::uint8_t {
  knot_text,
  lenient_knot_text,
  any_text,
  knot_bytes,
  any_bytes,
  root_count
};

struct Text {
  template <class M>
  static auto parse(std::string_view text, const wirespan::ParseOptions& options) {
    return wirespan::from_text<M>(text, options);
  }
  template <class M>
  static wirespan::Maybe<std::string> print(const M& message) {
    const std::string line = wirespan::to_text(message, {.one_line = true, .types = packable});
    expect(line.find('\n') == std::string::npos, "one line is one line");
    return wirespan::to_text(
        message, {.unknown_fields = false, .extensions = known_to<M>, .types = packable});
  }
  static constexpr std::string_view anys[] = {
      R"([t.co/tangle.Plain] { text: 'a\x41\u00e9' "b" real: -inf wide: [0x1F, 017] # c
)"
      R"(named <key: "k", value {ratio: 1.5f}>; flags: t })",
      R"([t.co/google.protobuf.Any] { [t.co/google.protobuf.Value] { null_value: NULL_VALUE } })",
      R"(type_url: "t.co/google.protobuf.Duration" value: "\010\001")"};
};

struct Json {
  template <class M>
  static auto parse(std::string_view text, const wirespan::ParseOptions& options) {
    return wirespan::from_json<M>(text, options);
  }
  template <class M>
  static wirespan::Maybe<std::string> print(const M& message) {
    const auto json = wirespan::to_json(
        message, {.extensions = known_to<M>, .types = packable, .drop_unlisted_extensions = true});
    return json ? wirespan::Maybe<std::string>(*json) : wirespan::Maybe<std::string>();
  }
  static constexpr std::string_view anys[] = {
      R"({"text":"\ud83d\ude00\n","real":"NaN","wide":["1e3",2.0],"blob":"-_8","@type":"t.co/tangle.Plain"})",
      R"({"@type":"t.co/google.protobuf.Any","value":{"@type":"t.co/google.protobuf.Duration","value":"-1.5s"}})",
      R"({"@type":"t.co/google.protobuf.Timestamp","value":"1972-01-01T10:00:20.021+05:30"})",
      R"({"@type":"t.co/google.protobuf.FieldMask","value":"a.fooBar,c"})",
      R"({"@type":"t.co/google.protobuf.FloatValue","value":3.4e38})",
      R"({"@type":"t.co/google.protobuf.Value","value":{"a":[null,true,-0.5e-3,"x",{}]}})"};
};

/// Any may be expanded a few times over, each with its own levels.
template <class M>
constexpr wirespan::ParseOptions rereading{.partial = true,
                                           .max_depth = wirespan::depth_ceiling,
                                           .extensions = known_to<M>,
                                           .types = packable};

template <class Format, class M>
bool expect_reads_back(const M& message) {
  const auto printed = Format::print(message);
  if (!printed) return false;
  const auto again =
      must(Format::template parse<M>(*printed, rereading<M>), "parsing printed text");
  expect_same(Format::print(*again).value_or("nothing"), *printed, "the two printings");
  return true;
}

template <class Format, class M>
bool check_text(std::string_view text, bool lenient) {
  const auto parsed =
      Format::template parse<M>(text, {.ignore_unknown_fields = lenient,
                                       .merge = lenient,
                                       .partial = lenient,
                                       .extensions = known_to<M>,
                                       .types = packable,
                                       .hex_fields = lenient ? "tangle.extra_bytes" : "",
                                       .lenient = lenient});
  if (!parsed) return expect(!parsed.error().message().empty(), "an error has a message"), false;
  const M& message = **parsed;
  const std::string bytes = encoded(message);
  const auto back = wirespan::decode<M>(bytes, {.partial = lenient, .extensions = known_to<M>});
  if (back.error().code() != wirespan::ErrorCode::too_fragmented) {
    expect(must(back, "decoding what was parsed") == message, "what was parsed survives encoding");
  }
  expect_reads_back<Format>(message);
  return true;
}

template <class Format, class M>
bool check_bytes(std::string_view bytes) {
  const auto message = wirespan::decode<M>(bytes, {.partial = true, .extensions = known_to<M>});
  return message && expect_reads_back<Format>(*message);
}

template <class Format>
bool check_as(std::size_t root, std::string_view input) {
  switch (root) {
    case knot_text: return check_text<Format, Knot>(input, false);
    case lenient_knot_text: return check_text<Format, Knot>(input, true);
    case any_text: return check_text<Format, known::Any>(input, false);
    case knot_bytes: return check_bytes<Format, Knot>(input);
    default: return check_bytes<Format, known::Any>(input);
  }
}

template <class Format>
bool run(std::string_view input) {
  const std::size_t root = take_choice(input, root_count);
  bool good = false;
  support::at_each_guard(input,
                         [&](std::string_view bytes) { good = check_as<Format>(root, bytes); });
  return good;
}

template <class Format>
std::string seed(Dice& dice) {
  const std::size_t root = dice.below(root_count);
  const std::string bytes = random_wire(oracle_for<Knot>(), dice, 16);
  std::string rest(Format::anys[dice.below(std::size(Format::anys))]);
  if (root == any_bytes) {
    const auto any =
        must(Format::template parse<known::Any>(rest, rereading<known::Any>), "a seed");
    rest = encoded(*any);
  } else if (root != any_text) {
    rest = root == knot_bytes ? bytes : Format::print(decoded<Knot>(bytes)).value_or("");
  }
  return static_cast<char>(root) + rest;
}

}  // namespace

std::vector<Target> format_targets() {
  return {{"text", run<Text>, seed<Text>}, {"json", run<Json>, seed<Json>}};
}

}  // namespace fuzz

#include "formats.hpp"

#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <regex>
#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>

#include "differential/agreement.hpp"
#include "differential/loaded.hpp"

namespace campaign {
namespace {

namespace pb = google::protobuf;
using namespace differential;
using Parsed = wirespan::Result<wirespan::MessageRef, wirespan::ParseError>;

/// Older releases forgive other mistakes, and their JSON knows no group, extension or partial
/// message.
constexpr bool is_recent = GOOGLE_PROTOBUF_VERSION >= 7035000;
constexpr std::size_t mistyped_copies = is_recent ? 6 : 0;

/// The text with a character or a short run added, removed or changed.
std::string mistyped(std::string text, Dice& dice) {
  constexpr std::string_view keys = "0123456789-+.eExfu\\\"' {}[]<>:,;#\n";
  const auto anywhere = [&] { return static_cast<std::size_t>(dice.bits() % (text.size() + 1)); };
  const std::size_t at = anywhere();
  const std::size_t how = dice.below(5);
  if (how <= 1) text.erase(at, 1);
  if (how == 1 || how == 2) text.insert(at, 1, keys[dice.below(keys.size())]);
  if (how == 3) text.erase(at, dice.below(12));
  if (how == 4) text.insert(at, text.substr(anywhere(), dice.below(24)));
  return text;
}

/// Whether docs/safety.md says that only one of the two refuses a text for this cause.
bool is_stated_refusal(const std::string& cause) {
  static const std::regex stated(
      // By wirespan.
      R"(^invalid UTF-8|^invalid escape "\\\\[4-7]|has no value "(\\n|[-+ 0-9])|(integer|enum value) but found)"
      R"(|^a map's key is given twice)"
      // By libprotobuf, which varies its spaces.
      R"(|corrupt +base64|non-number +characters|out +of +range +for +u?int)");
  return std::regex_search(cause, stated);
}

/// Whether libprotobuf's JSON would drop a field that lies in an extension range, and that no known
/// extension has the number of. Ours refuses such a message.
bool has_unlisted_extension(const pb::Message& message) {
  const pb::Descriptor& type = *message.GetDescriptor();
  const pb::Reflection& reflection = *message.GetReflection();
  const pb::UnknownFieldSet& unknown = reflection.GetUnknownFields(message);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const int number = unknown.field(i).number();
    if (type.IsExtensionNumber(number) &&
        type.file()->pool()->FindExtensionByNumber(&type, number) == nullptr)
      return true;
  }
  std::vector<const pb::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const pb::FieldDescriptor* const field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated() && has_unlisted_extension(reflection.GetMessage(message, field)))
      return true;
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      if (has_unlisted_extension(reflection.GetRepeatedMessage(message, field, i))) return true;
    }
  }
  return false;
}

/// One message in both libraries.
struct Pair {
  Pair(const Oracle& type, std::string_view bytes)
      : pool(pool_for(type)),
        loaded(*pool.find_message(type.type().full_name())),
        theirs(type.fresh()),
        ours(must(decode(loaded, bytes, arena, {.partial = true, .extensions = pool}), "decode")) {
    expect(theirs.parse(bytes), "the bytes to print are well-formed");
  }

  void expect_same_values(wirespan::MessageView parsed, const Oracle& expected) const {
    const wirespan::EncodeOptions options{.canonical = true, .partial = true, .extensions = pool};
    expect_same(must(wirespan::encode_to<std::string>(parsed, options), "encode_to"),
                expected.canonical(), "the parsed values");
  }

  /// `refusal` is libprotobuf's, and empty if it has read `expected`.
  void expect_same_parse(const Parsed& parsed, const Oracle& expected, const std::string& refusal,
                         const std::string& text, bool is_mistyped) const try {
    if (parsed && refusal.empty()) return expect_same_values(*parsed, expected);
    const std::string cause = parsed ? refusal : parsed.error().message();
    if (!is_mistyped) throw Mismatch("printed text was refused: " + cause + refusal);
    if ((parsed || refusal.empty()) && !is_stated_refusal(cause))
      throw Mismatch((parsed ? "only libprotobuf refuses it: " : "only wirespan refuses it: ") +
                     cause);
  } catch (const Mismatch& mismatch) {
    throw Mismatch(std::string(mismatch.what()) + "\n in: " + text);
  }

  const wirespan::SchemaPool& pool;
  const wirespan::MessageDescriptor& loaded;
  wirespan::Arena arena;
  Oracle theirs;
  wirespan::MessageRef ours;
};

}  // namespace

std::size_t expect_same_text(const Oracle& type, std::string_view bytes, Dice& dice) {
  const std::string plain = settled(type, bytes).canonical();
  Pair pair(type, plain);
  std::string printed;
  expect(pb::TextFormat::PrintToString(pair.theirs.native(), &printed), "libprotobuf prints");
  expect_same(wirespan::to_text(pair.ours, {.extensions = pair.pool}), printed, "the texts");

  const bool one_line = dice.one_in(2);
  const std::string text = wirespan::to_text(pair.ours, {.one_line = one_line,
                                                         .unknown_fields = false,
                                                         .extensions = pair.pool,
                                                         .keep_utf8 = dice.one_in(2),
                                                         .short_lists = dice.one_in(2)});
  for (std::size_t turn = 0; turn <= mistyped_copies; ++turn) {
    const std::string given = turn == 0 ? text : mistyped(text, dice);
    pb::TextFormat::Parser parser;
    parser.AllowPartialMessage(true);
    const Oracle expected = type.fresh();
    const bool good = parser.ParseFromString(given, &expected.native());
    pair.expect_same_parse(
        from_text(pair.loaded, given, pair.arena, {.partial = true, .extensions = pair.pool}),
        expected, good ? "" : "no cause is given", given, turn != 0);
  }
  return 1 + mistyped_copies;
}

std::size_t expect_same_json(const Oracle& type, std::string_view bytes, Dice& dice) {
  if (!is_recent && type.type().full_name() != "tangle.Plain") return 0;
  Pair pair(type, bytes);

  const auto json =
      wirespan::to_json(pair.ours, {.extensions = pair.pool, .drop_unlisted_extensions = true});
  std::string printed;
  const bool printable = pb::util::MessageToJsonString(pair.theirs.native(), &printed).ok();
  expect(json.has_value() == printable, "both print JSON, or neither");
  if (!json) return 0;
  // libprotobuf's dynamic maps keep superseded entries, which have no part in JSON.
  const Oracle plain = settled(type, bytes);
  expect(wirespan::to_json(pair.ours, {.extensions = pair.pool}).has_value() !=
             has_unlisted_extension(plain.native()),
         "by default, JSON is refused for just the extensions that are not listed");

  std::string values[2];
  for (std::size_t turn = 0; turn < 2 + mistyped_copies; ++turn) {
    const std::string given = turn == 0 ? printed : turn == 1 ? *json : mistyped(*json, dice);
    const Oracle expected = type.fresh();
    const auto status = pb::util::JsonStringToMessage(given, &expected.native());
    const bool is_mistyped = turn >= 2;
    // libprotobuf does not miss required fields here.
    const wirespan::ParseOptions options{
        .partial = true, .extensions = pair.pool, .lenient = is_mistyped};
    pair.expect_same_parse(from_json(pair.loaded, given, pair.arena, options), expected,
                           status.ok() ? "" : status.ToString(), given, is_mistyped);
    if (!is_mistyped) values[turn] = expected.canonical();
  }
  expect_same(values[1], values[0], "the values in the two printings");
  return 2 + mistyped_copies;
}

}  // namespace campaign

// Text and JSON under -ffast-math. Values stand as bits, so that none is computed here.
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/json.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

namespace pb = google::protobuf::wire;

struct Spelling {
  std::string_view bits;  ///< In hexadecimal, the most significant first.
  std::string_view text;
  std::string_view json;
};

template <class M>
std::string bits_of(const wirespan::Result<wirespan::Owned<M>, wirespan::ParseError>& parsed) {
  if (!parsed) return "refused";
  const std::string bytes = *wirespan::encode_to<std::string>(**parsed);
  return bytes.empty() ? "0" : support::to_hex(std::string(bytes.rbegin(), bytes.rend() - 1));
}

template <class M>
void check_both_ways(char tag, std::initializer_list<Spelling> spellings) {
  for (const Spelling& spelling : spellings) {
    const std::string reversed = support::from_hex(spelling.bits) + tag;
    const std::string bytes(reversed.rbegin(), reversed.rend());
    const auto message = wirespan::decode<M>(bytes);
    const std::string text = "value: " + std::string(spelling.text);
    CHECK(wirespan::to_text(*message, {.one_line = true}) == text);
    CHECK(*wirespan::to_json(*message) == spelling.json);
    CHECK(bits_of(wirespan::from_text<M>(text)) == spelling.bits);
    CHECK(bits_of(wirespan::from_json<M>(spelling.json)) == spelling.bits);
  }
}

TEST_CASE("special values are printed and parsed whatever the flags") {
  check_both_ways<pb::DoubleValue>('\x09',
                                   {{"7ff8000000000000", "nan", "\"NaN\""},
                                    {"7ff0000000000000", "inf", "\"Infinity\""},
                                    {"fff0000000000000", "-inf", "\"-Infinity\""},
                                    {"8000000000000000", "-0", "-0.0"},
                                    {"0000000000000001", "4.94065645841247e-324", "5e-324"}});
  check_both_ways<pb::FloatValue>('\x0d', {{"7fc00000", "nan", "\"NaN\""},
                                           {"ff800000", "-inf", "\"-Infinity\""},
                                           {"80000000", "-0", "-0.0"},
                                           {"00000001", "1.40129846e-45", "1e-45"},
                                           {"007fffff", "1.17549421e-38", "1.1754942e-38"},
                                           {"7f7fffff", "3.40282347e+38", "3.40282347e+38"}});
}

TEST_CASE("numbers at the ends of a type's range round alike whatever the flags") {
  const auto as_float = [](const std::string& number) {
    return bits_of(wirespan::from_text<pb::FloatValue>("value: " + number));
  };
  CHECK(as_float("3.4028236e38") == "7f800000");
  CHECK(as_float("-1e999") == "ff800000");
  CHECK(as_float("-1e-999") == "80000000");
  CHECK(as_float("7.1e-46") == "00000001");
  CHECK(as_float("7e-46") == "0");
  CHECK(as_float("16777217") == "4b800000");
  CHECK(as_float("16777219") == "4b800002");
  CHECK(bits_of(wirespan::from_json<pb::FloatValue>("1e39")) == "refused");
  CHECK(bits_of(wirespan::from_json<pb::DoubleValue>("1e999")) == "refused");
  CHECK_FALSE(wirespan::to_json(*wirespan::decode<pb::Value>("\x11\0\0\0\0\0\0\xf0\x7f")));
}

}

// What logs and errors may show, the keys that JSON takes, and what it writes.
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <sstream>
#include <wirespan/any.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/json.hpp>

#include "helpers.hpp"

namespace spelling {

using wirespan::operator==;
using wirespan::operator<<;

struct Login {
  wirespan::String user{};
  std::int32_t pin{};
  wirespan::Repeated<wirespan::String> codes{};
  wirespan::Lazy<Login> vault{};
  wirespan::Lazy<google::protobuf::wire::Any> any{};
  wirespan::UnknownFields<Login> unknown_fields{};
};

struct Keys {
  std::int32_t total{}, tax{}, first{}, second{};
  wirespan::UnknownFields<Keys> unknown_fields{};
};

/// It has a well-known name, and another layout.
struct FalseTime {
  wirespan::String seconds{}, nanos{};
  wirespan::UnknownFields<FalseTime> unknown_fields{};
};

}

template <>
struct wirespan::Schema<spelling::Login> {
  using M = spelling::Login;
  static constexpr std::string_view name = "Login";
  using Fields = Table<Field<1, "user", &M::user>, Field<2, "pin", &M::pin, Rule::debug_redact>,
                       Field<3, "codes", &M::codes, Rule::debug_redact>,
                       Field<4, "vault", &M::vault, Rule::debug_redact>, Field<5, "any", &M::any>>;
};

template <>
struct wirespan::Schema<spelling::Keys> {
  using M = spelling::Keys;
  static constexpr std::string_view name = "Keys";
  using Fields =
      Table<Field<1, "Total", &M::total>, Field<2, "sales_tax", &M::tax, Rule::none, "vat">,
            Field<3, "a_b", &M::first>, Field<4, "aB", &M::second>>;
};

template <>
struct wirespan::Schema<spelling::FalseTime> {
  using M = spelling::FalseTime;
  static constexpr std::string_view name = "google.protobuf.Timestamp";
  using Fields = Table<Field<1, "seconds", &M::seconds>, Field<2, "nanos", &M::nanos>>;
};

namespace spelling {
namespace {

TEST_CASE("logs leave out what is marked, and what may hold it unseen") {
  wirespan::Arena arena;
  const Login inner{.user = "lee", .pin = 1234};
  const auto any = wirespan::pack_any(inner, arena, "t");
  const wirespan::String codes[] = {"a", "b"};
  const Login login{.user = "pat",
                    .pin = 1234,
                    .codes = codes,
                    .vault = &inner,
                    .any = &*any,
                    .unknown_fields = (*wirespan::decode<Login>("\x78\x07")).unknown_fields};
  std::ostringstream log;
  log << login;
  const std::string start =
      R"(user: "pat" pin: [REDACTED] codes: [REDACTED] vault: [REDACTED] any { )";
  CHECK(log.str() == start + R"(type_url: "t/Login" value: [REDACTED] } 15: [REDACTED])");
  CHECK(wirespan::to_text(login,
                          {.one_line = true, .types = wirespan::types<Login>, .redact = true}) ==
        start + R"([t/Login] { user: "lee" pin: [REDACTED] } } 15: [REDACTED])");
  const auto back = wirespan::from_text<Login>(wirespan::to_text(inner));
  CHECK((back && **back == inner));
}

TEST_CASE("errors do not quote what is marked") {
  const wirespan::ParseOptions options{.types = wirespan::types<Login>};
  const auto check_hidden = [](const std::string& message) {
    INFO(message);
    CHECK(message.find("secret") == std::string::npos);
    CHECK(message.find("[REDACTED] at line 1") != std::string::npos);
  };
  for (const char* text : {"pin: secret", "pin secret", "codes: ['a' secret]",
                           "vault { user: secret }", "any { [t/Login] { pin: secret } }"}) {
    check_hidden(wirespan::from_text<Login>(text, options).error().message());
  }
  for (const char* json :
       {R"({"pin": "secret"})", R"({"pin": secret})", R"({"codes": [secret]})",
        R"({"vault": {"secret": 1}})", R"({"any": {"pin": secret, "@type": "t/Login"}})",
        R"({"any": {"pin": "secret", "@type": "t/Login"}})"}) {
    check_hidden(wirespan::from_json<Login>(json, options).error().message());
  }
  CHECK(wirespan::from_json<Login>(R"({"user": plain})")
            .error()
            .message()
            .starts_with(R"(expected a value but found "plain")"));
}

TEST_CASE("JSON takes every key that libprotobuf does, in any order") {
  const auto read = [](const char* json) {
    return formats::outcome(wirespan::from_json<Keys>(json));
  };
  CHECK(read(R"({"total": 1, "salesTax": 2})") == "Total: 1 sales_tax: 2");
  CHECK(read(R"({"Total": 1, "sales_tax": 2})") == "Total: 1 sales_tax: 2");
  CHECK(read(R"({"vat": 2, "aB": 3})") == "sales_tax: 2 a_b: 3");
  CHECK(read(R"({"aB": 3, "vat": 2})") == "sales_tax: 2 a_b: 3");
  CHECK(
      read(R"({"vat": 1, "salesTax": 2})").starts_with(R"(the field "sales_tax" is given twice)"));
  CHECK(read(R"({"TOTAL": 1})").starts_with("Keys has no field"));
}

TEST_CASE("a well-known name alone gives a type no form of its own") {
  CHECK(*wirespan::to_json(FalseTime{.seconds = "a"}) == R"({"seconds":"a"})");
  CHECK_FALSE(wirespan::from_json<FalseTime>(R"("1972-01-01T10:00:20Z")"));
}

template <class Theirs, class Ours, class T>
void check_json(const T& value) {
  Theirs theirs;
  theirs.set_value(value);
  std::string expected;
  REQUIRE(google::protobuf::util::MessageToJsonString(theirs, &expected).ok());
  CHECK(*wirespan::to_json(Ours{.value = value}) == expected);
}

TEST_CASE("JSON has libprotobuf's numbers and escapes") {
  namespace theirs = google::protobuf;
  for (const double number :
       {1e5, 1e14, 1e15, 1e21, 1e-4, 1e-5, 0.1 + 0.2, 1.0 / 3, -123456789.0}) {
    check_json<theirs::DoubleValue, formats::known::DoubleValue>(number);
    check_json<theirs::FloatValue, formats::known::FloatValue>(static_cast<float>(number));
  }
  for (const std::uint32_t first : {0x1U, 0x600U, 0x1780U, 0x2000U, 0xfe80U, 0x1d100U, 0xe0000U}) {
    std::string text;
    for (std::uint32_t point = first; point < first + 0x180; ++point) {
      const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      text += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | point >> 6 * more);
      for (int i = more; i-- != 0;) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
    }
    check_json<theirs::StringValue, formats::known::StringValue>(text);
  }
}

}
}

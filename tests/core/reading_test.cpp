// Errors, accessors, peek, extensions and the untyped reader.
#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>

#include "helpers.hpp"

namespace {

namespace tf = tensorflow::wire;

template <class M>
std::string complaint(const std::string& bytes) {
  return wirespan::validate<M>(bytes).error().message();
}

std::string nested(int levels, std::string bytes) {
  for (int i = 0; i < levels; ++i) bytes = record(18, bytes);
  return bytes;
}

}

TEST_CASE("an error names the cause, the byte and the field") {
  const std::string links = record(1, "") + record(1, from_hex("12056162"));
  const auto result = wirespan::validate<tf::DeviceAttributes>(record(5, record(3, links)));
  CHECK(result.error().code() == ErrorCode::truncated);
  CHECK(result.error().offset() == 8);
  CHECK(result.error().path() == "locality.links.link[1].type");
  CHECK(result.error().message() == "truncated string at byte 8, in locality.links.link[1].type");

  CHECK(complaint<p3::All>(from_hex("08017201ff")) == "invalid UTF-8 at byte 2, in str");
  CHECK(complaint<p3::All>(from_hex("080100")) == "invalid tag at byte 2");
  CHECK(complaint<p3::All>(from_hex("a3380880")) == "truncated field at byte 2, in 900.1");
  CHECK(complaint<p2::All>(from_hex("db050801")) == "truncated group at byte 0, in grp");
  CHECK(complaint<p3::All>(from_hex("ca04060a016b120108")) ==
        "truncated number at byte 8, in m_leaf[0].value.a");
  CHECK(complaint<p2::NeedBox>(from_hex("1204080010001200")) ==
        "missing required fields id, hue at byte 8, in many[1]");
  CHECK(wirespan::validate<p3::All>(nested(20, from_hex("7201ff"))).error().path() ==
        "child.child.child.child...child.child.child.str");
}

TEST_CASE("an error says when the input is plainly not protobuf") {
  const auto hints = [](const std::string& bytes, const char* word) {
    return complaint<tf::DeviceAttributes>(bytes).find(word) != std::string::npos;
  };
  CHECK(hints(from_hex("1f8b0800000000000003"), "gzip"));
  CHECK(hints("name: \"/device:CPU:0\"\r\nmemory_limit: 5\r\n", "text"));
  CHECK(hints("\xef\xbb\xbf{\"name\": \"cpu\"}", "text"));
  CHECK(hints(from_hex("fffe6e0061006d006500"), "UTF-16"));
  CHECK(hints(from_hex("020000000000000078270b34080100000000"), "TFRecord"));
  CHECK_FALSE(hints(record(1, std::string(40, 'a')).substr(0, 30), "text"));
}

TEST_CASE("callers can change the depth limit") {
  CHECK(wirespan::validate<p3::All>(nested(3, ""), {.max_depth = 3}));
  CHECK(wirespan::validate<p3::All>(nested(4, ""), {.max_depth = 3}).error().code() ==
        ErrorCode::too_deep);
  CHECK(wirespan::validate<p3::All>(nested(300, ""), {.max_depth = 300}));
}

TEST_CASE("a declared group counts as a level") {
  const std::string group = nested(3, from_hex("db05dc05"));
  CHECK(wirespan::validate<p2::All>(group, {.max_depth = 4}));
  CHECK(wirespan::validate<p2::All>(group, {.max_depth = 3}).error().code() == ErrorCode::too_deep);
}

TEST_CASE("a varint in the middle of a packed run may have ten bytes, and no more") {
  const auto run = [](std::size_t size) {
    return record(22, "\x01" + std::string(size - 1, '\x80') + "\x01\x01");
  };
  CHECK(wirespan::validate<p3::All>(run(10)));
  CHECK(wirespan::validate<p3::All>(run(11)).error().code() == ErrorCode::invalid_packed);
}

TEST_CASE("absent fields read as their defaults") {
  const p2::All empty;
  CHECK(empty.d_i32() == -7);
  CHECK(empty.d_str() == "seven");
  // NOLINTNEXTLINE(bugprone-string-literal-with-embedded-nul): Bytes takes a literal whole.
  CHECK(empty.d_blob() == "a\000\377");
  CHECK(empty.rank() == p2::Rank::RANK_FIVE);
  CHECK(empty.child().child().d_flag());
  CHECK_FALSE(empty.d_i32.has_value());
  CHECK(empty.pick.which() == p2::All::Pick::Case::none);
  CHECK(empty.pick.o_child().d_i32() == -7);
}

TEST_CASE("a repeated field reads alike by every accessor") {
  const auto message = parse_hex<p3::All>("aa01020102a801031009aa0100aa01020405a80106");
  const std::vector<std::int32_t> expected{1, 2, 3, 4, 5, 6};
  wirespan::Arena arena;
  CHECK(to_vector(message->p_i32) == expected);
  CHECK(to_vector(message->p_i32.index(arena)) == expected);
  CHECK(message->p_i32.size() == 6);
  CHECK(*message->p_i32.nth(4) == 5);
  CHECK_FALSE(message->p_i32.nth(6));
  std::vector<std::int32_t> some(4);
  CHECK(message->p_i32.copy_to(some) == 4);
  CHECK(some == std::vector<std::int32_t>{1, 2, 3, 4});
}

TEST_CASE("a map is counted and searched by its last entries") {
  const auto message = parse_hex<p3::All>("ba040408021014ba04040801100aba040408021015");
  wirespan::Arena arena;
  CHECK(message->m_i32.size() == 2);
  CHECK(message->m_i32.as_written().size() == 3);
  CHECK(*message->m_i32.find(2) == 21);
  CHECK_FALSE(message->m_i32.find(3));
  const auto index = message->m_i32.index(arena);
  REQUIRE(index.size() == 2);
  CHECK(index[0].key == 1);
  CHECK(*index.find(2) == 21);
  CHECK(index.find(3) == nullptr);
}

TEST_CASE("a loop over the member of a temporary does not dangle") {
  const std::string bytes = record(5, record(3, record(1, record(2, "NVLink"))));
  std::string types;
  for (const auto link : (*wirespan::decode<tf::DeviceAttributes>(bytes)).locality().links().link) {
    types += link.type;
  }
  CHECK(types == "NVLink");
}

TEST_CASE("bytes are read as numbers at any alignment") {
  const std::string bytes = from_hex("ff0000803f00000040");
  const auto floats = wirespan::Bytes(bytes.data() + 1, 8).as<float>();
  CHECK(to_vector(*floats) == std::vector<float>{1, 2});
  CHECK(wirespan::Bytes(bytes).as<float>().error().code() == ErrorCode::invalid_packed);
}

TEST_CASE("undeclared values of a closed enum appear only among the unknown fields") {
  const auto message = parse_hex<p2::All>("920203014d02");
  CHECK(to_vector(message->p_hue) == std::vector{p2::Hue::HUE_RED, p2::Hue::HUE_BLUE});
  CHECK(to_vector(message->unknown_fields) ==
        std::vector<wirespan::RawField>{{34, wirespan::WireType::varint, 77}});
}

TEST_CASE("peek checks only what it returns, and reports offsets in the whole input") {
  const std::string bytes = from_hex("0805") + record(17, from_hex("08071a01ff"));
  const auto fields = wirespan::peek<p3::All>(bytes).get<&p3::All::i32, &p3::All::leaf>();
  REQUIRE(fields);
  const auto [number, leaf] = *fields;
  CHECK(number == 5);
  CHECK(*leaf.get<&p3::All::Leaf::a>() == 7);
  CHECK(leaf.get<&p3::All::Leaf::s>().error().message() == "invalid UTF-8 at byte 7, in s");
  CHECK(leaf.decode().error().offset() == 7);
}

TEST_CASE("peek merges pieces, and lets the last value win") {
  using Case = p3::All::Pick::Case;
  const std::string bytes =
      from_hex("08018a040208019201020805e803058a040210028a040220039201021007080209");
  CHECK(wirespan::peek<p3::All>(bytes).get<&p3::All::i32>().error().code() == ErrorCode::truncated);

  const auto root = wirespan::peek<p3::All>({bytes.data(), bytes.size() - 1});
  const auto [number, child, which, leaf, loser] =
      *root.get<&p3::All::i32, &p3::All::child, &p3::All::pick, Case::o_leaf, Case::o_i32>();
  CHECK(number == 2);
  CHECK(hex_of(*child.decode()) == "08051007");
  CHECK(which == Case::o_leaf);
  CHECK(hex_of(*leaf.decode()) == "1002220103");
  CHECK_FALSE(loser.has_value());
}

TEST_CASE("a visitor gets each element once, and its error ends the scan") {
  const std::string bytes = from_hex("aa01020102a80103aa010104");
  std::vector<std::int32_t> seen;
  const auto collect =
      wirespan::each<&p3::All::p_i32>([&](std::int32_t value) { seen.push_back(value); });
  CHECK(wirespan::peek<p3::All>(bytes).get(collect));
  CHECK(seen == std::vector<std::int32_t>{1, 2, 3, 4});

  const std::string leaves = record(57, from_hex("1a01ff")) + record(57, "");
  int calls = 0;
  const auto result = wirespan::peek<p3::All>(leaves).get(wirespan::each<&p3::All::r_leaf>(
      [&](wirespan::Peek<p3::All::Leaf> leaf) { return ++calls, leaf.get<&p3::All::Leaf::s>(); }));
  CHECK(result.error().code() == ErrorCode::invalid_utf8);
  CHECK(calls == 1);
}

TEST_CASE("an extension is checked when it is read") {
  const auto decoded = parse_hex<p2::All>("a00601aa06020801b206020102b00603aa06021002a00605");
  p2::All message = *decoded;
  wirespan::Arena arena;
  CHECK((*get_extension(message, p2::x_i32))() == 5);
  CHECK(hex_of((*get_extension(message, p2::x_leaf))()) == "08011002");
  CHECK(to_vector(*get_extension(message, p2::x_packed)) == std::vector<std::int32_t>{-1, 1, -2});

  REQUIRE(set_extension(message, p2::x_leaf, {}, arena));
  REQUIRE(set_extension(message, p2::x_i32, 9, arena));
  CHECK(hex_of(message) == "b206020102b00603a00609");

  const auto damaged = parse_hex<p2::All>("aa060108");
  CHECK(get_extension(*damaged, p2::x_leaf).error().code() == ErrorCode::truncated);
  CHECK_FALSE(wirespan::validate<p2::All>(from_hex("aa060108"),
                                          {.extensions = wirespan::extensions<p2::x_leaf>}));
}

TEST_CASE("the untyped reader reads what the untyped writer wrote") {
  using wirespan::WireType;
  const std::vector<wirespan::RawField> fields{{1, WireType::varint, 300},
                                               {2, WireType::fixed32, 7},
                                               {3, WireType::fixed64, 8},
                                               {4, WireType::length_delimited, 0, "ab"},
                                               {5, WireType::group, 0, "\x08\x01"}};
  std::string buffer(25, '\0');
  wirespan::RawWriter writer(buffer);
  for (const wirespan::RawField& field : fields) writer.write(field);
  REQUIRE(writer.finish());
  CHECK(support::to_hex(buffer) == "08ac021507000000190800000000000000220261622b08012c");
  wirespan::RawReader reader(buffer);
  for (const wirespan::RawField& field : fields) CHECK(*reader.next() == field);
  CHECK(reader.done());

  writer.varint(1, 1);
  CHECK(writer.finish().error().size_needed() == 27);
  writer.varint(0, 1);
  CHECK(writer.finish().error().code() == ErrorCode::invalid_tag);
  CHECK(wirespan::RawReader("\x12\x05").next().error().message() ==
        "truncated field at byte 0, in 2");
}

TEST_CASE("numbers are iterated across batches, whatever their lengths and records") {
  const int widest = GENERATE(7, 14, 28, 35, 64);
  std::vector<std::int64_t> values;
  std::uint64_t state = 1;
  for (int count = 0; count < 300; count += 1 + count / 40) {
    while (std::ssize(values) < count) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      values.push_back(static_cast<std::int64_t>(state) >>
                       (63 - (state >> 20) % static_cast<unsigned>(widest)));
    }
    const std::vector<std::int32_t> narrow(values.begin(), values.end());
    const std::vector<std::uint64_t> positive(values.begin(), values.end());
    const std::vector<double> reals(values.begin(), values.end());
    const p3::All built{.p_i32 = narrow,
                        .p_u64 = positive,
                        .p_s32 = narrow,
                        .p_s64 = values,
                        .p_dbl = reals,
                        .r_s64 = values};
    const auto read = parse_hex<p3::All>(hex_of(built));
    for (const p3::All& message : {built, *read}) {
      REQUIRE(to_vector(message.p_i32) == narrow);
      REQUIRE(to_vector(message.p_u64) == positive);
      REQUIRE(to_vector(message.p_s32) == narrow);
      REQUIRE(to_vector(message.p_s64) == values);
      REQUIRE(to_vector(message.p_dbl) == reals);
      REQUIRE(to_vector(message.r_s64) == values);
    }
  }
}

TEST_CASE("a byte that is not UTF-8 is found at any place in text of any length") {
  std::array<std::byte, 400> buffer;
  for (std::size_t size = 1; size < 280; size += size < 70 ? 1 : 7) {
    std::string text(size, 'a');
    const p3::All::Leaf leaf{.s = text};
    const std::string padding = record(900, std::string(size % 2 * 40, '\xff'));
    REQUIRE(wirespan::Bytes(*wirespan::encode(leaf, buffer)) == record(3, text));
    REQUIRE(wirespan::validate<p3::All::Leaf>(record(3, text) + padding));
    bool missed = false;
    for (char& byte : text) {
      byte = '\x80';
      missed = missed || wirespan::validate<p3::All::Leaf>(record(3, text) + padding) ||
               wirespan::encode(leaf, buffer) || wirespan::encode(p3::All{.leaf = &leaf}, buffer);
      byte = 'a';
    }
    REQUIRE_FALSE(missed);
  }
}

// The names that the manual shows, on structs with hand-written tables.
// Change a line here only together with an entry in CHANGELOG.md: users have such lines too.
#include <memory_resource>
#include <sstream>

#include <wirespan/absl.hpp>
#include <wirespan/any.hpp>
#include <wirespan/iostream.hpp>
#include <wirespan/json.hpp>
#include <wirespan/pieces.hpp>
#include <wirespan/records.hpp>
#include <wirespan/reflection.hpp>
#include <wirespan/schema.hpp>
#include <wirespan/text.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/wirespan.hpp>
#include <wirespan/writer.hpp>

#include "support/catch.hpp"

namespace ws = wirespan;

namespace shop {

enum class Size : std::int32_t { small = 0, large = 1 };

struct Item {
  ws::String name{};
  ws::Bytes blob{};
  ws::Optional<std::int32_t, -7> count{};
  ws::Optional<Size> size{};
  ws::Lazy<Item> part{};
  ws::Repeated<std::int64_t, ws::Rule::zigzag> deltas{};
  ws::Repeated<Item> extras{};
  ws::Map<ws::String, Item> by_name{};
  union Pay {
    enum class Case : std::uint32_t { none = 0, cash = 9, swap = 10 };
    ws::Which<Case> which{};
    ws::Alternative<Case::cash, std::uint32_t, 5> cash;
    ws::Alternative<Case::swap, ws::Lazy<Item>> swap;
  };
  Pay pay{};
  ws::UnknownFields<Item> unknown_fields{};
};

struct Label {
  ws::Optional<ws::String, "none"> text{};
  ws::Lazy<Item> item{};
};

struct Bag {
  ws::UnknownFields<Bag> unknown_fields{};
};

inline constexpr ws::Extension<Item, 100, "shop.rank", ws::Optional<std::int32_t>, ws::Rule::zigzag>
    rank{};
inline constexpr ws::Extension<Bag, 100, "shop.content", ws::Lazy<Item>> content{};

using ws::operator==;
using ws::operator<<;

}

using shop::Item;

template <>
struct wirespan::Schema<shop::Size> {
  static constexpr std::string_view name = "shop.Size";
  static constexpr EnumValue values[] = {{"SMALL", 0}, {"LARGE", 1}};
};
template <>
struct wirespan::Schema<Item> {
  static constexpr std::string_view name = "shop.Item";
  static constexpr std::string_view reserved_names[] = {"old"};
  using Fields =
      Table<Field<1, "name", &Item::name>, Field<2, "blob", &Item::blob, Rule::none, "data">,
            Field<3, "count", &Item::count>, Field<4, "size", &Item::size, Rule::closed>,
            Field<5, "part", &Item::part>, Field<6, "deltas", &Item::deltas, Rule::unpacked>,
            Field<7, "extras", &Item::extras>, Field<8, "by_name", &Item::by_name>,
            OneofField<9, "cash", "pay", &Item::pay, &Item::Pay::cash, Rule::fixed>,
            OneofField<10, "swap", "pay", &Item::pay, &Item::Pay::swap>>;
};
template <>
struct wirespan::Schema<shop::Label> {
  static constexpr std::string_view name = "shop.Label";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "text", &shop::Label::text, Rule::required | Rule::unchecked_utf8>,
                       Field<2, "item", &shop::Label::item, Rule::group>>;
};
template <>
struct wirespan::Schema<shop::Bag> {
  static constexpr std::string_view name = "shop.Bag";
  static constexpr bool message_set = true;
  using Fields = Table<>;
};

extern template struct wirespan::Codec<Item>;
template struct wirespan::Codec<Item>;

namespace {

constexpr ws::Extensions known = ws::extensions<shop::rank, shop::content>;
constexpr ws::DecodeOptions reading{.partial = false, .max_depth = 50, .extensions = known};
constexpr ws::EncodeOptions writing{
    .canonical = true, .partial = false, .max_depth = 50, .extensions = known};
constexpr Item pen{.name = "pen"};
constexpr ws::Bytes pen_bytes = "\x0a\x03pen";

static_assert(ws::Message<Item>);
static_assert(ws::default_max_depth == 100 && ws::depth_ceiling >= 1000 &&
              ws::max_split_levels >= 16);
static_assert(ws::max_visits_per_byte >= 64);
static_assert(ws::max_message_size == 0x7fffffff);
static_assert(ws::max_field_number == 536870911);
static_assert(ws::large_payload_size > 0);

}

TEST_CASE("errors and results") {
  using enum ws::ErrorCode;
  for (const ws::ErrorCode code :
       {truncated, invalid_tag, invalid_varint, invalid_length, invalid_packed, invalid_utf8,
        unmatched_group, missing_required, too_deep, too_large, too_fragmented, buffer_too_small,
        buffer_in_use, wrong_type, no_such_field, checksum_mismatch, io_failure, writer_busy}) {
    CHECK(ws::Error(code).message() != ws::Error(ok).message());
  }
  const ws::Result<void> cut = ws::validate<Item>("\x0a\x03p", reading);
  const ws::Error error = cut.error();
  CHECK(!cut);
  CHECK(!cut.has_value());
  CHECK(error.code() == truncated);
  CHECK(error.path() == "name");
  CHECK(error.shifted(4).offset() == 4);
  CHECK(ws::Result<int>(error).value_or(3) == 3);
  CHECK(*ws::Maybe<int>(1) == 1);
  CHECK(!ws::Maybe<int>().has_value());
}

TEST_CASE("members, arenas and edits") {
  std::pmr::monotonic_buffer_resource resource;
  std::array<std::byte, 256> memory;
  ws::Arena fixed(memory);
  ws::Arena arena(&resource);
  const ws::Arena::ExhaustionHandler handler = [](std::size_t) { throw std::bad_alloc(); };
  fixed.on_exhaustion(handler);
  CHECK_THROWS(fixed.allocate(100, 8));
  fixed.reset();

  const std::vector<std::uint8_t> four{1, 0, 0, 0};
  Item item{.name = arena.copy(std::string("box")),
            .blob = arena.copy(four),
            .part = arena.make(pen),
            .deltas = arena.array<std::int64_t>({1, 2}),
            .extras = arena.array(std::vector{pen}),
            .by_name = arena.map<ws::String, Item>({{"a", pen}}),
            .pay = {.swap = &pen}};
  const ws::Unaligned<std::int32_t> numbers = *item.blob.as<std::int32_t>();
  std::int32_t number[1];
  CHECK(numbers.size() == 1);
  CHECK(!numbers.empty());
  CHECK(numbers[0] == *numbers.begin());
  CHECK(numbers.copy_to(number) == 1);
  CHECK(item.blob == four);
  CHECK(std::span<const std::byte>(item.blob).size() == 4);
  CHECK(item.count() == -7);
  CHECK(!item.count.has_value());
  CHECK(item.pay.cash() == 5);
  CHECK(shop::Label{}.text() == "none");
  CHECK(item.part.has_value());
  CHECK(item.part() == item.pay.swap());
  CHECK(item.pay.which() == Item::Pay::Case::swap);

  const std::pair<std::string, Item> pairs[] = {{"a", pen}};
  item.by_name = arena.map<ws::String, Item>(pairs);
  item.pay.cash = {};
  CHECK(item.pay.swap.has_value());

  item.part.edit(arena, [](auto& part) { part.count = 1; });
  item.pay.swap.edit(arena, [](auto& swap) { swap.size = shop::Size::large; });
  item.deltas.push_back(arena, 3);
  item.deltas.edit(arena, [](auto& values) { values[0] = 9; });
  CHECK(item.deltas.erase(arena, 1));
  CHECK(item.deltas.erase_if(arena, [](std::int64_t d) { return d == 3; }) == 1);
  std::int64_t delta[1];
  CHECK(item.deltas.size() == 1);
  CHECK(!item.deltas.empty());
  CHECK(*item.deltas.nth(0) == 9);
  CHECK(item.deltas.copy_to(delta) == 1);
  CHECK(item.deltas.index(arena)[0] == 9);
  item.by_name.push_back(arena, ws::Entry<ws::String, Item>{.key = "b", .value = pen});
  item.by_name.edit(arena, "c", [](Item& named) { named.count = 2; });
  const ws::MapIndex<ws::String, Item> index = item.by_name.index(arena);
  CHECK(index.size() == 3);
  CHECK(*index.find("b") == *item.by_name.find("a"));
  CHECK(item.by_name.erase(arena, "a"));

  CHECK(ws::set_extension(item, shop::rank, -1, arena));
  CHECK((*ws::get_extension(item, shop::rank, reading))() == -1);
  CHECK(!item.unknown_fields.empty());
  CHECK((*item.unknown_fields.begin()).number == shop::rank.number);
  shop::Bag bag;
  CHECK(ws::set_extension(bag, shop::content, &pen, arena));
  CHECK((*ws::get_extension(bag, shop::content, arena))() == pen);
}

TEST_CASE("whole messages") {
  ws::Arena arena;
  std::array<char, 64> buffer;
  CHECK(*ws::decode<Item>(pen_bytes, reading) == pen);
  CHECK(pen_bytes == *ws::encode(pen, buffer));
  CHECK(pen_bytes == *ws::encode(pen, buffer, writing));
  CHECK(ws::encode(pen, std::span(buffer).first(1)).error().size_needed() ==
        *ws::encoded_size(pen, writing));
  auto bytes = *ws::encode_to<std::vector<std::byte>>(pen, writing);
  CHECK(*ws::append_to(bytes, pen, writing) == 5);

  Item merged = *ws::clone(Item{}, arena);
  CHECK(ws::merge(merged, pen, arena));
  CHECK(ws::merge(
      merged, bytes, arena,
      ws::MergeOptions{.borrow = true, .partial = true, .max_depth = 5, .extensions = known}));
  CHECK(ws::equal(merged, pen, known));
  CHECK(ws::hash(merged) == std::hash<Item>{}(pen));
  CHECK((*ws::missing_required(shop::Label{}, known)).size() == 1);

  const auto payload = std::make_shared<const std::string>("abc");
  Item holder;
  holder.blob = *payload;
  ws::Owned<Item> owned(holder, ws::Pin{payload, *payload});
  CHECK(owned->blob.data() == ws::Bytes(*payload).data());
  owned.clear();
  CHECK(payload.use_count() == 1);
  owned = pen;
  CHECK(owned == ws::Owned<Item>(pen));
  CHECK(owned == *ws::Owned<Item>::decode(pen_bytes, reading));
  CHECK(std::hash<ws::Owned<Item>>{}(owned) == ws::hash(*owned));

  const auto any = *ws::pack_any(pen, arena, "example.com/", writing);
  CHECK(ws::any_holds<Item>(any));
  CHECK(*ws::unpack_any<Item>(any, reading) == pen);
}

TEST_CASE("peek, the writers and the untyped reader") {
  std::array<std::byte, 128> buffer;
  const auto bytes = ws::write<Item>(
      buffer,
      [](ws::Writer<Item>& item) {
        item.splice(pen_bytes);
        item.merge(pen);
        item.open<&Item::part>([](ws::Writer<Item>& part) { part.set<&Item::count>(1); });
        item.add_all<&Item::deltas>(std::array<std::int64_t, 2>{1, 2});
        item.add<&Item::extras>(pen);
        item.add<&Item::by_name>("a", pen);
        item.open<&Item::by_name>("b", [](ws::Writer<Item>&) {});
        item.set<Item::Pay::Case::cash>(4U);
        item.set<shop::rank>(1);
        item.checkpoint();
        item.set<&Item::name>("\xff");
        if (!item.status()) item.roll_back();
      },
      ws::WriteOptions{.partial = false, .max_depth = 5, .extensions = known});

  std::int64_t sum = 0;
  const auto fields = ws::peek<Item>(*bytes, 5)
                          .get<&Item::part, &Item::extras, &Item::by_name, Item::Pay::Case::cash>(
                              ws::each<&Item::deltas>([&](std::int64_t delta) { sum += delta; }));
  const std::tuple<ws::Peek<Item>, ws::PeekRepeated<Item>, ws::PeekMap<ws::String, Item>,
                   ws::Optional<std::uint32_t, 5>>
      all = *fields;
  const auto& [part, extras, by_name, cash] = all;
  CHECK(sum == 3);
  CHECK(part.has_value());
  CHECK((*part.get<&Item::count>())() == 1);
  CHECK(cash() == 4);
  CHECK(extras.size() == 1);
  CHECK(!by_name.empty());
  CHECK(*(*by_name.find("a")).decode({.extensions = known}) == pen);

  ws::RawWriter writer(buffer);
  writer.varint(1, 1);
  writer.fixed32(2, 2);
  writer.fixed64(3, 3);
  writer.bytes(4, "a");
  writer.write(
      ws::RawField{.number = 5, .wire_type = ws::WireType::group, .value = 0, .payload = ""});
  ws::RawReader reader(*writer.finish());
  using enum ws::WireType;
  for (const ws::WireType type : {varint, fixed32, fixed64, length_delimited, group}) {
    CHECK((*reader.next()).wire_type == type);
  }
  CHECK(reader.done());
  CHECK(reader.offset() == 21);
}

TEST_CASE("reflection") {
  STATIC_REQUIRE(ws::type_name<Item> == "shop.Item");
  STATIC_REQUIRE(ws::field_number<&Item::part> == 5);
  STATIC_REQUIRE(ws::field_name<&Item::part> == "part");
  STATIC_REQUIRE(ws::enum_name(*ws::enum_from_name<shop::Size>("LARGE")) == "LARGE");
  std::ostringstream printed;
  ws::operator<<(printed, shop::Size::large);
  CHECK(printed.str() == "LARGE");
  std::uint32_t numbers = 0;
  ws::for_each_field(
      pen, [&](auto field, const auto&) { numbers += field.name.empty() ? 0 : field.number; });
  CHECK(numbers == 55);

  const ws::MessageDescriptor& type = ws::descriptor<Item>();
  const ws::FieldDescriptor& size = *type.find("size");
  const ws::EnumDescriptor& sizes = *size.enumeration;
  CHECK(type.name == "shop.Item");
  CHECK(type.fields.size() == 10);
  CHECK(type.reserved_names.size() == 1);
  CHECK(!type.message_set);
  CHECK(size.number == 4);
  CHECK(size.type == ws::FieldType::enumeration);
  CHECK(size.shape == ws::Shape::optional);
  CHECK(size.has(ws::Rule::closed));
  CHECK(size.wire_type == ws::WireType::varint);
  CHECK(size.oneof == nullptr);
  CHECK(size.json_name == nullptr);
  CHECK(sizes.name == "shop.Size");
  CHECK(sizes.find(1) == sizes.find("LARGE"));
  CHECK(sizes.values[1].number == 1);
  CHECK(type.find(5U)->message() == &type);
  CHECK(known[0].field().name == "shop.rank");
  CHECK(known[0].extends(type));

  ws::Arena arena;
  Item item;
  const ws::MessageRef ref(item);
  CHECK(ref.set(ws::FieldKey(size), 1));
  CHECK(ref.clear(4));
  CHECK(ref.edit("part", arena, [](ws::MessageRef child) { return child.set("name", "pen"); }));
  CHECK(ref.push_back("deltas", arena, 1));
  CHECK(ref.push_back("by_name", arena, "a", ws::MessageView(pen)));
  const ws::MessageView view = ws::MessageView(item).unpack(arena);
  const ws::Value part = *view.get("part");
  CHECK(*view.has("part"));
  CHECK(*std::get<ws::MessageView>(part).as<Item>() == pen);
  CHECK(&view.descriptor() == &type);
  CHECK((*view.elements("deltas", arena)).size() == 1);
  CHECK((*view.entries("by_name", arena)).size() == 1);
}

TEST_CASE("pieces, records and streams") {
  ws::Arena arena;
  std::array<std::byte, 64> buffer;
  CHECK(*ws::encode_to_sink(
            pen, buffer, [](ws::Bytes piece) { return piece == pen_bytes; }, writing) == 5);
  CHECK((*ws::encode_to_pieces(pen, arena, writing))[0] == pen_bytes);

  CHECK((*ws::encode_record(pen_bytes, ws::Framing::delimited, buffer)).size() == 6);
  const ws::Bytes framed = *ws::encode_record(pen, ws::Framing::tfrecord, buffer, writing);
  ws::RecordReader reader(framed, ws::Framing::tfrecord, 100);
  const ws::FrameView frame = *reader.next();
  CHECK(reader.done());
  CHECK(reader.offset() == 21);
  CHECK(frame.offset < 21);
  CHECK(frame.payload == pen_bytes);
  CHECK(*frame.decode<Item>(reading) == pen);
  ws::RecordFeeder feeder(ws::Framing::tfrecord, 100);
  CHECK(feeder.feed(framed, [](const ws::Frame&) {}));
  CHECK(feeder.finish());
  CHECK(feeder.offset() == 21);

  std::stringstream stream;
  ws::StreamRecordWriter out(stream, ws::Framing::delimited);
  CHECK(out.write(pen, writing));
  CHECK(out.write(pen_bytes));
  CHECK(out.flush());
  CHECK(ws::write_message(stream, pen, writing));
  CHECK(ws::write_message(stream, pen));
  ws::StreamRecordReader in(stream, ws::Framing::delimited, 100);
  CHECK(!in.done());
  CHECK(in.next());
  CHECK(in.next());
  CHECK(in.offset() == 12);
  const auto first = ws::read_sized_message<Item>(stream, 5, reading);
  CHECK(*first == *ws::read_message<Item>(stream, reading, 100));
}

TEST_CASE("text and JSON") {
  constexpr ws::Types types = ws::types<Item>;
  const ws::ParseOptions parsing{.ignore_unknown_fields = true,
                                 .merge = true,
                                 .partial = true,
                                 .max_depth = 9,
                                 .extensions = known,
                                 .types = types};
  const std::string text = ws::to_text(
      pen, ws::TextOptions{
               .one_line = true, .unknown_fields = false, .extensions = known, .types = types});
  std::ostringstream stream;
  stream << pen;
  CHECK(stream.str() == text);
  const std::string json = *ws::to_json(pen, ws::JsonOptions{.indent = 2,
                                                             .schema_names = true,
                                                             .print_defaults = true,
                                                             .enums_as_numbers = true,
                                                             .max_depth = 9,
                                                             .extensions = known,
                                                             .types = types});
  ws::Arena arena;
  CHECK(*ws::from_text<Item>(text, arena, parsing) == pen);
  CHECK(*ws::from_json<Item>(json, arena, parsing) == pen);
  CHECK(*ws::from_text<Item>(text, parsing) == *ws::from_json<Item>(json, parsing));

  const ws::ParseError unread = ws::from_text<Item>("part { x: 1 }").error();
  CHECK(unread.line() == 1);
  CHECK(unread.column() == 8);
  CHECK(unread.path() == "part");
  CHECK(!unread.message().empty());
  const ws::PrintError unprinted = ws::to_json(Item{.name = "\xff"}).error();
  CHECK(unprinted.path() == "name");
  CHECK(!unprinted.message().empty());
}

TEST_CASE("Abseil") {
  const ws::Owned<Item> owned(pen);
  CHECK(!ws::to_status(ws::Error(ws::ErrorCode::truncated)).ok());
  CHECK(ws::to_status(ws::encoded_size(pen)).ok());
  const absl::StatusOr<absl::Cord> cord = ws::to_status_or(ws::encode_to_cord(pen, writing));
  CHECK(*ws::decode_cord<Item>(*cord, reading) == owned);
  CHECK(*ws::encode_to_cord(owned, writing) == *cord);
}

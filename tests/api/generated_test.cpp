// The names that the manual shows, on a generated schema. Those of gRPC are in tests/services.
// Change a line here only together with an entry in CHANGELOG.md: users have such lines too.
#include <sstream>

#include <ticket.wirespan.compiled.hpp>
#include <wirespan/absl.hpp>
#include <wirespan/absl_time.hpp>
#include <wirespan/any.hpp>
#include <wirespan/compiled.hpp>
#include <wirespan/diff.hpp>
#include <wirespan/dynamic.hpp>
#include <wirespan/example.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/google/protobuf/any.wirespan.mutable.hpp>
#include <wirespan/json.hpp>
#include <wirespan/matchers.hpp>
#include <wirespan/mutable.hpp>
#include <wirespan/reader.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/struct.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/time.hpp>
#include <wirespan/well_known_types.hpp>
#include <wirespan/zlib.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

struct Shelf {
  std::string label;
  std::optional<double> load;
  std::unique_ptr<Shelf> above;
  std::vector<std::uint8_t> code;
  std::map<std::string, std::int64_t> stock;
  wirespan::MutableUnknownFields<Shelf> unknown_fields;
};

template <>
struct wirespan::Schema<Shelf> {
  static constexpr std::string_view name = "desk.Shelf";
  using Fields =
      Table<Field<1, "label", &Shelf::label, Rule::debug_redact>, Field<2, "load", &Shelf::load>,
            Field<3, "above", &Shelf::above>, Field<4, "code", &Shelf::code>,
            Field<5, "stock", &Shelf::stock, Rule::zigzag>>;
};

namespace generated {
namespace {

namespace ws = wirespan;
namespace known = google::protobuf::wire;
using desk::wire::Ticket;
using Draft = ws::Mutable<Ticket>;
using namespace std::chrono_literals;

static_assert(WIRESPAN_RELEASE >= 20000);
static_assert(ws::OwningMessage<Draft>);
static_assert(ws::OwningMessage<Shelf>);
static_assert(!ws::Message<Draft>);

const Draft draft{.title = "jam",
                  .rank = 2,
                  .opened = {{.seconds = 7}},
                  .parts = {{.rank = 3}},
                  .hours = {0.5},
                  .steps = {{"look", Ticket::State::DONE}},
                  .owner = {{.person = "Ada"}},
                  .id = "\x0f"};
const std::string bytes = ws::encode_to<std::string>(draft).value();
const Ticket ticket = ws::decode<Ticket>(bytes).value();

std::string descriptor_set() { return support::read_built("tests/api/ticket.binpb"); }

TEST_CASE("lists, maps and streaming") {
  ws::Arena arena;
  Ticket edited = ticket;
  edited.hours.reserve(arena, 4);
  edited.hours.insert(arena, 0, 1.5);
  CHECK(edited.hours.pop_back(arena));
  CHECK(edited.hours != ticket.hours);
  edited.hours.clear();
  edited.steps.edit_all(arena, [](auto& entries) {
    for (auto& entry : entries) entry.value = Ticket::State::OPEN;
  });
  const ws::Owned<Ticket> owned(edited);
  const std::pair<std::string_view, Ticket::State> step = *owned->steps.begin();
  CHECK(owned->steps.contains("look"));
  CHECK(step.second == Ticket::State::OPEN);
  CHECK(owned->rank == ticket.rank);
  CHECK(owned->owner.team.value_or(4) == 4);
  std::ostringstream out;
  out << owned->rank << ticket.hours << ws::Error(ws::ErrorCode::truncated) << owned;
  CHECK(out.str().starts_with("2[0.5]"));
  CHECK(ws::encoded_size(owned).value() < bytes.size());
  CHECK(ws::MessageView(ticket).is_set("rank"));
  CHECK(ws::from_text<Ticket>("x: 1").error().code() == ws::ErrorCode::no_such_field);
  CHECK(ws::to_json(Ticket{.title = "\xff"}).error().code() == ws::ErrorCode::invalid_utf8);
}

TEST_CASE("read") {
  std::string seen;
  const ws::ReadOptions options{
      .partial = true, .max_depth = 9, .extensions = {}, .skip_unread = false};
  const std::string more = bytes + "\xa2\x06\x01n\xb8\x06\x01";
  CHECK(ws::read<Ticket>(
      more, options, ws::on<&Ticket::title>([&](ws::String title) { seen += title; }),
      ws::on<&Ticket::parts>([&](const ws::Reader<Ticket>& part) {
        seen += std::to_string(part.get<&Ticket::rank>()());
        return part.read();
      }),
      ws::on<&Ticket::steps>([&](ws::String key, Ticket::State) { seen += key; }),
      ws::on<&Ticket::owner>([&](Ticket::Owner::Case) { seen += '|'; }),
      ws::on<Ticket::Owner::Case::person>([&](ws::String name) { seen += name; }),
      ws::on<desk::wire::note>([&](ws::String note) { seen += note; }),
      ws::on_unknown([&](const ws::RawField& field) { seen += std::to_string(field.number); }),
      ws::on_any([&](auto field, const auto&...) { seen += field.name[0]; })));
  CHECK(seen == "jamro3hlook|Adain103");
  CHECK(ws::read<Ticket>(ws::FrameView{bytes}, ws::on<&Ticket::rank>([](int rank) {
                           return rank == 2 ? ws::Flow::stop : ws::Flow::proceed;
                         })));
  CHECK(!ws::read<Ticket>(bytes, ws::on<&Ticket::rank>([](int) -> ws::Result<void> {
                            return ws::Error(ws::ErrorCode::wrong_type);
                          })));
}

TEST_CASE("Mutable") {
  Draft m = ws::decode<Draft>(std::string(bytes), {.partial = true}).value();
  CHECK(m == draft);
  CHECK(m == ticket);
  CHECK(std::hash<Draft>()(m) == ws::hash(ticket));
  m.title.edit() += "!";
  m.opened.edit().nanos = 1;
  m.owner.parent.edit().rank = 5;
  m.id = {};
  CHECK(m.title() == "jam!");
  CHECK(m.id.value_or("x") == "x");
  CHECK(m.opened.has_value());
  CHECK(m.owner.which() == Ticket::Owner::Case::parent);
  CHECK(m.owner.parent().rank() == 5);
  ws::MutableRepeated<Draft>& parts = m.parts;
  ws::MutableMap<std::string, Ticket::State>& steps = m.steps;
  std::vector<double>& hours = m.hours;
  CHECK(parts.size() == 1);
  CHECK(steps.erase(std::string_view("look")) == 1);
  CHECK(hours[0] == 0.5);
  m = m.owner.parent();
  CHECK(m.title() == "untitled");
  CHECK(m.unknown_fields.empty());

  CHECK(ws::set_extension(m, desk::wire::note, "n"));
  CHECK(ws::get_extension(m, desk::wire::note).value()() == "n");
  CHECK(ws::decode_into(m, bytes));
  CHECK(ws::merge(m, bytes));
  CHECK(ws::merge(m, draft));
  CHECK(ws::merge(m, ticket));
  CHECK(m.parts.size() == 4);
  ws::Arena arena;
  Ticket lazy = ws::to_lazy(m, arena).value();
  CHECK(ws::assign(lazy.parts, draft.parts, arena));
  CHECK(ws::assign(m.parts, lazy.parts));
  CHECK(ws::to_mutable(lazy).value() == m);

  CHECK(ws::from_text<Draft>(ws::to_text(draft)).value() == draft);
  CHECK(ws::from_json<Draft>(ws::to_json(draft).value()).value() == draft);
  CHECK(ws::decode_cord<Draft>(ws::encode_to_cord(draft).value()).value() == draft);
  ws::Mutable<known::Any> any;
  CHECK(ws::pack_any(draft, any));
  CHECK(ws::any_holds<Draft>(any));
  CHECK(ws::unpack_any<Draft>(any).value() == draft);

  const Shelf shelf = ws::decode<Shelf>("\x0a\x01s\x1a\x03\x22\x01\x07").value();
  CHECK(shelf.above->code[0] == 7);
  CHECK(ws::encoded_size(shelf).value() == 8);
  CHECK(ws::to_text(shelf, {.redact = true}).starts_with("label: [REDACTED]"));
}

TEST_CASE("schemas at run time") {
  const std::string set = descriptor_set();
  const ws::Bytes sets[] = {set, set};
  const ws::SchemaPool pool = ws::SchemaPool::load(std::span<const ws::Bytes>(sets)).value();
  const ws::SchemaError refusal = ws::SchemaPool::load(set.substr(1)).error();
  CHECK(refusal.file().empty());
  CHECK(refusal.declaration().empty());
  CHECK(!refusal.message().empty());

  const ws::FileDescriptor& file = *pool.find_file("ticket.proto");
  const ws::MessageDescriptor& type = *pool.find_message("desk.Ticket");
  const ws::EnumDescriptor& state = *pool.find_enum("desk.Ticket.State");
  const ws::ServiceDescriptor& service = *pool.find_service("desk.Desk");
  const ws::MethodDescriptor& method = *service.find("List");
  const ws::ExtensionDescriptor& note = *pool.find_extension("desk.note");
  CHECK(file.name == "ticket.proto");
  CHECK(file.package == "desk");
  CHECK(service.name == "desk.Desk");
  CHECK(service.methods.size() == 4);
  CHECK(pool.find_extension(type, 100) == &note);
  CHECK(method.name == "List");
  CHECK(method.request == &type);
  CHECK(method.response == &type);
  CHECK(method.server_streaming);
  CHECK(!method.client_streaming);
  CHECK(pool.files().size() == 3);
  CHECK(!pool.messages().empty());
  CHECK(!pool.enums().empty());
  CHECK(pool.services().size() == 1);
  CHECK(pool.extensions().size() == 2);

  ws::Arena arena;
  CHECK(std::get<std::int32_t>(pool.option(*type.find("id"), "desk.weight", arena).value()[0]) ==
        3);
  for (const ws::DeclarationKey key : std::initializer_list<ws::DeclarationKey>{
           file, type, note, state, state.values[0], service, method,
           ws::DeclarationKey::oneof_of(*type.find("team"))})
    CHECK(pool.options(key).empty());

  const ws::MessageRef m = ws::decode(type, bytes, arena, {.extensions = pool}).value();
  const ws::MessageRef copy = ws::clone(m, arena).value();
  CHECK(ws::validate(type, bytes));
  CHECK(m == copy);
  CHECK(ws::hash(m) == ws::hash(copy));
  CHECK(ws::encode_to<std::string>(m).value() == bytes);
  CHECK(m.as<Ticket>().has_value());
  CHECK(ws::merge(copy, m, arena));
  CHECK(ws::merge(copy, bytes, arena));
  CHECK(ws::missing_required(copy).value().empty());
  CHECK(ws::from_text(type, ws::to_text(m), arena).value() == m);
  CHECK(ws::from_json(type, ws::to_json(m, {.types = pool}).value(), arena).value() == m);
  const ws::MessageRef holder = ws::make_message(note.holder(), arena);
  CHECK(holder.set(note.field(), "n"));
  CHECK(ws::set_extension(m, note, holder, arena));
  CHECK(ws::get_extension(m, note, arena).value() == holder);
}

TEST_CASE("masks and differences") {
  const ws::FieldError unknown = ws::validate_mask<Ticket>({"opened.x"}).error();
  CHECK(unknown.code() == ws::ErrorCode::no_such_field);
  CHECK(unknown.path() == "opened.x");
  CHECK(!unknown.message().empty());
  const ws::Owned<known::FieldMask> mask = ws::mask_union({"rank"}, std::vector{"opened", "id"});
  CHECK(ws::validate_mask(ws::descriptor<Ticket>(), mask));
  CHECK(ws::mask_covers(ws::mask_intersection(mask, {"opened"}), "opened.nanos"));
  const ws::MaskPaths paths = mask;
  CHECK(paths.paths().size() == 3);

  constexpr ws::MaskedMergeOptions merging{.replace_messages = true, .replace_repeated = true};
  constexpr ws::TrimOptions trimming{.keep_required = true};
  ws::Arena arena;
  Ticket lazy;
  Draft m;
  CHECK(ws::merge_masked(lazy, ticket, mask, arena, merging));
  CHECK(ws::trim_to_mask(lazy, {"rank"}, arena, trimming));
  CHECK(ws::merge_masked(m, ticket, mask, merging));
  CHECK(ws::trim_to_mask(m, {"id"}, trimming));

  const ws::DiffOptions options{.ignore = {"id"},
                                .unordered = {"desk.Ticket.parts"},
                                .margin = 0.1,
                                .fraction = 0.1,
                                .unknown_fields = false,
                                .max_differences = 5,
                                .extensions = {},
                                .types = ws::well_known_types};
  const ws::Answer<ws::Differences> found = ws::diff(lazy, m, options);
  const ws::Difference& first = found.value().at(0);
  CHECK(first.path == "rank");
  CHECK(*first.first == "2");
  CHECK(!first.second);
  CHECK(found->report() == "deleted: rank: 2\n");
  CHECK_THAT(ticket, ws::equals_message(draft, options));
  CHECK_THAT(ticket, !ws::equals_message(m));
}

TEST_CASE("time, Struct and tf.Example") {
  const known::Timestamp stamp = ws::to_timestamp(std::chrono::sys_seconds(7s)).value();
  const auto length = ws::to_duration<known::Duration>(1500ms).value();
  CHECK(ws::to_sys_time<std::chrono::seconds>(stamp).value().time_since_epoch() == 7s);
  CHECK(ws::to_chrono_duration(length).value() == 1500ms);
  CHECK(ws::to_timestamp(ws::to_absl_time(draft.opened()).value()).value() == stamp);
  CHECK(ws::to_duration(ws::to_absl_duration(length).value()).value() == length);

  ws::Arena arena;
  const known::Struct object = ws::make_struct(
      arena, {{"name", ws::StructItem("Ada")}, {"tags", ws::make_list(arena, {true, nullptr, 2})}});
  const ws::Answer<bool> flag = ws::value_at<bool>(object, "tags", 0);
  CHECK(flag.value());
  CHECK(ws::value_at<int>(object, "tags", 2).value() == 2);
  CHECK(ws::value_at<std::string>(object, "name").value() == "Ada");

  const auto example = ws::from_text<tensorflow::wire::Example>(
                           "features { feature { key: 'n' value { int64_list { value: 4 } } } }")
                           .value();
  CHECK(ws::feature<std::int64_t>(example, "n").value() == 4);
  CHECK(ws::feature<float>(example, "m", 0.5F).value() == 0.5F);
  CHECK(!ws::feature_values<ws::Bytes>(example, "n"));
}

TEST_CASE("options of text and JSON, and compressed records") {
  const auto parsed = ws::from_json<Ticket>("{id: '0f', hours: 1, title: 'éa'}",
                                            {.hex_fields = "id", .lenient = true});
  CHECK(ws::to_json(parsed.value(), {.hex_fields = "id"}).value().ends_with(R"("id":"0f"})"));
  CHECK(ws::to_text(*parsed, {.one_line = true,
                              .redact = true,
                              .keep_utf8 = true,
                              .short_lists = true,
                              .max_string_size = 3}) == R"(title: "éa" hours: [1] id: "\017")");

  for (const ws::Compression compression : {ws::Compression::gzip, ws::Compression::zlib}) {
    std::stringstream file;
    ws::CompressedRecordWriter writer(file, ws::Framing::tfrecord, compression, 9);
    CHECK(writer.write(draft, {.canonical = true}));
    CHECK(writer.flush());
    CHECK(writer.write(bytes));
    CHECK(writer.finish());
    ws::CompressedRecordReader reader(file, ws::Framing::tfrecord, 1000);
    while (!reader.done()) CHECK(reader.next().value().decode<Draft>().value() == draft);
    CHECK(reader.offset() == 2 * (bytes.size() + 16));
  }
}

}  // namespace
}  // namespace generated

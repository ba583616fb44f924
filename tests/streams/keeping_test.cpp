// What can be kept: frames of a stream, the messages decoded from them, and an `Owned`.
#include <functional>
#include <sstream>

#include <catch2/catch.hpp>
#include <wirespan/google/protobuf/type.wirespan.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/zlib.hpp>

#include "support/heap.hpp"

namespace {

namespace pb = google::protobuf::wire;
using Text = pb::BytesValue;
using wirespan::Bytes;
using wirespan::Frame;
using wirespan::Framing;
using wirespan::Owned;
using wirespan::Pin;

enum class Source : std::uint8_t { stream, compressed, small_chunks, one_chunk };

std::string file_of(Source source, const std::vector<std::string>& texts) {
  std::ostringstream out;
  const auto write_all = [&](auto& writer) {
    for (const std::string& text : texts) writer.write(Text{.value = text}).value();
  };
  if (source == Source::compressed) {
    wirespan::CompressedRecordWriter writer(out, Framing::delimited, wirespan::Compression::gzip);
    write_all(writer);
    writer.finish().value();
  } else {
    wirespan::StreamRecordWriter writer(out, Framing::delimited);
    write_all(writer);
  }
  return out.str();
}

/// Each frame is still held while the next is read, as in many a loop.
void for_each_frame(Source source, const std::string& file,
                    const std::function<void(const Frame&)>& use) {
  std::istringstream in(file);
  const auto read_all = [&](auto reader) {
    for (auto frame = reader.next(); frame; frame = reader.next()) use(*frame);
  };
  if (source == Source::stream) {
    read_all(wirespan::StreamRecordReader(in, Framing::delimited));
  } else if (source == Source::compressed) {
    read_all(wirespan::CompressedRecordReader(in, Framing::delimited));
  } else {
    wirespan::RecordFeeder feeder(Framing::delimited);
    std::string chunk(source == Source::one_chunk ? file.size() : 333, '\0');
    while (in.read(chunk.data(), std::ssize(chunk)).gcount() != 0) {
      feeder.feed(Bytes(chunk.data(), static_cast<std::size_t>(in.gcount())), use).value();
      std::ranges::fill(chunk, '?');
    }
    feeder.finish().value();
  }
}

/// Texts of many sizes, of which no two neighbours are alike.
std::vector<std::string> mixed_texts(std::size_t count) {
  constexpr std::size_t sizes[] = {3, 0, 700, 40, 70'000, 1, 5000, 300'000, 9, 250, 17};
  std::vector<std::string> texts;
  texts.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    texts.emplace_back(sizes[i % std::size(sizes)], static_cast<char>('a' + i % 26));
  }
  return texts;
}

bool lies_in(Bytes part, Bytes whole) {
  return std::less_equal()(whole.begin(), part.begin()) &&
         std::less_equal()(part.end(), whole.end());
}

const auto any_source = [] {
  return Catch::Generators::values(
      {Source::stream, Source::compressed, Source::small_chunks, Source::one_chunk});
};

TEST_CASE("frames and their messages can be kept, past the end of the reader") {
  const Source source = GENERATE(any_source());
  const std::size_t step = GENERATE(1U, 2U, 7U);
  const std::vector<std::string> texts = mixed_texts(60);
  std::vector<Frame> frames;
  std::vector<Owned<Text>> messages;
  const std::string file = file_of(source, texts);
  std::size_t count = 0;
  for_each_frame(source, file, [&](const Frame& frame) {
    if (count++ % step == 0) frames.push_back(frame);
  });
  REQUIRE(count == texts.size());
  count = 0;
  for_each_frame(source, file, [&](const Frame& frame) {
    if (count++ % step == 0) messages.push_back(frame.decode<Text>().value());
  });
  REQUIRE(messages.size() == frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    CHECK((messages[i]->value == texts[i * step]));
    CHECK((frames[i].decode<Text>().value()->value == texts[i * step]));
    const auto again = frames[i].decode<Text>();
    if (!again->value.empty()) CHECK(lies_in(again->value, frames[i].payload));
  }
}

TEST_CASE("a stream takes no allocation for each record while nothing is kept") {
  const Source source = GENERATE(any_source());
  std::vector<std::string> texts;
  texts.reserve(20'000);
  for (std::size_t i = 0; i < 20'000; ++i) texts.emplace_back(i % 5 * i % 3 * 900 + 1, 'x');
  const std::string file = file_of(source, texts);
  std::size_t count = 0;
  std::size_t when_warm = 0;
  for_each_frame(source, file, [&](const Frame& frame) {
    count += frame.decode<Text>().value()->value.empty() ? 0U : 1U;
    if (count == 2000) when_warm = support::heap.allocations;
  });
  const std::size_t later = support::heap.allocations - when_warm;
  CHECK(count == texts.size());
  CHECK(later == 0);
}

TEST_CASE("a small record that is kept does not keep a large block") {
  const Source source = GENERATE(any_source());
  std::vector<std::string> texts;
  for (int i = 0; i < 20; ++i) texts.insert(texts.end(), {std::string(200'000, 'l'), "small"});
  const std::string file = file_of(source, texts);
  std::vector<Frame> kept;
  kept.reserve(20);
  std::size_t when_warm = 0;
  for_each_frame(source, file, [&](const Frame& frame) {
    if (frame.payload.size() < 100) kept.push_back(frame);
    if (kept.size() == 4) when_warm = support::heap.bytes;
  });
  const std::size_t later = support::heap.bytes - when_warm;
  CHECK(kept.size() == 20);
  CHECK(later < 200'000);
}

TEST_CASE("a copy of a feeder has its own part of a record") {
  wirespan::RecordFeeder first(Framing::delimited);
  std::string seen;
  const auto note = [&](const Frame& frame) { seen += std::string_view(frame.payload); };
  REQUIRE(first.feed("\3x", note));
  wirespan::RecordFeeder second = first;
  REQUIRE(first.feed("y", note));
  REQUIRE(second.feed("YZ", note));
  REQUIRE(first.feed("z", note));
  CHECK(seen == "xYZxyz");
}

TEST_CASE("the message of a frame that only borrows has its own bytes") {
  std::string bytes = "\x0a\x02hi";
  const Owned<Text> message = Frame(bytes).decode<Text>().value();
  bytes[2] = 'H';
  CHECK(message->value == "hi");
}

TEST_CASE("an Owned shares what lies in its pins, and copies all else") {
  auto data = std::make_shared<const std::string>("pinned name");
  const std::weak_ptr<const std::string> watch = data;
  std::string local = "local";
  const std::array<wirespan::String, 2> names{local, std::string_view(*data).substr(7)};
  Owned first(pb::Type{.name = *data, .oneofs = names}, Pin{data, *data});
  // One byte of this name lies outside the pin.
  const Owned partly(pb::Type{.name = *data}, Pin{nullptr, Bytes(data->data(), data->size() - 1)});
  CHECK(partly->name.data() != data->data());
  Owned second(*first, first);
  CHECK(second->name.data() == data->data());
  CHECK((*second->oneofs.nth(1)).data() == data->data() + 7);

  local[0] = 'L';
  data.reset();
  first.clear();
  CHECK(*second->oneofs.nth(0) == "local");
  CHECK(!watch.expired());
  second = *second;
  CHECK(watch.expired());
  CHECK(second->name == "pinned name");
}

TEST_CASE("an Owned shares the encoded parts of one that was decoded") {
  const std::array fields{pb::Field{.name = "field"}};
  const pb::SourceContext context{.file_name = "file"};
  const pb::Type type{.fields = fields, .source_context = &context};
  auto decoded = Owned<pb::Type>::decode(*wirespan::encode_to<std::string>(type) + "\xa2\x06\1u");
  REQUIRE(decoded);
  pb::Type changed = **decoded;
  changed.name = "new";
  const Owned shared(changed, *decoded);
  const Owned copied(changed);
  CHECK(shared->source_context().file_name.data() == decoded->source_context().file_name.data());
  CHECK((*shared->fields.begin()).name.data() == (*decoded->fields.begin()).name.data());
  CHECK(copied->source_context().file_name.data() != decoded->source_context().file_name.data());
  (*decoded).clear();
  CHECK(shared == copied);
  CHECK((*shared->unknown_fields.begin()).payload == "u");
}

}

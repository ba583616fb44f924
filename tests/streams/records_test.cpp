// Framed records through every reader and writer, and single messages over streams.
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <wirespan/iostream.hpp>

#include "support/cases.hpp"
#include "support/corpus.hpp"
#include "support/guarded_buffer.hpp"

namespace {

using All = wirecases::p3::wire::All;
using support::from_hex;
using wirespan::Bytes;
using wirespan::ErrorCode;
using wirespan::Frame;
using wirespan::Framing;

/// All that a reader tells of a stream.
struct Reading {
  std::vector<std::string> records{};
  std::vector<std::uint64_t> offsets{};
  std::string error{};
  std::uint64_t end{};

  void add(const Frame& frame) {
    records.emplace_back(frame.payload);
    offsets.push_back(frame.offset);
  }
  bool operator==(const Reading&) const = default;
};

Reading pull(auto&& reader) {
  Reading reading;
  while (!reader.done()) {
    const auto frame = reader.next();
    if (frame) {
      reading.add(*frame);
    } else {
      reading.error += frame.error().message();
    }
  }
  reading.end = reader.offset();
  return reading;
}

Reading feed(std::string_view input, std::size_t chunk, wirespan::RecordFeeder feeder) {
  Reading reading;
  for (std::size_t at = 0; at < input.size(); at += chunk) {
    // A copy, so that a sanitizer sees any use of a chunk after its turn.
    const std::string_view part = input.substr(at, chunk);
    if (!feeder.feed(std::vector(part.begin(), part.end()),
                     [&](const Frame& frame) { reading.add(frame); }))
      break;
  }
  if (const auto verdict = feeder.finish(); !verdict) reading.error = verdict.error().message();
  reading.end = feeder.offset();
  return reading;
}

/// What all the readers agree on.
Reading read(const std::string& input, Framing framing,
             std::size_t max_size = wirespan::max_message_size) {
  Reading reading = pull(wirespan::RecordReader(input, framing, max_size));
  std::istringstream stream(input);
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  REQUIRE((pull(wirespan::StreamRecordReader(stream, framing, max_size)) == reading));
  for (const std::size_t chunk : {1U, 2U, 5U, 13U, 4096U, 1U << 30}) {
    CAPTURE(chunk);
    REQUIRE((feed(input, chunk, wirespan::RecordFeeder(framing, max_size)) == reading));
  }
  return reading;
}

std::string framed(const std::vector<std::string>& records, Framing framing) {
  std::ostringstream out;
  wirespan::StreamRecordWriter writer(out, framing);
  for (const std::string& record : records) REQUIRE(writer.write(record));
  return out.str();
}

/// A TFRecord header with a good checksum.
std::string header_declaring(std::uint64_t size) {
  std::array<std::uint8_t, 12> header{};
  wirespan::detail::store_little(header.data(), size);
  wirespan::detail::store_little(&header[8], wirespan::detail::masked_crc32c(header.data(), 8));
  return {header.begin(), header.end()};
}

struct TemporaryFile {
  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               ("wirespan-records-" + std::to_string(std::random_device()()));
  ~TemporaryFile() { std::filesystem::remove(path); }
};

const std::vector<std::string> samples{"first", "", std::string(130, 'x'), "last"};

}

TEST_CASE("CRC32C has the standard's values on every path") {
  using namespace wirespan::detail;
  const std::vector<Byte> zeros(32, 0);
  const std::vector<Byte> ones(32, 0xff);
  for (const auto crc : {crc32c, portable_crc32c}) {
    CHECK(crc(first_byte("123456789"), 9) == 0xe3069283);
    CHECK(crc(zeros.data(), 32) == 0x8a9136aa);
    CHECK(crc(ones.data(), 32) == 0x62a8ab43);
  }
  if (!has_hardware_crc32c()) WARN("skipped the comparison: no CRC32C instruction");
  const support::GuardedBuffer memory;
  std::ranges::generate(memory.last(100), [random = std::mt19937(1)]() mutable {
    return static_cast<Byte>(random());
  });
  for (std::size_t size = 0; size <= 100; ++size) {
    const Byte* const p = memory.last(size).data();
    REQUIRE(crc32c(p, size) == portable_crc32c(p, size));
  }
}

TEST_CASE("framed corpus files read at any chunking, and are written back byte for byte",
          "[corpus]") {
  if (support::skipped_without_corpus()) return;
  int tried = 0;
  for (const support::CorpusFile& file : support::corpus_files()) {
    if (file.framing == "none") continue;
    CAPTURE(file.path);
    const Framing framing = file.framing == "tfrecord" ? Framing::tfrecord : Framing::delimited;
    const std::string bytes = support::read_corpus(file.path);
    const Reading reading = read(bytes, framing);
    CHECK(reading.error.empty());
    CHECK((reading.records == file.messages));
    CHECK((framed(reading.records, framing) == bytes));
    ++tried;
  }
  CHECK(tried >= 6);
}

TEST_CASE("a stream that is cut anywhere gives its whole records, and then asks for more") {
  const Framing framing = GENERATE(Framing::delimited, Framing::tfrecord);
  const std::string whole = framed(samples, framing);
  std::vector<std::string> complete;
  std::size_t end = 0;
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    CAPTURE(size);
    if (size == end + framed({samples[complete.size()]}, framing).size()) {
      complete.push_back(samples[complete.size()]);
      end = size;
    }
    const Reading reading = read(whole.substr(0, size), framing);
    REQUIRE(reading.records == complete);
    REQUIRE(reading.end == end);
    REQUIRE(reading.error ==
            (size == end ? "" : "truncated record at byte " + std::to_string(end)));
  }
}

TEST_CASE("damage to any byte of a TFRecord is corruption, after the records before it") {
  const std::string whole = framed(samples, Framing::tfrecord);
  const std::size_t third = 21 + 16;
  for (std::size_t at = 0; at < 16 + samples[2].size(); ++at) {
    std::string damaged = whole;
    damaged[third + at] ^= 0x10;
    const Reading reading = read(damaged, Framing::tfrecord);
    REQUIRE(reading.records == std::vector<std::string>{"first", ""});
    REQUIRE(reading.error == (at < 12 ? "checksum mismatch in the length of a record at byte 37"
                                      : "checksum mismatch in a record at byte 37"));
  }
}

TEST_CASE("declared lengths are held to the limit") {
  const std::string refusal = "size past the limit for a record at byte 0";
  CHECK(read(from_hex("8080808008"), Framing::delimited).error == refusal);
  CHECK(read(from_hex("8180808010") + "x", Framing::delimited).error == refusal);
  CHECK(read(from_hex("81808080808080808002") + "x", Framing::delimited).error == refusal);
  CHECK(read(header_declaring(~std::uint64_t{0}), Framing::tfrecord).error == refusal);
  CHECK(read("\x05", Framing::delimited, 4).error == refusal);
  CHECK(read("\x04more", Framing::delimited, 4).records == std::vector<std::string>{"more"});
  CHECK(read(from_hex("818000") + "x", Framing::delimited).records ==
        std::vector<std::string>{"x"});
  CHECK(read(std::string(10, '\x80'), Framing::delimited).error ==
        "invalid length of a record at byte 0");
  CHECK(read(header_declaring(wirespan::max_message_size) + "x", Framing::tfrecord).error ==
        "truncated record at byte 0");
}

TEST_CASE("memory follows the bytes that have come, up to the record's size") {
  std::vector<char> bytes;
  while (bytes.size() < 1000) {
    wirespan::detail::grow_by(bytes, 10, 1000);
    REQUIRE(bytes.capacity() <= std::min<std::size_t>(2 * bytes.size(), 1000));
  }
}

TEST_CASE("compressed files are named as such") {
  using Catch::Matchers::EndsWith;
  const std::string gzip = from_hex("1f8b0800000000000003") + std::string(40, 'z');
  CHECK_THAT(read(gzip, Framing::tfrecord).error, EndsWith("gzip data: decompress it first)"));
  CHECK_THAT(read("\x78\x9c" + gzip, Framing::tfrecord).error,
             EndsWith("zlib data: decompress it first)"));
  const Frame frame = *wirespan::RecordReader(gzip, Framing::delimited).next();
  CHECK_THAT(frame.decode<All>().error().message(), EndsWith("gzip data: decompress it first)"));
}

TEST_CASE("a frame's decoding errors have offsets in the whole stream") {
  const std::string input = framed({"\x08\x01", "\x08\x01\x72\x05ok"}, Framing::tfrecord);
  wirespan::RecordFeeder feeder(Framing::tfrecord);
  std::vector<int> values;
  const auto handle = [&](const Frame& frame) -> wirespan::Result<void> {
    const auto message = frame.decode<All>();
    if (!message) return message.error();
    values.push_back(message->i32);
    return {};
  };
  CHECK(feeder.feed(input + input, handle).error().message() ==
        "truncated string at byte 32, in str");
  CHECK(feeder.feed(input, handle).error().offset() == 32);
  CHECK(!feeder.finish());
  CHECK(values == std::vector{1});
}

TEST_CASE("a feeder whose handler has thrown does not go on with a gap") {
  wirespan::RecordFeeder feeder(Framing::delimited);
  CHECK_THROWS(feeder.feed("\1x\1y", [](const Frame&) { throw std::runtime_error("stop"); }));
  CHECK(feeder.feed("\1z", [](const Frame&) { FAIL(); }).error().code() == ErrorCode::io_failure);
  CHECK(!feeder.finish());
}

TEST_CASE("a record is written into a buffer of any size") {
  const Framing framing = GENERATE(Framing::delimited, Framing::tfrecord);
  const All message{.blob = samples[2]};
  const std::string expected = framed({*wirespan::encode_to<std::string>(message)}, framing);
  const support::GuardedBuffer memory;
  for (std::size_t size = 0; size < expected.size(); ++size) {
    REQUIRE(wirespan::encode_record(message, framing, memory.last(size)).error().size_needed() ==
            expected.size());
  }
  CHECK(Bytes(*wirespan::encode_record(message, framing, memory.last(expected.size()))) ==
        expected);
}

TEST_CASE("a file is followed while it grows, and appended to") {
  const Framing framing = GENERATE(Framing::delimited, Framing::tfrecord);
  const TemporaryFile file;
  std::ofstream out(file.path, std::ios::binary);
  std::ifstream in(file.path, std::ios::binary);
  wirespan::StreamRecordReader reader(in, framing);
  std::vector<std::string> records;
  for (const char byte : framed(samples, framing)) {
    REQUIRE(reader.done());
    out.put(byte).flush();
    REQUIRE(!reader.done());
    if (const auto frame = reader.next()) {
      records.emplace_back(frame->payload);
    } else {
      REQUIRE(frame.error().code() == ErrorCode::truncated);
    }
  }
  CHECK(records == samples);

  std::ofstream again(file.path, std::ios::binary | std::ios::app);
  wirespan::StreamRecordWriter writer(again, framing);
  CHECK(writer.write(All{.str = "\xff"}).error().code() == ErrorCode::invalid_utf8);
  CHECK(writer.write(All{.i32 = 7}));
  CHECK(writer.flush());
  CHECK(pull(reader).records == std::vector<std::string>{"\x08\x07"});
}

TEST_CASE("a stream that cannot be read is an error, not an empty file") {
  const TemporaryFile missing;
  std::ifstream in(missing.path, std::ios::binary);
  CHECK(pull(wirespan::StreamRecordReader(in, Framing::tfrecord)).error ==
        "input or output failed at byte 0 (the stream is not open or cannot be read)");
  CHECK(wirespan::read_message<All>(in).error().code() == ErrorCode::io_failure);
  CHECK(wirespan::read_sized_message<All>(in, 0).error().code() == ErrorCode::io_failure);

  struct Breaking : std::streambuf {
    std::string start = "\x08\x01";
    Breaking() { setg(start.data(), start.data(), start.data() + start.size()); }
    int_type underflow() override { throw std::runtime_error("device error"); }
  } source;
  std::istream broken(&source);
  CHECK(wirespan::read_message<All>(broken).error().code() == ErrorCode::io_failure);
}

TEST_CASE("write errors are reported") {
  struct Full : std::streambuf {
    std::array<char, 64> buffer{};
    Full() { setp(buffer.data(), buffer.data() + buffer.size()); }
    int sync() override { return -1; }
  } device;
  std::ostream out(&device);
  wirespan::StreamRecordWriter writer(out, Framing::tfrecord);
  SECTION("by the write that does not fit") {
    CHECK(writer.write(samples[2]).error().code() == ErrorCode::io_failure);
  }
  SECTION("by the flush") {
    CHECK(writer.write("buffered"));
    CHECK(writer.flush().error().code() == ErrorCode::io_failure);
  }
  SECTION("for a single message") {
    CHECK(wirespan::write_message(out, All{.i32 = 1}).error().code() == ErrorCode::io_failure);
  }
}

TEST_CASE("one unframed message goes through a stream, whole or by its size") {
  const std::string blob(200000, 'b');
  const All message{.i32 = 1, .blob = blob, .opt_str = "end"};
  std::stringstream stream;
  const std::size_t size = *wirespan::write_message(stream, message);
  REQUIRE(wirespan::write_message(stream, All{.i32 = 2}));

  SECTION("one after the other") {
    const auto first = *wirespan::read_sized_message<All>(stream, size);
    const auto second = *wirespan::read_message<All>(stream, {}, 2);
    CHECK((*first == message));
    CHECK(second->i32 == 2);
  }
  SECTION("past the limit") {
    CHECK(wirespan::read_message<All>(stream, {}, size).error().code() == ErrorCode::too_large);
  }
  SECTION("short of the size") {
    CHECK(wirespan::read_sized_message<All>(stream, wirespan::max_message_size).error().message() ==
          "truncated input at byte " + std::to_string(size + 2));
  }
  SECTION("cut by the size") {
    CHECK(wirespan::read_sized_message<All>(stream, 100).error().message() ==
          "truncated bytes at byte 2, in blob");
  }
}

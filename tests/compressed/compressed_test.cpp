// Compressed records, against Python's gzip and zlib and against the reader of plain records.
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/versions.wirespan.hpp>
#include <wirespan/zlib.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace {

namespace tf = tensorflow::wire;
using wirespan::Compression;
using wirespan::ErrorCode;
using wirespan::Framing;
using Records = std::vector<std::string>;

struct ScratchFile {
  std::string path = std::filesystem::temp_directory_path() /
                     ("wirespan-compressed-" + std::to_string(std::random_device()()));
  ~ScratchFile() { std::filesystem::remove(path); }
};

/// The value of a Python expression over the bytes `b`.
std::string python(const std::string& expression, const std::string& bytes) {
  const ScratchFile in;
  const ScratchFile out;
  std::ofstream(in.path, std::ios::binary) << bytes;
  const std::string command = "'" PYTHON
                              "' -c 'import gzip, sys, zlib; b = sys.stdin.buffer.read(); "
                              "sys.stdout.buffer.write(" +
                              expression + ")' <'" + in.path + "' >'" + out.path + "'";
  REQUIRE(std::system(command.c_str()) == 0);
  return support::read_file(out.path);
}

Records records_of(std::initializer_list<std::size_t> sizes) {
  std::mt19937 random(7);
  Records records;
  for (const std::size_t size : sizes) {
    for (char& c : records.emplace_back(size, '\0')) c = static_cast<char>('a' + random() % 20);
  }
  return records;
}

std::string framed(const Records& records, Framing framing) {
  std::ostringstream out;
  wirespan::StreamRecordWriter writer(out, framing);
  for (const std::string& record : records) writer.write(record).value();
  return out.str();
}

std::string compressed(const Records& records, Framing framing, Compression compression) {
  std::ostringstream out;
  wirespan::CompressedRecordWriter writer(out, framing, compression);
  for (const std::string& record : records) writer.write(record).value();
  writer.finish().value();
  return out.str();
}

struct Inflated {
  Records records;
  wirespan::Error error;
};

Inflated inflated(const std::string& file, Framing framing,
                  std::size_t max_size = wirespan::max_message_size) {
  std::istringstream in(file);
  wirespan::CompressedRecordReader reader(in, framing, max_size);
  Inflated result;
  for (bool done = reader.done(); !done;) {
    const auto frame = reader.next();
    done = reader.done();  // The frame must outlast this.
    if (frame) {
      result.records.emplace_back(frame->payload);
    } else {
      result.error = frame.error();
    }
  }
  return result;
}

bool reads_as(const std::string& file, Framing framing, const Records& records) {
  const Inflated result = inflated(file, framing);
  return result.error.code() == ErrorCode::ok && result.records == records;
}

bool begins(const Records& part, const Records& whole) {
  return part.size() <= whole.size() && std::equal(part.begin(), part.end(), whole.begin());
}

}

TEST_CASE("Python reads what is written, and what it writes is read") {
  const Framing framing = GENERATE(Framing::tfrecord, Framing::delimited);
  const Compression compression = GENERATE(Compression::gzip, Compression::zlib);
  const std::string module = compression == Compression::gzip ? "gzip" : "zlib";
  const Records records = records_of({0, 1, 127, 128, 70'000, 0, 600'000, 3, 200'000});
  const std::string plain = framed(records, framing);
  CHECK((python(module + ".decompress(b)", compressed(records, framing, compression)) == plain));
  CHECK(reads_as(python(module + ".compress(b)", plain), framing, records));
}

TEST_CASE("members are one stream, wherever they part and however they are padded") {
  const Records records = records_of({5, 300, 0, 40});
  const std::string plain = framed(records, Framing::tfrecord);
  for (const char* members : {"bytes().join(gzip.compress(bytes([c])) for c in b)",
                              "gzip.compress(b[:99]) + bytes(70000) + gzip.compress(b[99:])",
                              "gzip.compress(b) + gzip.compress(bytes()) + bytes(512)"}) {
    CHECK(reads_as(python(members, plain), Framing::tfrecord, records));
  }
  CHECK(reads_as("", Framing::tfrecord, {}));
  CHECK(reads_as(compressed({}, Framing::tfrecord, Compression::zlib), Framing::tfrecord, {}));
}

TEST_CASE("a cut file gives the records that Python can inflate, and then an error") {
  const Framing framing = GENERATE(Framing::tfrecord, Framing::delimited);
  const Records records = records_of({20, 0, 50, 9, 30});
  const std::string file = compressed(records, framing, Compression::gzip);
  const std::string sizes =
      python("bytes(len(zlib.decompressobj(31).decompress(b[:n])) for n in range(len(b)))", file);
  const std::string plain = framed(records, framing);
  for (std::size_t cut = 1; cut < file.size(); ++cut) {
    const auto size = static_cast<unsigned char>(sizes.at(cut));
    wirespan::RecordReader reader(std::string_view(plain).substr(0, size), framing);
    Records whole;
    for (auto frame = reader.next(); frame; frame = reader.next()) {
      whole.emplace_back(frame->payload);
    }
    const Inflated result = inflated(file.substr(0, cut), framing);
    CHECK(result.records == whole);
    CHECK(result.error.message() == "truncated compressed data at byte " + std::to_string(size));
  }
}

TEST_CASE("no flipped bit gives a wrong TFRecord, or a wrong file without an error") {
  const Compression compression = GENERATE(Compression::gzip, Compression::zlib);
  const Framing framing = GENERATE(Framing::tfrecord, Framing::delimited);
  const Records records = records_of({20, 0, 50});
  const std::string file = compressed(records, framing, compression);
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    std::string damaged = file;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const Inflated result = inflated(damaged, framing);
    if (result.error.code() == ErrorCode::ok) CHECK(result.records == records);
    if (framing == Framing::tfrecord) CHECK(begins(result.records, records));
  }
}

TEST_CASE("each fault of a compressed file is named") {
  const Records records = records_of({4, 4});
  const std::string file = compressed(records, Framing::tfrecord, Compression::gzip);
  const auto fault = [](const std::string& bytes) {
    const Inflated result = inflated(bytes, Framing::tfrecord);
    return std::to_string(result.records.size()) + ", " + result.error.message();
  };
  std::string damaged = file;
  damaged[file.size() - 8] ^= 1;
  CHECK(fault(damaged) ==
        "2, checksum mismatch in compressed data at byte 40 (incorrect data check)");
  CHECK(fault(file + "more") ==
        "2, wrong type of data at byte 40 (other bytes follow the compressed data)");
  const std::string plain = framed(records, Framing::tfrecord);
  CHECK(fault(plain) ==
        "0, wrong type of data at byte 0 (the input is neither gzip nor zlib data)");
  CHECK(fault(python("gzip.compress(b[:-1])", plain)) == "1, truncated record at byte 20");

  std::ifstream missing("no such file");
  wirespan::CompressedRecordReader reader(missing, Framing::tfrecord);
  CHECK(!reader.done());
  CHECK(reader.next().error().code() == ErrorCode::io_failure);
  CHECK(reader.done());
}

TEST_CASE("max_size holds for what is inflated") {
  const Records records{"small", std::string(1 << 20, 'x')};
  const std::string file = compressed(records, Framing::delimited, Compression::gzip);
  REQUIRE(file.size() < 2000);
  const Inflated result = inflated(file, Framing::delimited, (1 << 20) - 1);
  CHECK(result.records == Records{"small"});
  CHECK(result.error.message() == "size past the limit for a record at byte 6");
  CHECK(inflated(file, Framing::delimited, 1 << 20).records.size() == 2);
}

TEST_CASE("a compressing writer flushes, finishes and fails") {
  std::ostringstream out;
  {
    wirespan::CompressedRecordWriter writer(out, Framing::delimited, Compression::gzip);
    REQUIRE(writer.write("one"));
    REQUIRE(writer.flush());
    REQUIRE(writer.flush());
    const Inflated so_far = inflated(out.str(), Framing::delimited);
    CHECK(so_far.records == Records{"one"});
    CHECK(so_far.error.code() == ErrorCode::truncated);
    REQUIRE(writer.write("two"));
  }
  CHECK(reads_as(out.str(), Framing::delimited, {"one", "two"}));

  wirespan::CompressedRecordWriter appending(out, Framing::delimited, Compression::gzip, 1);
  REQUIRE(appending.write("three"));
  REQUIRE(appending.finish());
  REQUIRE(appending.finish());
  CHECK(appending.write("late").error().message().ends_with("(the compressed stream is finished)"));
  CHECK(reads_as(out.str(), Framing::delimited, {"one", "two", "three"}));

  wirespan::CompressedRecordWriter eager(out, Framing::delimited, Compression::gzip, 10);
  for (const auto& outcome : {eager.write("one"), eager.flush(), eager.finish()})
    CHECK(outcome.error().message().ends_with("must be from 0 to 9)"));
  std::ofstream full("/dev/full", std::ios::binary);
  wirespan::CompressedRecordWriter writer(full, Framing::delimited, Compression::zlib);
  CHECK(writer.finish().error().code() == ErrorCode::io_failure);
}

TEST_CASE("a writer that is given up leaves its records in a file that reads as cut") {
  const Compression compression = GENERATE(Compression::gzip, Compression::zlib);
  const Records records = GENERATE(Records{}, Records{"one", "two"});
  const google::protobuf::wire::StringValue invalid{.value = "\xff"};
  const auto file_after = [&](auto last_step) {
    std::ostringstream out;
    try {
      wirespan::CompressedRecordWriter writer(out, Framing::tfrecord, compression);
      for (const std::string& record : records) writer.write(record).value();
      last_step(writer);
    } catch (const std::domain_error&) {
      out.flush();
    }
    return inflated(out.str(), Framing::tfrecord);
  };
  const Inflated cut[] = {
      file_after([](auto&) { throw std::domain_error("the source has failed"); }),
      file_after([&](auto& writer) { CHECK_FALSE(writer.write(invalid)); }),
      file_after([](auto& writer) {
        writer.abandon();
        CHECK_FALSE(writer.write("late"));
        CHECK(writer.finish().error().message().ends_with("is abandoned)"));
      })};
  for (const Inflated& file : cut) {
    CHECK(file.records == records);
    CHECK(file.error.code() == ErrorCode::truncated);
  }
  const Inflated whole[] = {file_after([&](auto& writer) {
                              CHECK_FALSE(writer.write(invalid));
                              CHECK(writer.finish());
                            }),
                            file_after([](auto& writer) {
                              CHECK(writer.finish());
                              writer.abandon();
                              throw std::domain_error("a later step has failed");
                            })};
  for (const Inflated& file : whole) {
    CHECK(file.records == records);
    CHECK(file.error.code() == ErrorCode::ok);
  }
}

TEST_CASE("a writer that lives wholly inside a destructor finishes, whatever is being thrown") {
  struct Saver {
    std::ostream& out;
    ~Saver() {
      wirespan::CompressedRecordWriter(out, Framing::delimited, Compression::gzip)
          .write("last words")
          .value();
    }
  };
  std::ostringstream out;
  const auto fail = [&] {
    const Saver saver{out};
    throw std::domain_error("unrelated");
  };
  CHECK_THROWS_AS(fail(), std::domain_error);
  CHECK(reads_as(out.str(), Framing::delimited, {"last words"}));
}

TEST_CASE("a record that cannot be delivered is an error at once, and the file gets no end") {
  const ScratchFile file;
  std::ofstream closed(file.path, std::ios::binary);
  wirespan::CompressedRecordWriter to_file(closed, Framing::delimited, Compression::gzip);
  REQUIRE(to_file.write("one"));
  closed.close();
  CHECK(to_file.write("two").error().code() == ErrorCode::io_failure);

  std::ostringstream out;
  wirespan::CompressedRecordWriter writer(out, Framing::delimited, Compression::gzip);
  REQUIRE(writer.write("one"));
  out.setstate(std::ios::failbit);
  CHECK(writer.write("two").error().code() == ErrorCode::io_failure);
  out.clear();
  CHECK(writer.write("three").error().code() == ErrorCode::io_failure);
  CHECK(writer.finish().error().code() == ErrorCode::io_failure);
  CHECK(inflated(out.str(), Framing::delimited).error.code() == ErrorCode::truncated);
}

TEST_CASE("zlib is not appended to a file that has contents") {
  const auto mode = GENERATE(as<std::ios::openmode>{}, std::ios::app, std::ios::app | std::ios::in,
                             std::ios::ate | std::ios::in, std::ios::out | std::ios::in);
  const ScratchFile file;
  std::ofstream(file.path).close();
  const auto append = [&] {
    std::ofstream out(file.path, std::ios::binary | mode);
    wirespan::CompressedRecordWriter writer(out, Framing::tfrecord, Compression::zlib);
    return writer.write("one");
  };
  REQUIRE(append());
  const std::string first = support::read_file(file.path);
  CHECK(reads_as(first, Framing::tfrecord, {"one"}));
  CHECK(append().error().message().ends_with("write a new file, or use gzip)"));
  CHECK(support::read_file(file.path) == first);
}

TEST_CASE("zlib of every window size is read, and is named by the reader of plain records") {
  const Records records = records_of({3000, 40});
  const std::string plain = framed(records, Framing::tfrecord);
  for (int bits = 9; bits <= 15; ++bits) {
    const std::string file = python(
        "(z := zlib.compressobj(wbits=" + std::to_string(bits) + ")).compress(b) + z.flush()",
        plain);
    CHECK(reads_as(file, Framing::tfrecord, records));
    CHECK_THAT(wirespan::RecordReader(file, Framing::tfrecord).next().error().message(),
               Catch::Contains("looks like zlib"));
  }
  std::string damaged = framed(records_of({0x1d08}), Framing::tfrecord);  // As zlib can begin.
  damaged[8] ^= 1;
  CHECK_THAT(wirespan::RecordReader(damaged, Framing::tfrecord).next().error().message(),
             !Catch::Contains("zlib"));
}

TEST_CASE("a record that has arrived on a pipe is delivered with no wait for more") {
  /// Counts the reads at which a real pipe would block. It hands out `step` bytes at a time.
  struct Pipe : std::streambuf {
    int_type underflow() override {
      part = sent.substr(0, step);
      sent.erase(0, step);
      setg(part.data(), part.data(), part.data() + part.size());
      waits += part.empty() ? 1 : 0;
      return part.empty() ? traits_type::eof() : traits_type::to_int_type(part[0]);
    }
    std::string sent;
    std::string part;
    std::size_t step = 0;
    int waits = 0;
  };
  const Framing framing = GENERATE(Framing::tfrecord, Framing::delimited);
  Pipe pipe;
  pipe.step = GENERATE(1U, 4096U);
  std::istream in(&pipe);
  std::ostringstream out;
  const auto relay = [&](auto&& writer, auto&& reader) {
    for (const std::string& record : records_of({0, 2, 300'000, 1})) {
      writer.write(record).value();
      writer.flush().value();
      pipe.sent += out.str();
      out.str("");
      REQUIRE_FALSE(reader.done());
      CHECK((reader.next().value().payload == record));
      CHECK(pipe.waits == 0);
    }
  };
  relay(wirespan::StreamRecordWriter(out, framing), wirespan::StreamRecordReader(in, framing));
  relay(wirespan::CompressedRecordWriter(out, framing, Compression::gzip),
        wirespan::CompressedRecordReader(in, framing));
}

TEST_CASE("the example of compressed records") {
  const ScratchFile file;
  const std::string& path = file.path;
  std::vector<int> producers;

  std::ofstream out(path, std::ios::binary);
  wirespan::CompressedRecordWriter writer(out, Framing::tfrecord, Compression::gzip);
  REQUIRE(writer.write(tf::VersionDef{.producer = 7}));
  REQUIRE(writer.finish());

  std::ifstream in(path, std::ios::binary);
  wirespan::CompressedRecordReader reader(in, Framing::tfrecord);
  while (!reader.done()) {
    const auto frame = reader.next();
    if (!frame) FAIL(frame.error().message());
    producers.push_back(frame->decode<tf::VersionDef>().value()->producer);
  }
  CHECK(producers == std::vector{7});
}

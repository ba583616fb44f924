// What is zstd's own. Its readers and writers share the rest with zlib's.
#include <sstream>
#include <wirespan/zstd.hpp>

#include "support/catch.hpp"

namespace {

using wirespan::ErrorCode;
using wirespan::Framing;

struct Outcome {
  std::vector<std::string> records;
  ErrorCode end = ErrorCode::ok;
};

Outcome read_zstd(const std::string& file) {
  std::istringstream in(file);
  Outcome outcome;
  for (wirespan::ZstdRecordReader reader(in, Framing::le32); !reader.done();) {
    const auto frame = reader.next();
    outcome.end = frame.error().code();
    if (frame) outcome.records.emplace_back(frame->payload);
  }
  return outcome;
}

}  // namespace

TEST_CASE("zstd frames follow one another, and the records before a fault are given") {
  const std::vector<std::string> records{"a", std::string(1 << 19, 'b'), ""};
  std::ostringstream out;
  wirespan::ZstdRecordWriter writer(out, Framing::le32);
  for (const std::string& record : records) REQUIRE(writer.write(record));
  REQUIRE(writer.flush());
  const std::string unfinished = out.str();
  REQUIRE(writer.finish());
  CHECK_FALSE(writer.write("late"));
  const std::string file = out.str();
  CHECK(read_zstd(file + file).records.size() == 6);

  std::string wrong_checksum = file;
  wrong_checksum.back() ^= 1;
  for (const auto& [bytes, end] :
       {std::pair(file, ErrorCode::ok), std::pair(unfinished, ErrorCode::truncated),
        std::pair(wrong_checksum, ErrorCode::checksum_mismatch),
        std::pair(file + "not zstd", ErrorCode::wrong_type)}) {
    const Outcome outcome = read_zstd(bytes);
    CHECK(outcome.records == records);
    CHECK(outcome.end == end);
  }
}

TEST_CASE("a zstd writer that is abandoned, or has a bad level, leaves no whole file") {
  std::ostringstream out;
  CHECK_FALSE(wirespan::ZstdRecordWriter(out, Framing::le32, 23).write("a"));
  CHECK(out.str().empty());
  {
    wirespan::ZstdRecordWriter writer(out, Framing::le32);
    REQUIRE(writer.write("a"));
    writer.abandon();
  }
  CHECK(read_zstd(out.str()).end == ErrorCode::truncated);
}

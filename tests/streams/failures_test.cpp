// Streams that cannot be used say so, in their own words where they have any.
#include <fstream>
#include <wirespan/google/protobuf/empty.wirespan.hpp>
#include <wirespan/iostream.hpp>

#include "support/catch.hpp"

namespace failures {
namespace {

using google::protobuf::wire::Empty;
constexpr wirespan::ErrorCode io_failure = wirespan::ErrorCode::io_failure;
constexpr wirespan::Framing delimited = wirespan::Framing::delimited;

TEST_CASE("a file stream that was never opened is a failure, not an empty file") {
  std::ifstream in[2];
  CHECK(wirespan::read_message<Empty>(in[0]).error().code() == io_failure);
  wirespan::StreamRecordReader records(in[1], delimited);
  REQUIRE_FALSE(records.done());
  CHECK(records.next().error().code() == io_failure);
  std::ofstream out;
  CHECK(wirespan::write_message(out, Empty{}).error().code() == io_failure);
  CHECK(wirespan::StreamRecordWriter(out, delimited).flush().error().code() == io_failure);
}

/// Has the length of a record, and then throws.
class Throwing : public std::streambuf {
 public:
  Throwing() { setg(&length_, &length_, &length_ + 1); }

 private:
  int_type underflow() override { throw std::domain_error("the disk is on fire"); }

  char length_ = 4;
};

TEST_CASE("a stream buffer's exception comes out as it is, and no record is made up") {
  Throwing buffer;
  std::istream in(&buffer);
  in.exceptions(std::ios::badbit | std::ios::failbit);
  wirespan::StreamRecordReader records(in, delimited);
  CHECK_THROWS_AS(records.next(), std::domain_error);
  CHECK(in.exceptions() == (std::ios::badbit | std::ios::failbit));
  in.exceptions(std::ios::goodbit);
  CHECK(records.next().error().code() == io_failure);
}

}
}

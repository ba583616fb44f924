// libprotobuf's side of the features row. It has no reader of TFRecord files, so here is one, with
// the processor's CRC32C instruction. Without that instruction the row has no peer.
#include "tasks/sides.hpp"

#ifdef __x86_64__

#include <nmmintrin.h>

#include <cstring>

#include "sides/protobuf.hpp"
#include "tensorflow/core/example/example.pb.h"

namespace bench::tasks {
namespace {

using tensorflow::Example;
using tensorflow::Feature;

template <class T>
T take(std::string_view& rest) {
  T value;
  require(rest.size() >= sizeof value);
  std::memcpy(&value, rest.data(), sizeof value);
  rest.remove_prefix(sizeof value);
  return value;
}

[[gnu::target("sse4.2")]] std::uint32_t masked_crc32c(std::string_view bytes) {
  std::uint64_t wide = 0xffffffff;
  while (bytes.size() >= 8) wide = _mm_crc32_u64(wide, take<std::uint64_t>(bytes));
  auto crc = static_cast<std::uint32_t>(wide);
  if (bytes.size() >= 4) crc = _mm_crc32_u32(crc, take<std::uint32_t>(bytes));
  for (const char byte : bytes) crc = _mm_crc32_u8(crc, static_cast<std::uint8_t>(byte));
  return std::rotr(~crc, 15) + 0xa282ead8;
}

/// Takes `size` bytes and the checksum that follows them.
std::string_view take_checked(std::string_view& rest, std::uint64_t size) {
  require(size <= rest.size());
  const std::string_view bytes = rest.substr(0, size);
  rest.remove_prefix(size);
  require(take<std::uint32_t>(rest) == masked_crc32c(bytes));
  return bytes;
}

std::string_view take_record(std::string_view& rest) {
  std::string_view length = take_checked(rest, sizeof(std::uint64_t));
  return take_checked(rest, take<std::uint64_t>(length));
}

template <class List>
std::uint64_t sum_of(const List& list) {
  std::uint64_t sum = 0;
  for (const auto& value : list.value()) sum += weigh(value);
  return sum;
}

std::uint64_t sum_of(const Feature& feature) {
  switch (feature.kind_case()) {
    case Feature::kBytesList: return sum_of(feature.bytes_list());
    case Feature::kFloatList: return sum_of(feature.float_list());
    case Feature::kInt64List: return sum_of(feature.int64_list());
    default: return 0;
  }
}

}

void add_protobuf(Suite& suite, const Examples& examples) {
  if (!__builtin_cpu_supports("sse4.2")) return;
  const auto& names =
      suite.make<std::vector<std::string>>(feature_names.begin(), feature_names.end());
  const auto pick = [&names](std::string_view record, Example& empty, Tally& tally) {
    const auto& features = protobuf_side::parse(empty, record).features().feature();
    for (const std::string& name : names) {
      const auto found = features.find(name);
      tally.add(found == features.end() ? 0 : sum_of(found->second));
    }
  };
  const std::span<char> block = suite.arena_block(examples.file);
  auto& arena = suite.make<google::protobuf::Arena>(block.data(), block.size());
  suite.add(features_row, examples.file, "libprotobuf:arena",
            [&arena, pick](std::string_view rest, Tally& tally) {
              while (!rest.empty()) {
                pick(take_record(rest), protobuf_side::create<Example>(arena), tally);
                arena.Reset();
              }
            });
  suite.add(features_row, examples.file, "libprotobuf:reused",
            [&message = suite.make<Example>(), pick](std::string_view rest, Tally& tally) {
              while (!rest.empty()) {
                message.Clear();
                pick(take_record(rest), message, tally);
              }
            });
}

}

#else

void bench::tasks::add_protobuf(Suite& /*suite*/, const Examples& /*examples*/) {}

#endif

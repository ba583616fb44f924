// tests/platforms/cortex_m/firmware.cpp with nanopb: the same messages, checks and way to measure.
#include <pb_decode.h>
#include <pb_encode.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "five.nanopb.h"

namespace {

using Buffer = std::array<pb_byte_t, 256>;

// The arguments arrive in r0 to r3, which is where the kernel wants the first three.
[[gnu::naked]] void system_call(int /*first*/, const void* /*second*/, std::size_t /*third*/,
                                int /*number*/) {
  asm("push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
}
void print(std::string_view text) { system_call(1, text.data(), text.size(), 4); }
void exit_with(int status) { system_call(status, nullptr, 0, 1); }

// Hides the bytes from the optimiser, which could otherwise leave the codec out.
std::span<const pb_byte_t> opaque(std::span<const pb_byte_t> bytes) {
  const pb_byte_t* data = bytes.data();
  std::size_t size = bytes.size();
  asm volatile("" : "+r"(data), "+r"(size) : : "memory");
  return {data, size};
}

template <class M>
bool decode(std::span<const pb_byte_t> bytes, M& message) {
  bytes = opaque(bytes);
  pb_istream_t stream = pb_istream_from_buffer(bytes.data(), bytes.size());
  return pb_decode(&stream, nanopb::MessageDescriptor<M>::fields(), &message);
}

// The structs are large, so only one is on the stack at a time, and it is also decoded into.
template <class M, class Fill, class Check>
[[gnu::noinline]] bool round_trip(Buffer& buffer, Fill fill, Check check) {
  M message{};
  fill(message);
  pb_ostream_t stream = pb_ostream_from_buffer(buffer.data(), buffer.size());
  return pb_encode(&stream, nanopb::MessageDescriptor<M>::fields(), &message) &&
         decode({buffer.data(), stream.bytes_written}, message) && check(message);
}

void fill_locality(tensorflow_DeviceLocality& locality, bool& present) {
  present = true;
  locality.bus_id = 2;
  locality.has_links = true;
  locality.links.link_count = 1;
  locality.links.link[0].device_id = 1;
  std::strcpy(locality.links.link[0].type, "NVLink");
}

bool five_messages(Buffer& buffer) {
  return round_trip<tensorflow_AllocatorMemoryUsed>(
             buffer,
             [](auto& m) {
               std::strcpy(m.allocator_name, "cpu");
               m.allocation_records[m.allocation_records_count++] = {3, -4};
             },
             [](auto& m) { return m.allocation_records[0].alloc_bytes == -4; }) &&
         round_trip<tensorflow_DeviceAttributes>(
             buffer,
             [](auto& m) {
               std::strcpy(m.name, "gpu");
               fill_locality(m.locality, m.has_locality);
               m.incarnation = 9;
             },
             [](auto& m) { return m.locality.bus_id == 2; }) &&
         round_trip<tensorflow_ThreadPoolOptionProto>(
             buffer,
             [](auto& m) {
               m.num_threads = -1;
               std::strcpy(m.global_name, "pool");
             },
             [](auto& m) {
               return m.num_threads == -1 && std::string_view(m.global_name) == "pool";
             }) &&
         round_trip<tensorflow_ExperimentalDebugInfo>(
             buffer,
             [](auto& m) {
               m.original_node_names_count = 2;
               std::strcpy(m.original_node_names[0], "add");
               std::strcpy(m.original_node_names[1], "größe");
             },
             [](auto& m) { return m.original_node_names_count == 2; }) &&
         round_trip<tensorflow_RecvTensorRequest>(
             buffer,
             [](auto& m) {
               m.step_id = 7;
               fill_locality(m.client_locality, m.has_client_locality);
             },
             [](auto& m) { return m.client_locality.links.link_count == 1; });
}

// The locality comes twice, and so do its links: the pieces must be merged.
bool message_in_pieces(Buffer& /*buffer*/) {
  constexpr std::array<pb_byte_t, 12> bytes{0x22, 4, 0x1A, 2, 0x0A, 0, 0x22, 4, 0x1A, 2, 0x0A, 0};
  tensorflow_RecvTensorRequest request;
  return decode(bytes, request) && request.client_locality.links.link_count == 2;
}

// nanopb reads no groups, so it refuses these at the first.
bool deepest_damage(Buffer& buffer) {
  buffer.fill(0x7B);
  tensorflow_RecvTensorRequest request;
  return !decode(buffer, request);
}

// Paints the unused stack, runs `work`, and prints how much of the paint it wore off.
[[gnu::noinline]] void measure(std::string_view title, bool (*work)(Buffer&)) {
  constexpr std::ptrdiff_t painted_words = 16384;
  constexpr std::uint32_t paint = 0xC0FFEE11;
  Buffer buffer{};
  volatile std::uint32_t* top = nullptr;
  asm volatile("mov %0, sp" : "=r"(top), "+r"(work));
  for (std::ptrdiff_t i = 1; i <= painted_words; ++i) top[-i] = paint;
  const bool right = work(buffer);
  std::ptrdiff_t used = painted_words;
  while (top[-used] == paint) --used;

  std::array<char, 8> digits{};
  print(title);
  print({digits.data(), std::to_chars(digits.begin(), digits.end(), used * 4).ptr});
  print(right ? " bytes\n" : " bytes, and a wrong result\n");
  if (!right || used == painted_words) exit_with(1);
}

}  // namespace

extern "C" void start() {
  measure("stack, to encode, decode and read the five messages: ", five_messages);
  measure("stack, to decode and read a message in pieces: ", message_in_pieces);
  measure("stack, to refuse groups nested past the limit: ", deepest_damage);
  exit_with(0);
}

// Encodes and decodes five TensorFlow messages with no operating system and no allocator. qemu-user
// runs it, so its only contact with the world is two Linux system calls.
#include <wirespan/wirespan.hpp>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/node_def.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/step_stats.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/config.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

namespace {

namespace tf = tensorflow::wire;
using Buffer = std::array<std::byte, 256>;

// The arguments arrive in r0 to r3, which is where the kernel wants the first three.
[[gnu::naked]] void system_call(int /*first*/, const void* /*second*/, std::size_t /*third*/,
                                int /*number*/) {
  asm("push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
}
void print(std::string_view text) { system_call(1, text.data(), text.size(), 4); }
void exit_with(int status) { system_call(status, nullptr, 0, 1); }

// Hides the bytes from the optimiser, which could otherwise leave the codec out.
std::span<const std::byte> opaque(std::span<const std::byte> bytes) {
  const std::byte* data = bytes.data();
  std::size_t size = bytes.size();
  asm volatile("" : "+r"(data), "+r"(size) : : "memory");
  return {data, size};
}

template <class M, class Check>
[[gnu::noinline]] bool round_trip(const M& message, Buffer& buffer, Check check) {
  asm volatile("" : : "r"(&message) : "memory");
  const auto bytes = wirespan::encode(message, buffer);
  if (!bytes) return false;
  const auto decoded = wirespan::decode<M>(opaque(*bytes));
  return decoded && check(*decoded);
}

bool five_messages(Buffer& buffer) {
  const std::array records{tf::AllocationRecord{.alloc_micros = 3, .alloc_bytes = -4}};
  const std::array links{tf::InterconnectLink{.device_id = 1, .type = "NVLink"}};
  const tf::LocalLinks local{.link = links};
  const tf::DeviceLocality locality{.bus_id = 2, .links = &local};
  const std::array<wirespan::String, 2> names{"add", "größe"};
  return round_trip(tf::AllocatorMemoryUsed{.allocator_name = "cpu", .allocation_records = records},
                    buffer,
                    [](auto& m) { return (*m.allocation_records.begin()).alloc_bytes == -4; }) &&
         round_trip(tf::DeviceAttributes{.name = "gpu", .locality = &locality, .incarnation = 9},
                    buffer, [](auto& m) { return m.locality().bus_id == 2; }) &&
         round_trip(tf::ThreadPoolOptionProto{.num_threads = -1, .global_name = "pool"}, buffer,
                    [](auto& m) { return m.num_threads == -1 && m.global_name == "pool"; }) &&
         round_trip(tf::NodeDef::ExperimentalDebugInfo{.original_node_names = names}, buffer,
                    [](auto& m) { return m.original_node_names.size() == 2; }) &&
         round_trip(tf::RecvTensorRequest{.step_id = 7, .client_locality = &locality}, buffer,
                    [](auto& m) { return m.client_locality().links().link.size() == 1; });
}

// The locality comes twice, and so do its links: the pieces must be merged.
bool message_in_pieces(Buffer& /*buffer*/) {
  constexpr std::array<std::uint8_t, 12> bytes{0x22, 4, 0x1A, 2, 0x0A, 0,
                                               0x22, 4, 0x1A, 2, 0x0A, 0};
  const auto request =
      wirespan::decode<tf::RecvTensorRequest>(opaque(std::as_bytes(std::span(bytes))));
  return request && request->client_locality().links().link.size() == 2;
}

// The deepest input that the default limit lets in: unknown groups, which here never end.
bool deepest_damage(Buffer& buffer) {
  buffer.fill(std::byte{0x7B});
  return !wirespan::decode<tf::RecvTensorRequest>(opaque(buffer));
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

// As in any firmware: newlib's own raises a signal, and signals need the heap.
extern "C" void abort() {
  for (;;) exit_with(2);
}

extern "C" void start() {
  measure("stack, to encode, decode and read the five messages: ", five_messages);
  measure("stack, to decode and read a message in pieces: ", message_in_pieces);
  measure("stack, to refuse groups nested past the limit: ", deepest_damage);
  exit_with(0);
}

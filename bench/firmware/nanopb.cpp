// nanopb's side of the five messages, with the static fields of five.options.
#include <pb_decode.h>
#include <pb_encode.h>

#include <cstring>

#include "five.nanopb.h"
#include "five/values.hpp"
#include "harness/part.hpp"

namespace bench::five {
namespace {

template <std::size_t Room>
void copy(const std::string& from, char (&to)[Room]) {
  require(from.size() < Room);
  std::memcpy(to, from.c_str(), from.size() + 1);
}

void copy(const Allocation& from, tensorflow_AllocationRecord& to) {
  to.alloc_micros = from.micros;
  to.alloc_bytes = from.bytes;
}

void copy(const Link& from, tensorflow_InterconnectLink& to) {
  to.device_id = from.device;
  copy(from.type, to.type);
  to.strength = from.strength;
}

template <class From, class To, std::size_t Room>
void copy(const std::vector<From>& from, To (&to)[Room], pb_size_t& count) {
  require(from.size() <= Room);
  for (const From& each : from) copy(each, to[count++]);
}

void copy(const std::optional<Locality>& from, tensorflow_DeviceLocality& to, bool& present) {
  present = from.has_value();
  if (!from) return;
  to.bus_id = from->bus;
  to.numa_node = from->numa_node;
  to.has_links = !from->links.empty();
  copy(from->links, to.links.link, to.links.link_count);
}

void copy(const Memory& from, tensorflow_AllocatorMemoryUsed& to) {
  copy(from.allocator, to.allocator_name);
  to.total_bytes = from.total;
  to.peak_bytes = from.peak;
  to.live_bytes = from.live;
  to.allocator_bytes_in_use = from.in_use;
  copy(from.allocations, to.allocation_records, to.allocation_records_count);
}

void copy(const Device& from, tensorflow_DeviceAttributes& to) {
  copy(from.name, to.name);
  copy(from.type, to.device_type);
  to.memory_limit = from.memory_limit;
  copy(from.locality, to.locality, to.has_locality);
  to.incarnation = from.incarnation;
  copy(from.description, to.physical_device_desc);
  to.xla_global_id = from.global_id;
}

void copy(const Pool& from, tensorflow_ThreadPoolOptionProto& to) {
  to.num_threads = from.threads;
  copy(from.name, to.global_name);
}

void copy(const DebugInfo& from, tensorflow_ExperimentalDebugInfo& to) {
  copy(from.nodes, to.original_node_names, to.original_node_names_count);
  copy(from.functions, to.original_func_names, to.original_func_names_count);
}

void copy(const Request& from, tensorflow_RecvTensorRequest& to) {
  to.step_id = from.step;
  copy(from.key, to.rendezvous_key);
  to.dma_ok = from.dma_ok;
  copy(from.client, to.client_locality, to.has_client_locality);
  copy(from.server, to.server_locality, to.has_server_locality);
  to.request_id = from.id;
  to.has_transport_options = from.transport.has_value();
  if (!from.transport) return;
  copy(from.transport->type_url, to.transport_options.type_url);
  auto& value = to.transport_options.value;
  require(from.transport->value.size() <= sizeof value.bytes);
  value.size = static_cast<pb_size_t>(from.transport->value.size());
  std::memcpy(value.bytes, from.transport->value.data(), value.size);
}

// Each `sum` is the checksum of harness/checksum.hpp, with the one that a sub-message adds.
std::uint64_t sum(const char* text) { return weigh(std::string_view(text)); }

std::uint64_t sum(const tensorflow_AllocationRecord& m) {
  return 1 + weigh(m.alloc_micros) + weigh(m.alloc_bytes);
}

std::uint64_t sum(const tensorflow_InterconnectLink& m) {
  return 1 + weigh(m.device_id) + sum(m.type) + weigh(m.strength);
}

template <class T>
std::uint64_t sum(const T* elements, pb_size_t count) {
  std::uint64_t total = 0;
  for (const T& each : std::span(elements, count)) total += sum(each);
  return total;
}

std::uint64_t sum(const tensorflow_DeviceLocality& m) {
  return 1 + weigh(m.bus_id) + weigh(m.numa_node) +
         (m.has_links ? 1 + sum(m.links.link, m.links.link_count) : 0);
}

std::uint64_t sum(const google_protobuf_Any& m) {
  return 1 + sum(m.type_url) + weigh(std::span(m.value.bytes, m.value.size));
}

std::uint64_t read(const tensorflow_AllocatorMemoryUsed& m) {
  return sum(m.allocator_name) + weigh(m.total_bytes) + weigh(m.peak_bytes) + weigh(m.live_bytes) +
         weigh(m.allocator_bytes_in_use) + sum(m.allocation_records, m.allocation_records_count);
}

std::uint64_t read(const tensorflow_DeviceAttributes& m) {
  return sum(m.name) + sum(m.device_type) + weigh(m.memory_limit) +
         (m.has_locality ? sum(m.locality) : 0) + weigh(m.incarnation) +
         sum(m.physical_device_desc) + weigh(m.xla_global_id);
}

std::uint64_t read(const tensorflow_ThreadPoolOptionProto& m) {
  return weigh(m.num_threads) + sum(m.global_name);
}

std::uint64_t read(const tensorflow_ExperimentalDebugInfo& m) {
  return sum(m.original_node_names, m.original_node_names_count) +
         sum(m.original_func_names, m.original_func_names_count);
}

std::uint64_t read(const tensorflow_RecvTensorRequest& m) {
  return weigh(m.step_id) + sum(m.rendezvous_key) + weigh(m.dma_ok) +
         (m.has_client_locality ? sum(m.client_locality) : 0) +
         (m.has_server_locality ? sum(m.server_locality) : 0) +
         (m.has_transport_options ? sum(m.transport_options) : 0) + weigh(m.request_id);
}

template <class M, class Value>
void add_rows(Suite& suite, const Workload<Value>& workload) {
  const Input& input = *workload.encoded;
  suite.add(rows::read, input, "nanopb", [](std::string_view bytes, Tally& tally) {
    M message;  // pb_decode initialises it.
    pb_istream_t stream =
        pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
    require(pb_decode(&stream, nanopb::MessageDescriptor<M>::fields(), &message));
    tally.add(read(message));
  });
  suite.add(build_row, input, "nanopb", workload.values,
            [buffer = suite.output_buffer(input)](const Value& value, Tally& tally) {
              M message{};
              copy(value, message);
              pb_ostream_t stream = pb_ostream_from_buffer(
                  reinterpret_cast<pb_byte_t*>(buffer.data()), buffer.size());
              require(pb_encode(&stream, nanopb::MessageDescriptor<M>::fields(), &message));
              tally.add_output(buffer.data(), stream.bytes_written);
            });
}

void add_nanopb(Suite& suite, const Workloads& workloads) {
  add_rows<tensorflow_AllocatorMemoryUsed>(suite, workloads.memory);
  add_rows<tensorflow_DeviceAttributes>(suite, workloads.device);
  add_rows<tensorflow_ThreadPoolOptionProto>(suite, workloads.pool);
  add_rows<tensorflow_ExperimentalDebugInfo>(suite, workloads.debug_info);
  add_rows<tensorflow_RecvTensorRequest>(suite, workloads.request);
}

const Part<Workloads> part(add_nanopb);

}
}

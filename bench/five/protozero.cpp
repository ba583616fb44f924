#include "five/values.hpp"
#include "protozero_readers.hpp"

namespace bench::five {
namespace {

namespace side = protozero_side;

// A field is tested for zero only where the values can be zero.
template <class Writer>
[[gnu::flatten]] void write(const Memory& from, Writer& to) {
  to.add_string(1, from.allocator);
  to.add_int64(2, from.total);
  to.add_int64(3, from.peak);
  if (from.live != 0) to.add_int64(4, from.live);
  if (from.in_use != 0) to.add_int64(5, from.in_use);
  for (const Allocation& allocation : from.allocations) {
    Writer record(to, 6);
    record.add_int64(1, allocation.micros);
    record.add_int64(2, allocation.bytes);
  }
}

template <class Writer>
[[gnu::flatten]] void write(const Locality& from, Writer& parent, protozero::pbf_tag_type number) {
  // A nested writer that stays empty takes its field back.
  if (from.bus == 0 && from.numa_node == 0 && from.links.empty()) {
    parent.add_message(number, "", 0);
    return;
  }
  Writer to(parent, number);
  if (from.bus != 0) to.add_int32(1, from.bus);
  if (from.numa_node != 0) to.add_int32(2, from.numa_node);
  if (from.links.empty()) return;
  Writer links(to, 3);
  for (const Link& link : from.links) {
    Writer added(links, 1);
    if (link.device != 0) added.add_int32(1, link.device);
    added.add_string(2, link.type);
    added.add_int32(3, link.strength);
  }
}

template <class Writer>
[[gnu::flatten]] void write(const Device& from, Writer& to) {
  to.add_string(1, from.name);
  to.add_string(2, from.type);
  to.add_int64(4, from.memory_limit);
  if (from.locality) write(*from.locality, to, 5);
  to.add_fixed64(6, from.incarnation);
  if (!from.description.empty()) to.add_string(7, from.description);
  if (from.global_id != 0) to.add_int64(8, from.global_id);
}

template <class Writer>
[[gnu::flatten]] void write(const Pool& from, Writer& to) {
  if (from.threads != 0) to.add_int32(1, from.threads);
  if (!from.name.empty()) to.add_string(2, from.name);
}

template <class Writer>
[[gnu::flatten]] void write(const DebugInfo& from, Writer& to) {
  for (const std::string& name : from.nodes) to.add_string(1, name);
  for (const std::string& name : from.functions) to.add_string(2, name);
}

template <class Writer>
[[gnu::flatten]] void write(const Request& from, Writer& to) {
  to.add_int64(1, from.step);
  to.add_string(2, from.key);
  if (from.dma_ok) to.add_bool(3, true);
  if (from.client) write(*from.client, to, 4);
  if (from.server) write(*from.server, to, 5);
  if (from.transport) {
    Writer any(to, 6);
    any.add_string(1, from.transport->type_url);
    any.add_bytes(2, from.transport->value);
  }
  to.add_int64(7, from.id);
}

template <side::Reader read, class Value>
void add_rows(Suite& suite, const Workload<Value>& workload) {
  side::add_reading<read>(suite, rows::read, *workload.encoded);
  side::add_writing(suite, build_row, *workload.encoded, workload.values,
                    [](const Value& value, auto& writer) { write(value, writer); });
}

}

void add_protozero(Suite& suite, const Workloads& workloads) {
  add_rows<side::read_tensorflow_AllocatorMemoryUsed>(suite, workloads.memory);
  add_rows<side::read_tensorflow_DeviceAttributes>(suite, workloads.device);
  add_rows<side::read_tensorflow_ThreadPoolOptionProto>(suite, workloads.pool);
  add_rows<side::read_tensorflow_ExperimentalDebugInfo>(suite, workloads.debug_info);
  add_rows<side::read_tensorflow_RecvTensorRequest>(suite, workloads.request);
}

}

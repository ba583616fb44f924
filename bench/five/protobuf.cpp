#include "five/values.hpp"
#include "protobuf_readers.hpp"

namespace bench::five {
namespace {

namespace side = protobuf_side;
namespace tf = tensorflow;

void build(const Memory& from, tf::AllocatorMemoryUsed& to) {
  to.set_allocator_name(from.allocator);
  to.set_total_bytes(from.total);
  to.set_peak_bytes(from.peak);
  to.set_live_bytes(from.live);
  to.set_allocator_bytes_in_use(from.in_use);
  to.mutable_allocation_records()->Reserve(static_cast<int>(from.allocations.size()));
  for (const Allocation& allocation : from.allocations) {
    tf::AllocationRecord& record = *to.add_allocation_records();
    record.set_alloc_micros(allocation.micros);
    record.set_alloc_bytes(allocation.bytes);
  }
}

void build(const Locality& from, tf::DeviceLocality& to) {
  to.set_bus_id(from.bus);
  to.set_numa_node(from.numa_node);
  if (from.links.empty()) return;
  auto& links = *to.mutable_links()->mutable_link();
  links.Reserve(static_cast<int>(from.links.size()));
  for (const Link& link : from.links) {
    tf::InterconnectLink& added = *links.Add();
    added.set_device_id(link.device);
    added.set_type(link.type);
    added.set_strength(link.strength);
  }
}

void build(const Device& from, tf::DeviceAttributes& to) {
  to.set_name(from.name);
  to.set_device_type(from.type);
  to.set_memory_limit(from.memory_limit);
  if (from.locality) build(*from.locality, *to.mutable_locality());
  to.set_incarnation(from.incarnation);
  if (!from.description.empty()) to.set_physical_device_desc(from.description);
  to.set_xla_global_id(from.global_id);
}

void build(const Pool& from, tf::ThreadPoolOptionProto& to) {
  to.set_num_threads(from.threads);
  if (!from.name.empty()) to.set_global_name(from.name);
}

void build(const DebugInfo& from, tf::ExperimentalDebugInfo& to) {
  to.mutable_original_node_names()->Reserve(static_cast<int>(from.nodes.size()));
  to.mutable_original_func_names()->Reserve(static_cast<int>(from.functions.size()));
  for (const std::string& name : from.nodes) to.add_original_node_names(name);
  for (const std::string& name : from.functions) to.add_original_func_names(name);
}

void build(const Request& from, tf::RecvTensorRequest& to) {
  to.set_step_id(from.step);
  to.set_rendezvous_key(from.key);
  to.set_dma_ok(from.dma_ok);
  if (from.client) build(*from.client, *to.mutable_client_locality());
  if (from.server) build(*from.server, *to.mutable_server_locality());
  if (from.transport) {
    to.mutable_transport_options()->set_type_url(from.transport->type_url);
    to.mutable_transport_options()->set_value(from.transport->value);
  }
  to.set_request_id(from.id);
}

void edit(tf::AllocatorMemoryUsed& message) { message.set_peak_bytes(new_number); }
void edit(tf::DeviceAttributes& message) { message.set_memory_limit(new_number); }
void edit(tf::ThreadPoolOptionProto& message) { message.set_num_threads(new_number); }
void edit(tf::RecvTensorRequest& message) { message.set_step_id(new_number); }
void edit(tf::ExperimentalDebugInfo& message) {
  message.mutable_original_node_names(0)->assign(new_name);
}

template <class M, class Value>
void encode(Suite& suite, Workload<Value>& workload) {
  std::vector<std::string> messages;
  for (const Value& value : workload.values) {
    M message;
    build(value, message);
    messages.push_back(message.SerializeAsString());
  }
  workload.encoded = &suite.add_input(std::string(M::descriptor()->name()),
                                      std::string(M::descriptor()->full_name()), messages);
}

template <class M, class Value>
void add_rows(Suite& suite, const Workload<Value>& workload) {
  const Input& input = *workload.encoded;
  const std::span<char> buffer = suite.output_buffer(input);
  side::add_reading_rows<M>(suite, input);
  side::add<M>(suite, build_row, input, workload.values,
               [buffer](const Value& value, M& message, Tally& tally) {
                 build(value, message);
                 side::serialize(message, buffer, tally);
               });
  side::add_decoding<M>(suite, edit_row, input, [buffer](M& message, Tally& tally) {
    edit(message);
    side::serialize(message, buffer, tally);
  });
}

}

void encode_with_protobuf(Suite& suite, Workloads& workloads) {
  encode<tf::AllocatorMemoryUsed>(suite, workloads.memory);
  encode<tf::DeviceAttributes>(suite, workloads.device);
  encode<tf::ThreadPoolOptionProto>(suite, workloads.pool);
  encode<tf::ExperimentalDebugInfo>(suite, workloads.debug_info);
  encode<tf::RecvTensorRequest>(suite, workloads.request);
}

void add_protobuf(Suite& suite, const Workloads& workloads) {
  add_rows<tf::AllocatorMemoryUsed>(suite, workloads.memory);
  add_rows<tf::DeviceAttributes>(suite, workloads.device);
  add_rows<tf::ThreadPoolOptionProto>(suite, workloads.pool);
  add_rows<tf::ExperimentalDebugInfo>(suite, workloads.debug_info);
  add_rows<tf::RecvTensorRequest>(suite, workloads.request);
}

}

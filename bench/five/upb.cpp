#include "five/values.hpp"
#include "upb_readers.hpp"

namespace bench::five {
namespace {

namespace side = upb_side;
using side::view;

tensorflow_AllocatorMemoryUsed* build(const Memory& from, upb_Arena* arena) {
  auto* to = tensorflow_AllocatorMemoryUsed_new(arena);
  tensorflow_AllocatorMemoryUsed_set_allocator_name(to, view(from.allocator));
  tensorflow_AllocatorMemoryUsed_set_total_bytes(to, from.total);
  tensorflow_AllocatorMemoryUsed_set_peak_bytes(to, from.peak);
  tensorflow_AllocatorMemoryUsed_set_live_bytes(to, from.live);
  tensorflow_AllocatorMemoryUsed_set_allocator_bytes_in_use(to, from.in_use);
  auto** records =
      tensorflow_AllocatorMemoryUsed_resize_allocation_records(to, from.allocations.size(), arena);
  for (const Allocation& allocation : from.allocations) {
    auto* record = *records++ = tensorflow_AllocationRecord_new(arena);
    tensorflow_AllocationRecord_set_alloc_micros(record, allocation.micros);
    tensorflow_AllocationRecord_set_alloc_bytes(record, allocation.bytes);
  }
  return to;
}

tensorflow_DeviceLocality* build(const Locality& from, upb_Arena* arena) {
  auto* to = tensorflow_DeviceLocality_new(arena);
  tensorflow_DeviceLocality_set_bus_id(to, from.bus);
  tensorflow_DeviceLocality_set_numa_node(to, from.numa_node);
  if (from.links.empty()) return to;
  auto** links = tensorflow_LocalLinks_resize_link(
      tensorflow_DeviceLocality_mutable_links(to, arena), from.links.size(), arena);
  for (const Link& link : from.links) {
    auto* added = *links++ = tensorflow_InterconnectLink_new(arena);
    tensorflow_InterconnectLink_set_device_id(added, link.device);
    tensorflow_InterconnectLink_set_type(added, view(link.type));
    tensorflow_InterconnectLink_set_strength(added, link.strength);
  }
  return to;
}

tensorflow_DeviceAttributes* build(const Device& from, upb_Arena* arena) {
  auto* to = tensorflow_DeviceAttributes_new(arena);
  tensorflow_DeviceAttributes_set_name(to, view(from.name));
  tensorflow_DeviceAttributes_set_device_type(to, view(from.type));
  tensorflow_DeviceAttributes_set_memory_limit(to, from.memory_limit);
  if (from.locality) tensorflow_DeviceAttributes_set_locality(to, build(*from.locality, arena));
  tensorflow_DeviceAttributes_set_incarnation(to, from.incarnation);
  tensorflow_DeviceAttributes_set_physical_device_desc(to, view(from.description));
  tensorflow_DeviceAttributes_set_xla_global_id(to, from.global_id);
  return to;
}

tensorflow_ThreadPoolOptionProto* build(const Pool& from, upb_Arena* arena) {
  auto* to = tensorflow_ThreadPoolOptionProto_new(arena);
  tensorflow_ThreadPoolOptionProto_set_num_threads(to, from.threads);
  tensorflow_ThreadPoolOptionProto_set_global_name(to, view(from.name));
  return to;
}

tensorflow_ExperimentalDebugInfo* build(const DebugInfo& from, upb_Arena* arena) {
  auto* to = tensorflow_ExperimentalDebugInfo_new(arena);
  auto* nodes =
      tensorflow_ExperimentalDebugInfo_resize_original_node_names(to, from.nodes.size(), arena);
  for (const std::string& name : from.nodes) *nodes++ = view(name);
  if (from.functions.empty()) return to;
  auto* functions =
      tensorflow_ExperimentalDebugInfo_resize_original_func_names(to, from.functions.size(), arena);
  for (const std::string& name : from.functions) *functions++ = view(name);
  return to;
}

tensorflow_RecvTensorRequest* build(const Request& from, upb_Arena* arena) {
  auto* to = tensorflow_RecvTensorRequest_new(arena);
  tensorflow_RecvTensorRequest_set_step_id(to, from.step);
  tensorflow_RecvTensorRequest_set_rendezvous_key(to, view(from.key));
  tensorflow_RecvTensorRequest_set_dma_ok(to, from.dma_ok);
  if (from.client) tensorflow_RecvTensorRequest_set_client_locality(to, build(*from.client, arena));
  if (from.server) tensorflow_RecvTensorRequest_set_server_locality(to, build(*from.server, arena));
  if (from.transport) {
    auto* any = tensorflow_RecvTensorRequest_mutable_transport_options(to, arena);
    google_protobuf_Any_set_type_url(any, view(from.transport->type_url));
    google_protobuf_Any_set_value(any, view(from.transport->value));
  }
  tensorflow_RecvTensorRequest_set_request_id(to, from.id);
  return to;
}

void edit(tensorflow_AllocatorMemoryUsed* message) {
  tensorflow_AllocatorMemoryUsed_set_peak_bytes(message, new_number);
}
void edit(tensorflow_DeviceAttributes* message) {
  tensorflow_DeviceAttributes_set_memory_limit(message, new_number);
}
void edit(tensorflow_ThreadPoolOptionProto* message) {
  tensorflow_ThreadPoolOptionProto_set_num_threads(message, new_number);
}
void edit(tensorflow_RecvTensorRequest* message) {
  tensorflow_RecvTensorRequest_set_step_id(message, new_number);
}
void edit(tensorflow_ExperimentalDebugInfo* message) {
  *tensorflow_ExperimentalDebugInfo_mutable_original_node_names(message, nullptr) = view(new_name);
}

template <class M, class Value>
void add_rows(Suite& suite, const Workload<Value>& workload) {
  const Input& input = *workload.encoded;
  side::add_reading_rows<M>(suite, input);
  side::add(suite, build_row, input, workload.values,
            [](const Value& value, upb_Arena* arena, Tally& tally) {
              side::serialize(build(value, arena), arena, tally);
            });
  side::add_decoding<M>(suite, edit_row, input, [](M* message, upb_Arena* arena, Tally& tally) {
    edit(message);
    side::serialize(message, arena, tally);
  });
}

}

void add_upb(Suite& suite, const Workloads& workloads) {
  add_rows<tensorflow_AllocatorMemoryUsed>(suite, workloads.memory);
  add_rows<tensorflow_DeviceAttributes>(suite, workloads.device);
  add_rows<tensorflow_ThreadPoolOptionProto>(suite, workloads.pool);
  add_rows<tensorflow_ExperimentalDebugInfo>(suite, workloads.debug_info);
  add_rows<tensorflow_RecvTensorRequest>(suite, workloads.request);
}

}

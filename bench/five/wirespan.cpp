#include "sides/wirespan.hpp"

#include <ranges>

#include "five.wirespan.hpp"
#include "five/values.hpp"
#include "harness/part.hpp"

namespace bench::five {
namespace {

namespace side = wirespan_side;
namespace tf = tensorflow::wire;
using wirespan::Arena;

/// An array in the arena that holds `convert` of each value.
template <class Value, class Convert>
auto array_of(const std::vector<Value>& values, Arena& arena, Convert convert) {
  return arena.array(values | std::views::transform(convert));
}

tf::AllocatorMemoryUsed build(const Memory& from, Arena& arena) {
  return {.allocator_name = from.allocator,
          .total_bytes = from.total,
          .peak_bytes = from.peak,
          .live_bytes = from.live,
          .allocator_bytes_in_use = from.in_use,
          .allocation_records = array_of(from.allocations, arena, [](const Allocation& each) {
            return tf::AllocationRecord{.alloc_micros = each.micros, .alloc_bytes = each.bytes};
          })};
}

const tf::DeviceLocality* build(const std::optional<Locality>& from, Arena& arena) {
  if (!from) return nullptr;
  auto* const to =
      arena.make(tf::DeviceLocality{.bus_id = from->bus, .numa_node = from->numa_node});
  if (from->links.empty()) return to;
  to->links = arena.make(tf::LocalLinks{.link = array_of(from->links, arena, [](const Link& each) {
                                          return tf::InterconnectLink{.device_id = each.device,
                                                                      .type = each.type,
                                                                      .strength = each.strength};
                                        })});
  return to;
}

tf::DeviceAttributes build(const Device& from, Arena& arena) {
  return {.name = from.name,
          .device_type = from.type,
          .memory_limit = from.memory_limit,
          .locality = build(from.locality, arena),
          .incarnation = from.incarnation,
          .physical_device_desc = from.description,
          .xla_global_id = from.global_id};
}

tf::ThreadPoolOptionProto build(const Pool& from, Arena& /*arena*/) {
  return {.num_threads = from.threads, .global_name = from.name};
}

tf::ExperimentalDebugInfo build(const DebugInfo& from, Arena& arena) {
  // Not by Arena::array, which would copy the text too.
  const auto borrow = [&arena](const std::vector<std::string>& names) {
    using wirespan::String;
    auto* const views = static_cast<String*>(arena.allocate(names.size(), sizeof(String)));
    std::uninitialized_copy(names.begin(), names.end(), views);
    return std::span(views, names.size());
  };
  return {.original_node_names = borrow(from.nodes), .original_func_names = borrow(from.functions)};
}

tf::RecvTensorRequest build(const Request& from, Arena& arena) {
  using Any = google::protobuf::wire::Any;
  return {.step_id = from.step,
          .rendezvous_key = from.key,
          .dma_ok = from.dma_ok,
          .client_locality = build(from.client, arena),
          .server_locality = build(from.server, arena),
          .transport_options = from.transport ? arena.make(Any{.type_url = from.transport->type_url,
                                                               .value = from.transport->value})
                                              : nullptr,
          .request_id = from.id};
}

void edit(tf::AllocatorMemoryUsed& message, Arena& /*arena*/) { message.peak_bytes = new_number; }
void edit(tf::DeviceAttributes& message, Arena& /*arena*/) { message.memory_limit = new_number; }
void edit(tf::ThreadPoolOptionProto& message, Arena& /*arena*/) {
  message.num_threads = new_number;
}
void edit(tf::RecvTensorRequest& message, Arena& /*arena*/) { message.step_id = new_number; }
void edit(tf::ExperimentalDebugInfo& message, Arena& arena) {
  arena.reset();
  message.original_node_names.edit(arena, [](auto& names) { names[0] = new_name; });
}

template <class M, class Value>
void add_rows(Suite& suite, const Workload<Value>& workload) {
  const Input& input = *workload.encoded;
  const std::span<char> buffer = suite.output_buffer(input);
  auto& arena = suite.make<Arena>(suite.arena_block(input));
  side::add_reading_rows<M>(suite, input);
  suite.add(build_row, input, "wirespan", workload.values,
            [buffer, &arena](const Value& value, Tally& tally) {
              arena.reset();
              side::serialize(build(value, arena), buffer, tally);
            });
  side::add_decoding<M>(suite, edit_row, input, [buffer, &arena](M& message, Tally& tally) {
    edit(message, arena);
    side::serialize(message, buffer, tally);
  });
}

const Part<Workloads> part(add_wirespan);

}

void add_wirespan(Suite& suite, const Workloads& workloads) {
  add_rows<tf::AllocatorMemoryUsed>(suite, workloads.memory);
  add_rows<tf::DeviceAttributes>(suite, workloads.device);
  add_rows<tf::ThreadPoolOptionProto>(suite, workloads.pool);
  add_rows<tf::ExperimentalDebugInfo>(suite, workloads.debug_info);
  add_rows<tf::RecvTensorRequest>(suite, workloads.request);
}

}

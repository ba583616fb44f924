// The five messages as an application would hold their data: plain values, in no library's types.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace bench::five {

struct Allocation {
  std::int64_t micros;
  std::int64_t bytes;
};

struct Memory {
  std::string allocator;
  std::int64_t total;
  std::int64_t peak;
  std::int64_t live;
  std::int64_t in_use;
  std::vector<Allocation> allocations;
};

struct Link {
  std::int32_t device;
  std::string type;
  std::int32_t strength;
};

struct Locality {
  std::int32_t bus;
  std::int32_t numa_node;
  std::vector<Link> links;
};

struct Device {
  std::string name;
  std::string type;
  std::int64_t memory_limit;
  std::optional<Locality> locality;
  std::uint64_t incarnation;
  std::string description;
  std::int64_t global_id;
};

struct Pool {
  std::int32_t threads;
  std::string name;
};

struct DebugInfo {
  std::vector<std::string> nodes;
  std::vector<std::string> functions;
};

struct Transport {
  std::string type_url;
  std::string value;
};

struct Request {
  std::int64_t step;
  std::string key;
  bool dma_ok;
  std::optional<Locality> client;
  std::optional<Locality> server;
  std::optional<Transport> transport;
  std::int64_t id;
};

template <class Value>
struct Workload {
  std::vector<Value> values;
  const Input* encoded = nullptr;
};

struct Workloads {
  Workload<Memory> memory;
  Workload<Device> device;
  Workload<Pool> pool;
  Workload<DebugInfo> debug_info;
  Workload<Request> request;
};

inline constexpr Row build_row{"build"};
inline constexpr Row edit_row{"edit"};

// What the edit row sets: a number, or for the message that has none, its first node's name.
inline constexpr std::int32_t new_number = 4242;
inline constexpr std::string_view new_name = "model/renamed/MatMul";

/// Makes the encoded inputs from the values.
void encode_with_protobuf(Suite& suite, Workloads& workloads);

void add_wirespan(Suite& suite, const Workloads& workloads);
void add_protobuf(Suite& suite, const Workloads& workloads);
void add_upb(Suite& suite, const Workloads& workloads);
void add_protozero(Suite& suite, const Workloads& workloads);

}

// Thousands of different messages of each type, shaped like those of a running TensorFlow cluster.
#include "five/values.hpp"
#include "harness/part.hpp"
#include "harness/random.hpp"

namespace bench::five {
namespace {

// A recent processor learns the branches of 4,096 messages, which halves some times.
constexpr int message_count = 32768;

// Every draw is a statement or a braced initialiser of its own, which fixes their order.
std::string join(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

template <class Make>
auto several(Random& random, int count, Make make) {
  std::vector<decltype(make(random))> values(static_cast<std::size_t>(count));
  for (auto& value : values) value = make(random);
  return values;
}

template <class Make>
auto sometimes(Random& random, int chance, Make make) {
  return random.percent(chance) ? std::optional(make(random)) : std::nullopt;
}

std::string device_name(Random& random) {
  return join({"/job:", random.one_of({"worker", "ps", "chief", "localhost"}),
               "/replica:0/task:", random.number(0, 127),
               "/device:", random.one_of({"CPU:", "GPU:"}), random.number(0, 7)});
}

std::string node_name(Random& random) {
  std::string name;
  for (int scopes = random.between(0, 4); scopes > 0; --scopes) {
    name += join({random.one_of({"dense", "gradients", "layer", "conv2d", "batch_normalization",
                                 "while", "attention"}),
                  "_", random.number(1, 40), "/"});
  }
  return name + random.one_of({"MatMul", "BiasAdd", "Relu", "ReadVariableOp", "Const", "mul"});
}

std::string function_name(Random& random) {
  return join({"__inference_", random.one_of({"call", "train_step", "wrapped_model"}), "_",
               random.number(10, 99999)});
}

Memory memory(Random& random) {
  const std::int64_t start = 1'700'000'000'000'000 + random.of_width(30, 40);
  const auto allocation = [start](Random& r) {
    const std::int64_t sign = r.percent(40) ? -1 : 1;  // A release is a negative allocation.
    return Allocation{start + r.of_width(4, 16), sign * r.of_width(3, 26)};
  };
  return {random.one_of({"cpu", "mklcpu", "GPU_0_bfc", "GPU_1_bfc", "gpu_host_bfc"}),
          random.of_width(3, 28),
          random.of_width(3, 28),
          random.percent(70) ? random.of_width(3, 28) : 0,
          random.percent(60) ? random.of_width(16, 34) : 0,
          several(random, random.between(1, 8), allocation)};
}

Link link(Random& random) {
  return {random.between(0, 7), random.one_of({"StreamExecutor", "NVLink", "PCIe"}),
          random.between(1, 4)};
}

Locality locality(Random& random) {
  return {random.between(1, 4), random.between(0, 1),
          several(random, random.percent(60) ? random.between(1, 7) : 0, link)};
}

std::string gpu_description(Random& random) {
  return join({"device: ", random.number(0, 7), ", name: ",
               random.one_of({"Tesla T4", "Tesla V100-SXM2-16GB", "NVIDIA A100-SXM4-40GB"}),
               ", pci bus id: 0000:", random.number(10, 99),
               ":00.0, compute capability: ", random.one_of({"7.0", "7.5", "8.0"})});
}

Device device(Random& random) {
  const bool gpu = random.percent(65);
  return {device_name(random),
          gpu ? "GPU" : "CPU",
          random.of_width(29, 37),
          gpu ? locality(random) : Locality{},
          random.bits(),
          gpu ? gpu_description(random) : "",
          gpu ? random.between(0, 255) : -1};
}

Pool pool(Random& random) {
  return {random.percent(85) ? random.between(1, 160) : 0,
          random.percent(70) ? join({random.one_of({"inter_op", "batch", "low_priority_serving"}),
                                     "_pool_", random.number(0, 200)})
                             : ""};
}

DebugInfo debug_info(Random& random) {
  return {several(random, random.between(1, 5), node_name),
          several(random, random.between(0, 3), function_name)};
}

Transport transport(Random& random) {
  std::string value(static_cast<std::size_t>(random.between(8, 40)), '\0');
  for (char& byte : value) byte = static_cast<char>(random.bits());
  return {"type.googleapis.com/tensorflow.RemoteMemoryRegion", value};
}

Request request(Random& random) {
  return {
      random.of_width(54, 57),
      join({device_name(random), ";", std::to_string(random.of_width(50, 53)), ";",
            device_name(random), ";edge_", random.number(1, 9999), "_", node_name(random), ";0:0"}),
      random.percent(40),
      sometimes(random, 40, locality),
      sometimes(random, 40, locality),
      sometimes(random, 15, transport),
      static_cast<std::int64_t>(random.bits())};
}

}
}

void bench::add_cases(Suite& suite) {
  using five::message_count;
  using five::several;
  Random random(5);
  auto& workloads = suite.make<five::Workloads>();
  workloads.memory.values = several(random, message_count, five::memory);
  workloads.device.values = several(random, message_count, five::device);
  workloads.pool.values = several(random, message_count, five::pool);
  workloads.debug_info.values = several(random, message_count, five::debug_info);
  workloads.request.values = several(random, message_count, five::request);
  encode_with_protobuf(suite, workloads);
  add_protobuf(suite, workloads);
#ifdef BENCH_UPB
  add_upb(suite, workloads);
#endif
  add_protozero(suite, workloads);
  Part<five::Workloads>::add_all(suite, workloads);
}

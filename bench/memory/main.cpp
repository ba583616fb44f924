// Counts what wirespan touches and copies of large payloads, and prints the counts as JSON.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
#include <wirespan/pieces.hpp>
#include <wirespan/tensorflow/core/framework/graph.wirespan.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

namespace {

namespace tf = tensorflow::wire;
using wirespan::Bytes;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t tensor_count = 512;
constexpr std::size_t tensor_size = 2 * mebibyte;

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(std::string("failed to ") + what);
}

template <class T>
T value_of(const wirespan::Result<T>& result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *result;
}

tf::TensorProto tensor_of(Bytes payload, wirespan::Arena& arena) {
  tf::TensorProto tensor{.dtype = tf::DataType::DT_UINT8, .tensor_content = payload};
  tensor.tensor_shape.edit(arena, [&](auto& shape) {
    shape.dim.push_back(arena, {.size = static_cast<std::int64_t>(payload.size())});
  });
  return tensor;
}

/// Maps a new file that holds the model. Its tensors are holes, which stay so until they are read.
Bytes map_model() {
  const std::string zeros(tensor_size, '\0');
  wirespan::Arena arena;
  tf::GraphDef graph;
  for (std::size_t index = 0; index < tensor_count; ++index) {
    tf::NodeDef node{.name = arena.copy("layer_" + std::to_string(index) + "/kernel"),
                     .op = "Const"};
    node.attr.push_back(arena,
                        {"value", {.value = {.tensor = arena.make(tensor_of(zeros, arena))}}});
    graph.node.push_back(arena, node);
  }

  const int file = memfd_create("model", 0);
  off_t size = 0;
  const auto pieces = value_of(wirespan::encode_to_pieces(graph, arena));
  for (const Bytes piece : pieces) {
    const auto length = static_cast<off_t>(piece.size());
    if (piece.data() != Bytes(zeros).data()) {
      require(pwrite(file, piece.data(), piece.size(), size) == length, "write the model");
    }
    size += length;
  }
  require(ftruncate(file, size) == 0, "size the model");
  void* const mapped =
      mmap(nullptr, static_cast<std::size_t>(size), PROT_READ, MAP_SHARED, file, 0);
  require(mapped != MAP_FAILED, "map the model");
  return {mapped, static_cast<std::size_t>(size)};
}

std::vector<Bytes> list_tensors(Bytes model) {
  using Tensor = tf::TensorProto;
  std::vector<Bytes> contents;
  for (const auto node : value_of(wirespan::peek<tf::GraphDef>(model).get<&tf::GraphDef::node>())) {
    const auto [name, attr] = value_of(node.get<&tf::NodeDef::name, &tf::NodeDef::attr>());
    const auto value = attr.find("value");
    require(!name.empty() && value.has_value(), "find a node's value");
    const auto tensor = value_of(value->get<tf::AttrValue::Value::Case::tensor>());
    const auto [shape, content] =
        value_of(tensor.get<&Tensor::tensor_shape, &Tensor::tensor_content>());
    require(value_of(shape.decode()).dim.size() == 1 && content.size() == tensor_size,
            "read a tensor's shape");
    contents.push_back(content);
  }
  return contents;
}

std::size_t page_count(Bytes memory) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (memory.size() + page - 1) / page;
}

std::size_t resident_pages(Bytes mapped) {
  std::vector<unsigned char> pages(page_count(mapped));
  require(mincore(const_cast<std::byte*>(mapped.data()), mapped.size(), pages.data()) == 0,
          "ask which pages are resident");
  return static_cast<std::size_t>(std::ranges::count_if(pages, [](auto page) { return page & 1; }));
}

std::size_t pages_touched(Bytes model) {
  const std::vector<Bytes> contents = list_tensors(model);
  require(contents.size() == tensor_count, "list every tensor");
  const std::size_t touched = resident_pages(model);
  // A control: reading a tensor must show in the count.
  const auto zeros = static_cast<std::size_t>(std::ranges::count(contents.front(), std::byte{}));
  require(zeros == tensor_size && resident_pages(model) > touched, "see a tensor being read");
  return touched;
}

std::size_t payload_bytes_copied() {
  const std::string payload(64 * mebibyte, 'x');
  wirespan::Arena arena;
  const tf::RecvTensorResponse response{.tensor = arena.make(tensor_of(payload, arena)),
                                        .send_start_micros = 1'700'000'000'000'000};
  const Bytes original = payload;
  const std::less_equal<> in_order;
  std::size_t borrowed = 0;
  std::string gathered;
  const auto pieces = value_of(wirespan::encode_to_pieces(response, arena));
  for (const Bytes piece : pieces) {
    if (in_order(original.begin(), piece.begin()) && in_order(piece.end(), original.end())) {
      borrowed += piece.size();
    }
    gathered += std::string_view(piece);
  }
  require(gathered == value_of(wirespan::encode_to<std::string>(response)), "gather the encoding");
  return payload.size() - borrowed;
}

}

int main() {
  try {
    const Bytes model = map_model();
    std::cout << R"({"pages": )" << page_count(model) << R"(, "pages_touched": )"
              << pages_touched(model) << R"(, "payload_bytes_copied": )" << payload_bytes_copied()
              << "}\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

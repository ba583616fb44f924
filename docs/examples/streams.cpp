// The streaming writer, gather output, record files and envelopes: docs/streams.md.
// It writes orders.tfrecord and orders.zst in the current folder.
#include <deque>
#include <fstream>
#include <iostream>
#include <wirespan/envelopes.hpp>
#include <wirespan/iostream.hpp>
#include <wirespan/json_records.hpp>
#include <wirespan/pieces.hpp>
#include <wirespan/salvage.hpp>
#include <wirespan/writer.hpp>
#include <wirespan/zstd.hpp>

#include "order.wirespan.hpp"

using shop::wire::Address, shop::wire::Item, shop::wire::Order;
using wirespan::Framing, wirespan::Writer;

void write_without_structs() {
  const std::deque<std::string> basket{"tea", "milk"};
  std::array<std::byte, 256> buffer;

  const auto bytes = wirespan::write<Order>(buffer, [&](Writer<Order>& order) {
    order.set<&Order::id>(7);
    for (const std::string& name : basket) order.add<&Order::items>({.name = name, .count = 1});
    order.open<&Order::address>([](Writer<Address>& to) { to.set<&Address::city>("Oslo"); });
  });
  const Order order = wirespan::decode<Order>(bytes.value()).value();
  std::cout << order.items.size() << " items to " << order.address().city << '\n';
}

void gather() {
  const std::string long_name(4096, 'x');
  wirespan::Arena arena;
  const auto pieces = wirespan::encode_to_pieces(Item{.name = long_name}, arena);
  for (const wirespan::Bytes piece : pieces.value()) {
    std::cout << piece.size() << " bytes\n";  // 3 in the arena, then the 4096 of long_name.
  }
}

wirespan::Result<void> save_orders(const std::string& path, std::span<const Order> orders) {
  std::ofstream out(path, std::ios::binary);
  wirespan::StreamRecordWriter writer(out, Framing::tfrecord);
  for (const Order& order : orders) {
    if (const auto written = writer.write(order); !written) return written;
  }
  return writer.flush();
}

wirespan::Result<void> list_orders(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  wirespan::StreamRecordReader reader(in, Framing::tfrecord);
  while (!reader.done()) {
    const auto frame = reader.next();
    if (!frame) return frame.error();
    const auto order = frame->decode<Order>();
    if (!order) return order.error();
    std::cout << "order " << order->id << '\n';
  }
  return {};
}

void write_and_read_zstd() {
  std::ofstream out("orders.zst", std::ios::binary);
  wirespan::ZstdRecordWriter writer(out, Framing::delimited);
  writer.write(Order{.id = 9}).value();
  writer.finish().value();

  std::ifstream in("orders.zst", std::ios::binary);
  wirespan::ZstdRecordReader reader(in, Framing::delimited);
  while (!reader.done()) {
    const wirespan::Frame frame = reader.next().value();
    std::cout << "order " << frame.decode<Order>().value()->id << '\n';
  }
}

void salvage(std::istream& in) {
  const auto on_record = [](const wirespan::FrameView& frame) {
    if (const auto order = frame.decode<Order>()) std::cout << "saved " << order->id << '\n';
  };
  const auto on_damage = [](const wirespan::Damage& gap) {
    std::cout << "lost " << gap.size << " bytes at " << gap.offset << '\n';
  };
  wirespan::RecordSalvager salvager;
  std::array<char, 4096> chunk;
  while (in.read(chunk.data(), chunk.size()).gcount() != 0) {
    const std::string_view part(chunk.data(), static_cast<std::size_t>(in.gcount()));
    salvager.feed(part, on_record, on_damage);
  }
  salvager.finish(on_record, on_damage);
}

wirespan::Result<Order> order_from_kafka(wirespan::Bytes value) {
  const auto envelope = wirespan::open_confluent_envelope(value);
  if (!envelope) return envelope.error();
  return envelope->payload.decode<Order>();
}

void split_json() {
  const auto show = [](const wirespan::JsonRecord& record) { std::cout << record.text << '\n'; };
  wirespan::JsonSplitter splitter;
  splitter.feed(R"([{"id": 1}, {"i)", show).value();
  splitter.feed(R"(d": 2}])", show).value();
  splitter.finish(show).value();
}

int main() {
  write_without_structs();
  gather();
  const Order orders[] = {{.id = 7}, {.id = 8}};
  save_orders("orders.tfrecord", orders).value();
  list_orders("orders.tfrecord").value();
  write_and_read_zstd();

  std::fstream file("orders.tfrecord", std::ios::binary | std::ios::in | std::ios::out);
  file.put('!');  // This damages the first record's header.
  file.seekg(0);
  salvage(file);

  std::cout << "from Kafka: " << order_from_kafka("\0\0\0\0\1\0\x08\x05").value().id << '\n';
  split_json();
}

// Output:
// 2 items to Oslo
// 3 bytes
// 4096 bytes
// order 7
// order 8
// order 9
// lost 18 bytes at 0
// saved 8
// from Kafka: 5
// {"id": 1}
// {"id": 2}

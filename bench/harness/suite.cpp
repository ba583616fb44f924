#include "harness/suite.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace bench {

void fail(std::string_view reason) { throw std::runtime_error(std::string(reason)); }

std::uint64_t same_bytes(const Input& /*input*/, std::string_view output) {
  return std::hash<std::string_view>{}(output);
}

// Later objects may refer to earlier ones, as a message does to its arena.
Suite::~Suite() {
  while (!objects_.empty()) objects_.pop_back();
}

const Input& Suite::add_input(std::string name, std::string type,
                              std::span<const std::string> messages) {
  Input& input = inputs_.emplace_back();
  input.name = std::move(name);
  input.type = std::move(type);
  for (const std::string& message : messages) input.bytes += message;
  std::string_view rest = input.bytes;
  for (const std::string& message : messages) {
    input.messages.push_back(rest.substr(0, message.size()));
    input.largest = std::max(input.largest, message.size());
    rest.remove_prefix(message.size());
  }
  add({"memcpy"}, input, "memcpy",
      [buffer = output_buffer(input)](std::string_view message, Tally& tally) {
        std::memcpy(buffer.data(), message.data(), message.size());
        tally.add_output(buffer.data(), message.size());
      });
  return input;
}

void Suite::add_case(Case added) { cases_.push_back(std::move(added)); }

std::span<char> Suite::output_buffer(const Input& input) {
  return allocate((2 * input.largest) + 1024);
}

std::span<char> Suite::arena_block(const Input& input) {
  return allocate((128 * input.largest) + 65536);
}

// Left uninitialised, so that the pages which no side needs cost nothing.
std::span<char> Suite::allocate(std::size_t size) {
  objects_.emplace_back(::operator new(size), [](void* block) { ::operator delete(block); });
  return {static_cast<char*>(objects_.back().get()), size};
}

}

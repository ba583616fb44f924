// The core's operations, on messages with every kind of field. This is compiled without exceptions
// and RTTI, and its object file is searched for mutable globals.
#include <wirespan/wirespan.hpp>

#include <cstddef>
#include <span>
#include <string>

#include <cases2.wirespan.hpp>

std::string use_the_core(std::span<const std::byte> bytes, std::span<std::byte> buffer) {
  using wirecases::p2::wire::All;
  auto message = wirespan::decode<All>(bytes);
  if (!message) return std::string(message.error().message());
  if (!wirespan::peek<All>(bytes).get<&All::i32>()) return "peek failed";

  wirespan::Arena arena;
  All merged;
  if (!wirespan::merge(merged, *message, arena)) return "merge failed";
  merged.str = arena.copy("text");
  const wirespan::Owned<All> edited(merged);
  if (*edited == *message || !wirespan::encode(*edited, buffer)) return "encode failed";
  return *wirespan::encode_to<std::string>(*edited, {.canonical = true});
}

// The core declares no name of an opt-in header, so a program's own stay unambiguous. clang-tidy
// reads this file together with those headers.
#if !defined(__clang_analyzer__)
namespace own_names {

struct Answer;
struct FieldError;
struct ParseError;
struct PrintError;
struct SchemaError;

}

namespace user {

using namespace own_names;
using namespace wirespan;
void take(Answer*, FieldError*, ParseError*, PrintError*, SchemaError*);

}
#endif

#include "sides/wirespan.hpp"

#include <wirespan/text.hpp>

#include "cases2.wirespan.hpp"
#include "cases3.wirespan.hpp"
#include "shapes/sides.hpp"

namespace bench::shapes {
namespace {

namespace side = wirespan_side;
namespace p2 = wirecases::p2::wire;
namespace p3 = wirecases::p3::wire;

template <class M>
std::string canonical(const M& message) {
  auto bytes = wirespan::encode_to<std::string>(message, {.canonical = true});
  side::check(bytes);
  return *std::move(bytes);
}

template <class M>
void add_rows(Suite& suite, const Input& input) {
  side::add_decoding<M>(suite, rows::decode, input,
                        [](const M& message, Tally&) { keep(message); });

  const std::vector<M>& messages = side::decode_all<M>(suite, input);
  suite.add({"walk"}, input, "wirespan", messages, [](const M& message, Tally& tally) {
    tally.add(side::read(message));
    for (const auto& field : message.unknown_fields) keep(field);
  });
  suite.add({"to-text"}, input, "wirespan", messages,
            [](const M& message, Tally& tally) { tally.add(wirespan::to_text(message).size()); });
  suite.add({"canonical"}, input, "wirespan", messages,
            [](const M& message, Tally& tally) { tally.add(canonical(message).size()); });

  // Compared with its canonical form, so that equality has to look past the spelling.
  const auto respelled = wirespan::decode<M>(suite.make<std::string>(canonical(messages.front())));
  side::check(respelled);
  suite.add({"equal"}, input, "wirespan", messages, [other = *respelled](const M& message, Tally&) {
    if (!(message == other)) fail("the message differs from its canonical form");
  });
}

}

void add_operations(Suite& suite, const Input& input) {
  if (input.type == proto2_all) add_rows<p2::All>(suite, input);
  if (input.type == proto3_all) add_rows<p3::All>(suite, input);
  if (input.type == need_box) add_rows<p2::NeedBox>(suite, input);
}

void add_refusal(Suite& suite, const Input& input) {
  suite.add({"refuse"}, input, "wirespan", [](std::string_view bytes, Tally&) {
    if (wirespan::decode<p3::All>(bytes)) fail("the input was accepted");
  });
}

}

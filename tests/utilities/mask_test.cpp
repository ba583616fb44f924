// Field masks, beside libprotobuf's FieldMaskUtil.
#include <google/protobuf/util/field_mask_util.h>

#include <tangle2.wirespan.mutable.hpp>
#include <wirespan/field_mask.hpp>

#include "helpers.hpp"

namespace utilities {

struct Envelope {
  wirespan::Lazy<tangle::wire::Plain> body{};
  std::int32_t stamp{};
  wirespan::UnknownFields<Envelope> unknown_fields{};
};

}

template <>
struct wirespan::Schema<utilities::Envelope> {
  using M = utilities::Envelope;
  static constexpr std::string_view name = "Envelope";
  using Fields = Table<Field<1, "body", &M::body, Rule::required>, Field<2, "stamp", &M::stamp>>;
};

namespace utilities {
namespace {

using pb::util::FieldMaskUtil;
using Paths = std::vector<std::string>;

/// Its first fields come more often, so that paths meet.
std::string random_path(const wirespan::MessageDescriptor& type, Dice& dice) {
  const wirespan::FieldDescriptor& field =
      type.fields[dice.below(1 + dice.below(type.fields.size()))];
  const bool goes_on =
      field.message() != nullptr && field.shape < wirespan::Shape::repeated && !dice.one_in(3);
  return std::string(field.name) + (goes_on ? "." + random_path(*field.message(), dice) : "");
}

template <class M>
Paths random_paths(Dice& dice) {
  Paths paths(dice.below(7));
  for (std::string& path : paths) path = random_path(wirespan::descriptor<M>(), dice);
  return paths;
}

pb::FieldMask their_mask(const Paths& paths) {
  pb::FieldMask mask;
  for (const std::string& path : paths) mask.add_paths(path);
  return mask;
}

std::string text_of(const auto& message) {
  using namespace tangle::wire;
  return wirespan::to_text(message,
                           {.extensions = wirespan::extensions<extra, extra_needs, extra_shades>});
}

/// The sub-message at `path`, or null if it is absent.
pb::Message* message_at(pb::Message& root, const std::string& path) {
  std::vector<const pb::FieldDescriptor*> fields;
  REQUIRE(FieldMaskUtil::GetFieldDescriptors(root.GetDescriptor(), path, &fields));
  pb::Message* message = &root;
  for (const pb::FieldDescriptor* field : fields) {
    if (!message->GetReflection()->HasField(*message, field)) return nullptr;
    message = message->GetReflection()->MutableMessage(message, field);
  }
  return message;
}

Paths canonical(const Paths& paths) {
  pb::FieldMask mask;
  FieldMaskUtil::ToCanonicalForm(their_mask(paths), &mask);
  return {mask.paths().begin(), mask.paths().end()};
}

/// libprotobuf's trim, and then what it leaves that no path names.
void their_trim(pb::Message& message, const Paths& paths, bool keep_required) {
  FieldMaskUtil::TrimOptions options;
  options.set_keep_required_fields(keep_required);
  FieldMaskUtil::TrimMessage(their_mask(paths), &message, options);
  if (paths.empty()) message.Clear();
  const auto drop_unnamed = [](pb::Message* level) {
    if (level == nullptr) return;
    const pb::Reflection& reflection = *level->GetReflection();
    reflection.MutableUnknownFields(level)->Clear();
    std::vector<const pb::FieldDescriptor*> fields;
    reflection.ListFields(*level, &fields);
    for (const pb::FieldDescriptor* field : fields) {
      if (field->is_extension()) reflection.ClearField(level, field);
    }
  };
  drop_unnamed(&message);
  for (const std::string& path : canonical(paths)) {
    for (auto dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1))
      drop_unnamed(message_at(message, path.substr(0, dot)));
  }
}

/// libprotobuf's merge of each path's last field, unless neither has the sub-message around it.
void their_merge(pb::Message& target, const pb::Message& source, const std::string& path,
                 const FieldMaskUtil::MergeOptions& options) {
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos)
    return FieldMaskUtil::MergeMessageTo(source, their_mask({path}), options, &target);
  const pb::FieldDescriptor* field = target.GetDescriptor()->FindFieldByName(path.substr(0, dot));
  const pb::Reflection& reflection = *target.GetReflection();
  if (!reflection.HasField(target, field) && !reflection.HasField(source, field)) return;
  their_merge(*reflection.MutableMessage(&target, field), reflection.GetMessage(source, field),
              path.substr(dot + 1), options);
}

template <class M, class Theirs>
void check_trim_and_merge(Dice& dice) {
  const Paths paths = random_paths<M>(dice);
  const auto source = their_message<Theirs>(random_bytes<Theirs>(dice));
  const auto target = their_message<Theirs>(random_bytes<Theirs>(dice));
  const std::string source_bytes = source.SerializePartialAsString();
  const std::string target_bytes = target.SerializePartialAsString();
  const bool first = dice.one_in(2);
  const bool second = dice.one_in(2);
  INFO(their_mask(paths).ShortDebugString() << first << second << '\n'
                                            << source.DebugString() << "--\n"
                                            << target.DebugString());

  Theirs expected = target;
  their_trim(expected, paths, first);
  const auto in_both_forms = [&](auto change) {
    auto lazy = our_message<M>(target_bytes);
    auto owning = wirespan::decode<wirespan::Mutable<M>>(target_bytes, {.partial = true}).value();
    REQUIRE(change(lazy));
    REQUIRE(change(owning));
    const std::string text = text_of(our_message<M>(expected.SerializePartialAsString()));
    REQUIRE(text_of(lazy) == text);
    REQUIRE(text_of(owning) == text);
  };
  in_both_forms(
      [&](auto& ours) { return wirespan::trim_to_mask(ours, paths, {.keep_required = first}); });

  expected = target;
  FieldMaskUtil::MergeOptions merging;
  merging.set_replace_message_fields(first);
  merging.set_replace_repeated_fields(second);
  for (const std::string& path : canonical(paths)) their_merge(expected, source, path, merging);
  in_both_forms([&](auto& ours) {
    return wirespan::merge_masked(ours, our_message<M>(source_bytes), paths,
                                  {.replace_messages = first, .replace_repeated = second});
  });
}

TEST_CASE("trimming and merging by a mask give libprotobuf's message, less what no path names") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    check_trim_and_merge<tangle::wire::Knot, tangle::Knot>(dice);
    check_trim_and_merge<tangle::wire::Plain, tangle::Plain>(dice);
  }
}

TEST_CASE("union and intersection give libprotobuf's masks") {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const Paths a = random_paths<tangle::wire::Knot>(dice);
    const Paths b = random_paths<tangle::wire::Knot>(dice);
    pb::FieldMask expected;
    FieldMaskUtil::Union(their_mask(a), their_mask(b), &expected);
    REQUIRE(wirespan::encode_to<std::string>(wirespan::mask_union(a, b)).value() ==
            expected.SerializeAsString());
    FieldMaskUtil::Intersect(their_mask(a), their_mask(b), &expected);
    REQUIRE(wirespan::encode_to<std::string>(wirespan::mask_intersection(a, b)).value() ==
            expected.SerializeAsString());
    for (const std::string& path : b)
      REQUIRE(wirespan::mask_covers(a, path) ==
              FieldMaskUtil::IsPathInFieldMask(path, their_mask(a)));
  }
}

TEST_CASE("a mask is valid where libprotobuf's is, and a bad one changes nothing") {
  for (const char* const path : {"left.plain.text", "list", "list.left", "by_key.value", "number.x",
                                 "pick", "Left", "loop.knot"}) {
    INFO(path);
    CHECK(wirespan::validate_mask<tangle::wire::Knot>({path}).has_value() ==
          FieldMaskUtil::IsValidPath<tangle::Knot>(path));
  }
  auto message = parsed<p3::All>("i32: 1");
  CHECK(wirespan::trim_to_mask(message, {"str", "leaf.c"}).error().message() ==
        R"(wirecases.p3.All.Leaf has no field "c", in leaf.c)");
  CHECK(message->i32 == 1);
}

TEST_CASE("a mask leaves references to the rest of a Mutable good") {
  wirespan::Mutable<tangle::wire::Plain> stored{.count = 3, .named = {{"key", {.count = 4}}}};
  const auto* const inner = &stored.inner.edit();
  const auto* const mapped = &stored.named.at("key");
  REQUIRE(wirespan::merge_masked(stored, stored, {"count", "inner.text"}));
  REQUIRE(wirespan::trim_to_mask(stored, {"inner.count", "named"}));
  CHECK(inner == &stored.inner());
  CHECK(mapped == &stored.named.at("key"));
  CHECK(stored.count == 0);
  CHECK(mapped->count == 4);
}

/// The text that `change` leaves of a Knot, which must be the same in each form. It gets the
/// message, and an arena where that form needs one.
std::string changed(std::string_view text, auto change) {
  using tangle::wire::Knot;
  const wirespan::Extensions listed = wirespan::extensions<tangle::wire::extra_bytes>;
  const std::string bytes =
      wirespan::encode_to<std::string>(parsed<Knot>(text, {.extensions = listed})).value();
  wirespan::Arena arena;
  Knot lazy = wirespan::decode<Knot>(bytes).value();
  auto owning = wirespan::decode<wirespan::Mutable<Knot>>(bytes).value();
  wirespan::MessageRef dynamic = decode(wirespan::descriptor<Knot>(), bytes, arena).value();
  REQUIRE(change(lazy, arena));
  REQUIRE(change(owning));
  REQUIRE(change(dynamic, arena));
  const wirespan::TextOptions style{.one_line = true, .extensions = listed};
  CHECK(to_text(owning, style) == to_text(lazy, style));
  CHECK(to_text(dynamic, style) == to_text(lazy, style));
  return to_text(lazy, style);
}

std::string trimmed(std::string_view text, const wirespan::MaskPaths& mask) {
  return changed(text, [&](auto& message, auto&... arena) {
    return wirespan::trim_to_mask(message, mask, arena...);
  });
}

TEST_CASE("a trim keeps only what its mask names") {
  const std::string secret = "[tangle.extra_bytes]: \"s\"";
  const std::string knot = "left { number: 2 " + secret + " } number: 1 " + secret;
  CHECK(trimmed(knot, Paths{}).empty());
  CHECK(trimmed(knot, wirespan::mask_intersection({"left"}, {"number"})).empty());
  CHECK(trimmed(knot, {"left.number"}) == "left { number: 2 }");
  CHECK(trimmed(knot, {"left"}) == "left { number: 2 " + secret + " }");
  CHECK(trimmed(knot, wirespan::all_fields<tangle::wire::Knot>()) ==
        "left { number: 2 " + secret + " } number: 1");
}

TEST_CASE("a required sub-message that a trim must keep is left empty") {
  const tangle::wire::Plain body{.text = "private"};
  wirespan::Arena arena;
  Envelope reply{.body = &body, .stamp = 1};
  REQUIRE(wirespan::trim_to_mask(reply, {"stamp"}, arena, {.keep_required = true}));
  CHECK(wirespan::to_text(reply, {.one_line = true}) == "body { } stamp: 1");
}

TEST_CASE("a masked merge opens only the sub-messages that one side has") {
  const auto merged = [](std::string_view target, std::string_view source, const Paths& mask) {
    const auto update = parsed<tangle::wire::Knot>(source);
    return changed(target, [&](auto& message, auto&... arena) {
      return wirespan::merge_masked(message, *update, mask, arena...);
    });
  };
  CHECK(merged("picked_shade: 1", "", {"picked.number"}) == "picked_shade: SHADE_LIGHT");
  CHECK(merged("left { picked_text: 't' }", "left {}", {"left.picked_need.id"}) ==
        "left { picked_text: \"t\" }");
  CHECK(merged("", "picked { number: 1 }", {"picked.number", "picked_need.id"}) ==
        "picked { number: 1 }");
  CHECK(merged("picked_text: 't'", "picked { number: 1 }", {"picked.number"}) ==
        "picked { number: 1 }");
  CHECK(merged("picked { number: 1 }", "", {"picked.number"}) == "picked { }");
  CHECK(merged("", "", {"need.id"}).empty());
  CHECK(merged("number: 1", "number: 2", {}) == "number: 1");
}

TEST_CASE("the manual's update") {
  using Plain = tangle::wire::Plain;
  wirespan::Mutable<Plain> stored{.text = "old", .count = 3};
  const Plain update{.text = "new", .count = 9};
  const auto mask = parsed<known::FieldMask>("paths: ['text', 'real']");
  REQUIRE(wirespan::merge_masked(stored, update, mask));  // It checks the mask first.
  REQUIRE(wirespan::trim_to_mask(stored, {"text", "count"}));
  CHECK(wirespan::to_text(stored, {.one_line = true}) == R"(text: "new" count: 3)");
}

}
}

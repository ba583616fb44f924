// Mistakes that must not compile. Those in the first half are proved by static_assert. For those
// in the second, support/mistakes.cmake defines MISTAKES and reads the compiler's words.
#include <iostream>
#include <string>
#include <vector>

#include <wirespan/tensorflow/core/framework/attr_value.wirespan.hpp>
#include <wirespan/tensorflow/core/framework/device_attributes.wirespan.hpp>
#include <wirespan/wirespan.hpp>

namespace {

namespace tf = tensorflow::wire;
using tf::DeviceAttributes;
using tf::DeviceLocality;
using wirespan::Owned;
using wirespan::Result;

template <class Input>
concept Decodes = requires { wirespan::decode<DeviceAttributes>(std::declval<Input>()); };
static_assert(Decodes<std::string&> && Decodes<const std::vector<std::uint8_t>&>);
static_assert(Decodes<std::string_view> && Decodes<std::span<const std::byte>>);
static_assert(!Decodes<std::string> && !Decodes<const std::string> && !Decodes<std::vector<char>>);
static_assert(!Decodes<const char*>, "it would stop at the first NUL");

template <class Input>
concept Peeks = requires { wirespan::peek<DeviceAttributes>(std::declval<Input>()); };
static_assert(Peeks<std::string&> && !Peeks<std::string>);

template <class Member>
constexpr bool borrows_only_named_text = std::is_assignable_v<Member&, std::string&> &&
                                         std::is_assignable_v<Member&, std::string_view> &&
                                         !std::is_assignable_v<Member&, std::string> &&
                                         !std::is_assignable_v<Member&, const std::string>;
static_assert(borrows_only_named_text<wirespan::String> &&
              borrows_only_named_text<wirespan::Bytes>);
static_assert(borrows_only_named_text<wirespan::Optional<wirespan::String>>);
static_assert(borrows_only_named_text<wirespan::Optional<wirespan::Bytes>>);
static_assert(borrows_only_named_text<decltype(tf::AttrValue::Value::placeholder)>);

static_assert(
    std::is_assignable_v<wirespan::Optional<wirespan::String>&, std::optional<std::string>&>);
static_assert(
    !std::is_assignable_v<wirespan::Optional<wirespan::String>&, std::optional<std::string>>);
static_assert(
    !std::is_convertible_v<wirespan::Optional<std::int64_t>, std::optional<std::int32_t>>);

using Numbers = wirespan::Repeated<std::int32_t>;
static_assert(std::is_assignable_v<Numbers&, std::vector<std::int32_t>&>);
static_assert(!std::is_assignable_v<Numbers&, std::vector<std::int32_t>>);
static_assert(!std::is_assignable_v<Numbers&, std::initializer_list<std::int32_t>>);
static_assert(
    !std::is_assignable_v<Numbers&, wirespan::Repeated<std::int32_t, wirespan::Rule::zigzag>>);
using Counts = wirespan::Map<wirespan::String, bool>;
static_assert(std::is_assignable_v<Counts&, std::vector<Counts::value_type>&>);
static_assert(!std::is_assignable_v<Counts&, std::vector<Counts::value_type>>);

using Locality = wirespan::Lazy<DeviceLocality>;
static_assert(std::is_assignable_v<Locality&, DeviceLocality*>);
static_assert(!std::is_assignable_v<Locality&, DeviceLocality&> &&
              !std::is_assignable_v<Locality&, DeviceLocality>);
static_assert(!std::is_assignable_v<Locality&, wirespan::Peek<DeviceLocality>>);

template <class T>
concept HasArrow = requires { std::declval<T>().operator->(); };
static_assert(HasArrow<Result<DeviceLocality>&> && !HasArrow<Result<DeviceLocality>>);
static_assert(HasArrow<wirespan::Maybe<DeviceLocality>&> &&
              !HasArrow<wirespan::Maybe<DeviceLocality>>);
template <class T>
concept WritesThrough = requires(T& message) { message->bus_id = 1; };
static_assert(WritesThrough<Result<DeviceLocality>>);
static_assert(!WritesThrough<Owned<DeviceLocality>>);
static_assert(!WritesThrough<Result<Owned<DeviceLocality>>>);
static_assert(HasArrow<Owned<DeviceLocality>&> && !HasArrow<Owned<DeviceLocality>>);
static_assert(!HasArrow<Locality&>);
static_assert(std::same_as<decltype(*std::declval<Result<DeviceLocality>>()), DeviceLocality>);

template <class M>
concept EditsLinks = requires(wirespan::Arena arena, void (*change)(tf::LocalLinks&)) {
  std::declval<M>().links.edit(arena, change);
};
static_assert(EditsLinks<DeviceLocality&> && !EditsLinks<decltype(Locality{}())>);
static_assert(std::is_const_v<decltype(Locality{}())>, "a change to it would be lost");
static_assert(std::is_const_v<decltype(tf::AttrValue{}.value.tensor())>);
static_assert(std::is_const_v<decltype(*tf::LocalLinks{}.link.begin())>);

static_assert(
    std::is_const_v<
        std::remove_reference_t<decltype(*std::declval<wirespan::Maybe<DeviceLocality>&>())>>);

template <class T>
concept Subscripts = requires(T values) { values[0]; };
static_assert(Subscripts<std::span<const std::int32_t>> && !Subscripts<Numbers>);

static_assert(std::ranges::forward_range<Numbers> && std::ranges::forward_range<Counts>);
static_assert(std::ranges::forward_range<wirespan::UnknownFields<DeviceLocality>>);
static_assert(std::ranges::forward_range<wirespan::PeekRepeated<DeviceLocality>>);
static_assert(std::is_trivially_copyable_v<tf::AttrValue> && std::is_aggregate_v<tf::AttrValue>);
static_assert(sizeof(Numbers) <= 16 && sizeof(Locality) <= 16 && sizeof(Counts) <= 16);

}

#if defined(MISTAKES)

using wirespan::Field;
using wirespan::Rule;
using wirespan::Table;

template <int Id>
struct Sample {
  std::int32_t a{};
  std::int32_t b{};
  std::string owned_text{};
};
template <int Id>
struct Plain {
  std::int32_t a{};
  std::int32_t b{};
  short narrow{};
  float real{};
};

#define MISTAKE(Struct, ...)                              \
  template <>                                             \
  struct wirespan::Schema<Struct> {                       \
    using M = Struct;                                     \
    static constexpr std::string_view name = "M";         \
    static constexpr bool discards_unknown_fields = true; \
    using Fields = Table<__VA_ARGS__>;                    \
  };                                                      \
  template struct wirespan::detail::TableOf<Struct>

// says: this table uses a field number twice
MISTAKE(Plain<1>, Field<1, "a", &M::a>, Field<1, "b", &M::b>);
// says: in ascending order of number
MISTAKE(Plain<2>, Field<2, "a", &M::a>, Field<1, "b", &M::b>);
// says: 19,000 to 19,999 are reserved
MISTAKE(Plain<3>, Field<19000, "a", &M::a>);
// says: a field number must lie between 1 and
MISTAKE(Plain<4>, Field<536870912, "a", &M::a>);
// says: this member has the wrong type for a field
MISTAKE(Plain<5>, Field<1, "narrow", &M::narrow>);
// says: Rule::zigzag is only for int32_t and int64_t
MISTAKE(Plain<6>, Field<1, "real", &M::real, Rule::zigzag>);
// says: a required field must be an Optional or a Lazy
MISTAKE(Plain<7>, Field<1, "a", &M::a, Rule::required>);
// says: this table lists a member of another struct
MISTAKE(Plain<8>, Field<1, "a", &Plain<7>::a>);
// says: a message must be a plain, trivially copyable struct
MISTAKE(Sample<1>, Field<1, "a", &M::a>);

// says: give the struct a last member
template <>
struct wirespan::Schema<Plain<9>> {
  static constexpr std::string_view name = "M";
  using Fields = Table<Field<1, "a", &Plain<9>::a>>;
};
const auto forgets_unknown_fields = wirespan::decode<Plain<9>>("");

// says: this is not a field of this message
const auto peeks_at_another = wirespan::peek<DeviceLocality>("").get<&DeviceAttributes::name>();

void habits_from_libprotobuf(DeviceAttributes device, tf::AttrValue value, tf::NameAttrList list,
                             Numbers numbers, wirespan::Optional<int> count) {
  // says: Call it to read it: m.child().field
  (void)device.locality->bus_id;
  // says: Call it to read it, m.field(), or ask m.field.has_value()
  const int number = count;
  // says: not *m.field
  (void)*count;
  // says: not m.field.value()
  (void)count.value();
  // says: Compare two std::optionals
  (void)(count == std::optional(3));
  // says: Call it to read it, m.kind.a(), or ask has_value()
  const std::int64_t member = value.value.i;
  // says: not *m.kind.a
  *value.value.i;
  // says: not m.kind.a.value()
  value.value.i.value();
  // says: Call it to read it: m.kind.a().field
  (void)value.value.tensor->dtype;
  // says: Call it to read it: M child = m.child()
  const DeviceLocality locality = device.locality;
  // says: It is no condition: ask m.child.has_value()
  if (device.locality) return;
  // says: Test the result, and then take its value
  const DeviceLocality decoded = wirespan::decode<DeviceLocality>(device.name);
  // says: Would dangle: name it, or use arena.copy(text)
  value.value.placeholder = std::string("temporary");
  // says: use index(arena), nth or find
  (void)list.attr["key"];
  // says: Write if (found) instead
  (void)(list.attr.find("key") != list.attr.end());
  // says: It needs memory: push_back(arena, value)
  numbers.push_back(1);
  Owned<DeviceLocality> owned;
  // says: an Owned is read-only. Fill a struct, with an Arena of your own
  (void)owned.arena();
  // says: write Owned(message, Pin{owner, bytes})
  (void)owned.pin(std::make_shared<int>(), {});
  // says: To print a message, include text.hpp
  std::cout << device;
}

void writes_that_would_be_lost(DeviceAttributes device, tf::AttrValue value, tf::NameAttrList list,
                               Numbers numbers, wirespan::Arena& arena) {
  // says: Edits are scoped: m.child.edit(arena, [](auto& child)
  device.locality.edit(arena);
  // says: Edits are scoped: m.kind.a.edit(arena, [](auto& a)
  value.value.tensor.edit(arena);
  // says: Edits are scoped: m.list.edit(arena, [](auto& elements)
  numbers.edit(arena);
  // says: Edits are scoped: edit(arena, key, [](auto& value)
  list.attr.edit(arena, "key");
  // says: Edits are scoped: edit_all(arena, [](auto& entries)
  list.attr.edit_all(arena);
  // says: NoReferenceFillTheValueFirstOrUseEdit
  numbers.push_back(arena) = 1;
  // says: this edit would change a copy
  device.locality.edit(arena, [](auto locality) { locality.bus_id = 1; });
}

void values_that_would_be_wrong(tf::AttrValue value, const tf::AttrValue& other) {
  // says: assign the value, m.kind.a(), or the whole oneof
  value.value.i = other.value.i;
  // says: copy the value, m.kind.a(), or the whole oneof
  value.value = {.f = other.value.f};
  static constexpr char address[] = {10, 1, 2, 0};
  // says: Write Bytes(array, size)
  value.value.s = address;
}

#endif

// Uses of owning structs that must not compile: see support/mistakes.cmake.
#include <wirespan/google/protobuf/duration.wirespan.hpp>
#include <wirespan/google/protobuf/struct.wirespan.mutable.hpp>

namespace {

using Value = wirespan::Mutable<google::protobuf::wire::Value>;

template <class T>
concept Editable = requires(T message) { std::forward<T>(message).kind.list_value.edit(); };
static_assert(Editable<Value&> && !Editable<const Value&> && !Editable<Value>);
// A temporary hands out values, as a reference would dangle in a range-for.
static_assert(!std::is_reference_v<decltype(Value{}.kind.list_value())>);

}

#if defined(MISTAKES)
struct Borrowing {
  std::string name;
  wirespan::String label;
};
template <>
struct wirespan::Schema<Borrowing> {
  static constexpr std::string_view name = "Borrowing";
  static constexpr bool discards_unknown_fields = true;
  // says: this member has the wrong type for a field of an owning struct
  using Fields = Table<Field<1, "name", &Borrowing::name>, Field<2, "label", &Borrowing::label>>;
};

struct Forgetful {
  std::string name;
};
template <>
struct wirespan::Schema<Forgetful> {
  static constexpr std::string_view name = "Forgetful";
  // says: give the struct a member `MutableUnknownFields<M> unknown_fields{}
  using Fields = Table<Field<1, "name", &Forgetful::name>>;
};

struct Tag {
  wirespan::String text;
};
struct Tagged {
  std::vector<Tag> tags;
};
template <>
struct wirespan::Schema<Tag> {
  static constexpr std::string_view name = "Tag";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "text", &Tag::text>>;
};
template <>
struct wirespan::Schema<Tagged> {
  static constexpr std::string_view name = "Tagged";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "tags", &Tagged::tags>>;
};

void mistakes(Value& value, const google::protobuf::wire::Struct& lazy) {
  // says: include the schema's NAME.wirespan.mutable.hpp
  wirespan::Mutable<google::protobuf::wire::Duration> no_header;
  static_cast<void>(wirespan::decode<Borrowing>(std::string()));
  static_cast<void>(wirespan::decode<Forgetful>(std::string()));
  Tagged tagged;
  // says: may hold only numbers
  static_cast<void>(wirespan::assign(tagged.tags, wirespan::Repeated<Tag>()));
  // says: these two hold values of different types
  static_cast<void>(wirespan::assign(value.kind.list_value.edit(), lazy));
  // says: Call it to read it, m.kind.a().b
  value.kind.list_value->values.clear();
  // says: Call it to read it, m.kind.a(), or ask has_value()
  const double number = value.kind.number_value;
  // says: not m.kind.a.value()
  value.kind.number_value.value();
  wirespan::MutableText<> name;
  // says: Call it to read it, m.text(), or ask has_value()
  const std::string text = name;
  // says: not *m.text
  *name;
}
#endif

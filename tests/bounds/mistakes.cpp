// A field without a bound is named: see support/mistakes.cmake.
#include <wirespan/bounds.hpp>
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>

namespace pb = google::protobuf::wire;

static_assert(wirespan::max_encoded_size<pb::BoolValue> == 2);

#ifdef MISTAKES
// says: this field has no bound. Give max_encoded_size a MaxLength<field, bytes>
// says: StringValue::value
constexpr auto text = wirespan::max_encoded_size<pb::StringValue>;

// says: Give max_encoded_size a MaxCount<field, elements>
// says: ListValue::values
constexpr auto list = wirespan::max_encoded_size<pb::ListValue>;

// says: Give max_encoded_size a MaxKeyLength<field, bytes>
constexpr auto map =
    wirespan::max_encoded_size<pb::Struct,
                               wirespan::Bounds<wirespan::MaxCount<&pb::Struct::fields, 1>>>;

// says: as its type can hold itself
using OneList = wirespan::Bounds<wirespan::MaxCount<&pb::ListValue::values, 1>,
                                 wirespan::MaxLength<pb::Value::Kind::Case::string_value, 1>,
                                 wirespan::MaxCount<&pb::Struct::fields, 0>>;
constexpr auto cycle = wirespan::max_encoded_size<pb::ListValue, OneList>;

// says: these bounds allow a message of over 2 GiB
constexpr auto huge = wirespan::max_encoded_size<
    pb::BytesValue, wirespan::Bounds<wirespan::MaxLength<&pb::BytesValue::value, ~std::size_t{0}>>>;
#endif

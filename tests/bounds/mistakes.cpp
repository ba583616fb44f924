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
// says: as its type can hold itself
// says: Give max_encoded_size a MaxKeyLength<field, bytes>
constexpr auto list = wirespan::max_encoded_size<pb::ListValue>;

// says: these bounds allow a message of over 2 GiB
constexpr auto huge = wirespan::max_encoded_size<
    pb::BytesValue, wirespan::Bounds<wirespan::MaxLength<&pb::BytesValue::value, ~std::size_t{0}>>>;
#endif

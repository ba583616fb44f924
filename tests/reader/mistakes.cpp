// Handlers that must not compile: see support/mistakes.cmake.
#include <memory>

#include <wirespan/google/protobuf/duration.wirespan.hpp>
#include <wirespan/google/protobuf/struct.wirespan.hpp>
#include <wirespan/reader.hpp>

namespace {

using google::protobuf::wire::Duration;
using google::protobuf::wire::ListValue;
using google::protobuf::wire::Value;
using wirespan::Reader;
using wirespan::detail::NarrowsKey;
using wirespan::detail::NarrowsLast;

static_assert(!std::is_copy_constructible_v<Reader<Value>> &&
              !std::is_move_constructible_v<Reader<Value>>);

template <class Parameter, class Field>
constexpr bool narrows = NarrowsLast<void (*)(Parameter), Field>;
static_assert(narrows<std::int32_t, std::int64_t> && narrows<std::uint64_t, std::int32_t>);
static_assert(narrows<float, double> && narrows<double, std::int64_t> &&
              narrows<bool, std::int32_t>);
static_assert(narrows<const std::int32_t&, std::uint32_t> && narrows<std::int64_t, float>);
static_assert(!narrows<std::int64_t, std::uint32_t> && !narrows<double, float> &&
              !narrows<int, bool>);

struct Mixed {
  void operator()(std::int32_t) const {}
  void operator()(const auto&) const {}
  void operator()(std::int32_t, std::int32_t) const {}
};
static_assert(!NarrowsLast<Mixed, std::int64_t>, "the template takes it");
static_assert(NarrowsLast<Mixed, std::int64_t, std::int32_t>);
static_assert(NarrowsKey<Mixed, std::int64_t, std::int32_t> &&
              !NarrowsKey<Mixed, bool, std::int32_t>);

}

#ifdef MISTAKES

void mistakes(wirespan::Bytes bytes, const Reader<Value>& value) {
  using wirespan::on;
  // says: this handler's parameter cannot hold every value of its field
  (void)wirespan::read<Duration>(bytes, on<&Duration::seconds>([](int) {}));
  // says: this handler's parameters do not fit its field
  (void)wirespan::read<ListValue>(bytes, on<&ListValue::values>([](Reader<Value>) {}));
  // says: this handler is for a field of another message
  (void)wirespan::read<ListValue>(bytes, on<&Duration::nanos>([](int) {}));
  // says: two handlers are given for the same field
  (void)wirespan::read<Duration>(bytes, on<&Duration::nanos>([](int) {}),
                                 on<&Duration::nanos>([](int) {}));
  // says: a handler returns nothing, a Flow or a Result<void>
  (void)wirespan::read<Duration>(bytes, on<&Duration::nanos>([](int nanos) { return nanos > 0; }));
  // says: this function may change its own state, and a copy of it is kept. Give it as std::ref
  auto counter = [count = 0](int) mutable { ++count; };
  (void)wirespan::read<Duration>(bytes, on<&Duration::nanos>(counter));
  // says: this function cannot be copied. Give it as std::ref(function), or move it
  const auto unique = [kept = std::make_unique<int>()](int) {};
  (void)on<&Duration::nanos>(unique);
  // says: Reader::get is for singular numbers, strings and oneofs
  (void)value.get<Value::Kind::Case::list_value>();
}

#endif

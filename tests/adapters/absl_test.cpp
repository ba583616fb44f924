// Abseil's statuses, Cords, hashing and strings. It builds with Debian's Abseil and conda-forge's.
#include <absl/hash/hash.h>
#include <absl/strings/str_cat.h>

#include <wirespan/absl.hpp>
#include <wirespan/tensorflow/core/framework/tensor.wirespan.hpp>

#include "support/catch.hpp"

namespace {

namespace tf = tensorflow::wire;
using Tensor = tf::TensorProto;
using wirespan::Bytes;
using wirespan::Owned;

bool shares(const absl::Cord& cord, const void* data) {
  for (const absl::string_view chunk : cord.Chunks()) {
    if (chunk.data() == data) return true;
  }
  return false;
}

std::string encoded(const Tensor& tensor) { return *wirespan::encode_to<std::string>(tensor); }

absl::StatusOr<absl::Cord> set_version(const absl::Cord& input, std::int32_t version) {
  const auto tensor = wirespan::decode_cord<tf::TensorProto>(input);
  if (!tensor) return wirespan::to_status(tensor);
  tf::TensorProto changed = **tensor;
  changed.version_number = version;
  const Owned output(changed, *tensor);  // Shares tensor_content with the input.
  return wirespan::to_status_or(wirespan::encode_to_cord(output));
}

}

TEST_CASE("results become statuses") {
  CHECK(wirespan::to_status(wirespan::validate<Tensor>("")).ok());
  CHECK(wirespan::to_status(wirespan::validate<Tensor>("\x22\x05ok")) ==
        absl::DataLossError("truncated bytes at byte 0, in tensor_content"));
  CHECK(absl::IsInvalidArgument(wirespan::to_status_or(wirespan::decode<Tensor>("\x07")).status()));
  std::array<char, 1> buffer{};
  CHECK(absl::IsResourceExhausted(
      wirespan::to_status(wirespan::encode(Tensor{.version_number = 1}, buffer))));
  const absl::StatusOr<Owned<Tensor>> owned =
      wirespan::to_status_or(Owned<Tensor>::decode("\x22\x02ok"));
  CHECK(owned.value()->tensor_content == "ok");
}

TEST_CASE("a message decoded from a Cord outlives it") {
  const std::size_t size = GENERATE(2U, 100U, 100000U);
  const std::size_t step = GENERATE(1000U, 1000000U);
  const std::string content(size, 'c');
  const std::string bytes = encoded({.tensor_content = content});
  auto cord = std::make_unique<absl::Cord>();
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    cord->Append(absl::string_view(bytes).substr(at, step));
  }
  const bool flat = cord->TryFlat().has_value();

  const Owned<Tensor> tensor = *wirespan::decode_cord<Tensor>(*cord);
  CHECK(cord->TryFlat().has_value() == flat);
  cord->Append("more");
  cord.reset();
  CHECK((tensor->tensor_content == content));
}

TEST_CASE("a flat Cord's payload goes in and out without a copy") {
  const std::string content(100000, 'c');
  const std::string bytes = encoded({.tensor_content = content});
  const absl::Cord input = absl::MakeCordFromExternal({bytes.data(), bytes.size()}, [] {});
  const absl::Cord output = set_version(input, 3).value();
  CHECK(shares(output, bytes.data() + 4));
  CHECK((std::string(output) == encoded({.version_number = 3, .tensor_content = content})));
  CHECK(absl::IsDataLoss(set_version(input.Subcord(0, 50), 3).status()));
}

TEST_CASE("a Cord shares what is pinned, keeps it alive, and copies all else") {
  auto pinned = std::make_shared<const std::string>(5000, 'p');
  const std::weak_ptr<const std::string> watch = pinned;
  absl::Cord cord;
  std::string expected;
  {
    const std::string borrowed(5000, 'b');
    const Owned tensor(Tensor{.tensor_content = *pinned, .float8_val = borrowed},
                       wirespan::Pin{pinned, *pinned});
    expected = encoded(*tensor);
    cord = *wirespan::encode_to_cord(tensor);
    CHECK(shares(cord, pinned->data()));
    CHECK(!shares(cord, borrowed.data()));
    CHECK(!shares(*wirespan::encode_to_cord(*tensor), pinned->data()));
  }
  pinned.reset();
  CHECK(!watch.expired());
  CHECK((std::string(cord) == expected));
  cord.Clear();
  CHECK(watch.expired());
}

TEST_CASE("without pins, a Cord is a copy") {
  const Owned<Tensor> tensor =
      *Owned<Tensor>::decode(encoded({.version_number = 1}) + "\x22\x02ok");
  CHECK(std::string(*wirespan::encode_to_cord(tensor)) == "\x18\x01\x22\x02ok");
  const std::string content(5000, 'c');
  const Tensor large{.tensor_content = content};
  CHECK((std::string(*wirespan::encode_to_cord(large)) == encoded(large)));
}

TEST_CASE("absl::Hash takes messages by value") {
  const Tensor built{.version_number = 2};
  const Owned<Tensor> respelled = *Owned<Tensor>::decode("\x18\x01\x18\x82\0");
  CHECK(absl::Hash<Tensor>()(built) == absl::Hash<Tensor>()(*respelled));
  CHECK(absl::Hash<Tensor>()(built) != absl::Hash<Tensor>()(Tensor{.version_number = 1}));
  CHECK(absl::Hash<Owned<Tensor>>()(respelled) ==
        absl::Hash<Owned<Tensor>>()(Owned<Tensor>(built)));
}

TEST_CASE("messages and errors are stringified") {
  const auto stringified = [](const auto& value) {
#if ABSL_LTS_RELEASE_VERSION >= 20230125
    return absl::StrCat(value);
#else
    struct {
      std::string text;
      // NOLINTNEXTLINE(readability-identifier-naming): Abseil's name
      void Append(absl::string_view part) { absl::StrAppend(&text, part); }
    } sink;
    AbslStringify(sink, value);
    return sink.text;
#endif
  };
  const Tensor tensor{.version_number = 2, .tensor_content = "x"};
  CHECK(stringified(tensor) == R"(version_number: 2 tensor_content: "x")");
  CHECK(stringified(Owned<Tensor>(tensor)) == stringified(tensor));
  CHECK(stringified(wirespan::validate<Tensor>("\x07").error()) == "invalid tag at byte 0");
}

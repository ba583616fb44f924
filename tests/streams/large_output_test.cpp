// Output in pieces, for a payload whose lengths take four bytes.
#include <wirespan/pieces.hpp>
#include <wirespan/tensorflow/core/protobuf/worker.wirespan.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace tf = tensorflow::wire;

TEST_CASE("a 64 MiB response is gathered without a copy of its payload") {
  const std::string content(64 << 20, 't');
  const tf::TensorProto tensor{.tensor_content = content};
  wirespan::Arena arena;
  const auto pieces =
      wirespan::encode_to_pieces(tf::RecvTensorResponse{.tensor = &tensor}, arena).value();
  REQUIRE(pieces.size() == 2);
  CHECK(support::to_hex(pieces[0]) == "0a858080202280808020");
  CHECK(static_cast<const void*>(pieces[1].data()) == content.data());
  CHECK(pieces[1].size() == content.size());
}

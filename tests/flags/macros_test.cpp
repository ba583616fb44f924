// Every public header, after the macros of common platforms. Other libraries' headers come first,
// as their names are not wirespan's to choose.
#include <absl/status/statusor.h>
#include <absl/strings/charconv.h>
#include <absl/strings/cord.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>
#include <grpcpp/alarm.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>
#include <simdjson.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cfenv>
#include <charconv>
#include <chrono>
#include <forward_list>
#include <fstream>
#include <set>
#include <span>
#include <variant>

// Any use of these would not compile, where a real definition may change the meaning silently.
// NOLINTBEGIN(readability-identifier-naming)
#define TAKEN @
// Qt
#define emit TAKEN
#define slots TAKEN
#define signals TAKEN
#define foreach TAKEN
#define forever TAKEN
// Unreal and Apple
#define check(...) TAKEN
#define checkf(...) TAKEN
#define verify(...) TAKEN
#define ensure(...) TAKEN
#define require(...) TAKEN
#define unimplemented(...) TAKEN
#define TEXT(...) TAKEN
#define PI TAKEN
#define nil TAKEN
#define Nil TAKEN
#define YES TAKEN
#define NO TAKEN
// Windows
#define small TAKEN
#define hyper TAKEN
#define near TAKEN
#define far TAKEN
#define pascal TAKEN
#define interface TAKEN
#define min(...) TAKEN
#define max(...) TAKEN
#define IN TAKEN
#define OUT TAKEN
#define ERROR TAKEN
#define GetMessage TAKEN
#define Yield(...) TAKEN
// X11
#define None TAKEN
#define Bool TAKEN
#define True TAKEN
#define False TAKEN
#define Success TAKEN
#define Always TAKEN
#define Above TAKEN
#define Below TAKEN
#define Complex TAKEN
#define Unsorted TAKEN
// Unix, Arduino and PowerPC
#define major(...) TAKEN
#define minor(...) TAKEN
#define isset(...) TAKEN
#define roundup(...) TAKEN
#define howmany(...) TAKEN
#define likely(...) TAKEN
#define unlikely(...) TAKEN
#define bit(...) TAKEN
#define constrain(...) TAKEN
#define pixel TAKEN
// NOLINTEND(readability-identifier-naming)

#include <wirespan/absl.hpp>
#include <wirespan/absl_time.hpp>
#include <wirespan/any.hpp>
#include <wirespan/bounds.hpp>
#include <wirespan/diff.hpp>
#include <wirespan/dynamic.hpp>
#include <wirespan/envelopes.hpp>
#include <wirespan/example.hpp>
#include <wirespan/field_mask.hpp>
#include <wirespan/google/protobuf/struct.wirespan.mutable.hpp>
#include <wirespan/grpc.hpp>
#include <wirespan/grpc_reflection.hpp>
#include <wirespan/iostream.hpp>
#include <wirespan/json.hpp>
#include <wirespan/json_records.hpp>
#include <wirespan/matchers.hpp>
#include <wirespan/mutable.hpp>
#include <wirespan/pieces.hpp>
#include <wirespan/protobuf.hpp>
#include <wirespan/reader.hpp>
#include <wirespan/records.hpp>
#include <wirespan/reflection.hpp>
#include <wirespan/salvage.hpp>
#include <wirespan/schema.hpp>
#include <wirespan/schema_pool.hpp>
#include <wirespan/struct.hpp>
#include <wirespan/text.hpp>
#include <wirespan/text_parser.hpp>
#include <wirespan/time.hpp>
#include <wirespan/well_known_types.hpp>
#include <wirespan/wirespan.hpp>
#include <wirespan/writer.hpp>
#include <wirespan/zlib.hpp>
#include <wirespan/zstd.hpp>

int main() {
  const google::protobuf::wire::Value values[] = {{.kind = {.bool_value = true}}};
  const auto bytes =
      wirespan::encode_to<std::string>(google::protobuf::wire::ListValue{.values = values});
  return bytes && *bytes == "\x0a\x02\x20\x01" ? 0 : 1;
}

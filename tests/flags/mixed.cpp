// Compiled with ASan as `checked`, and optimised without it as `plain`. They share their templates.
#include <cstring>
#include <wirespan/google/protobuf/wrappers.wirespan.hpp>
#include <wirespan/json.hpp>

bool checked(wirespan::Arena& shared);
bool plain(wirespan::Arena& shared);

bool WAY(wirespan::Arena& shared) {
  using google::protobuf::wire::StringValue;
  wirespan::Arena own;
  bool good = true;
  for (wirespan::Arena* const arena : {&own, &shared}) {
    for (int round = 0; round < 3; ++round, arena->reset()) {
      const std::string text(2000, 'x');
      good &= arena->copy(text) == text;
      const auto value = wirespan::from_json<StringValue>("\"text\"", *arena);
      good &= value && value->value == "text";
    }
  }
  return good;
}

#if !defined(__OPTIMIZE__)
int main() {
  wirespan::Arena shared;
  return checked(shared) && plain(shared) && checked(shared) ? 0 : 1;
}
#endif

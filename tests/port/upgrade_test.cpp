// A program that was ported from libprotobuf gives the bytes that the original gives.
#include "upgrade.hpp"

#include <google/protobuf/stubs/common.h>
#include <proxy.pb.h>

#include <initializer_list>
#include <random>
#include <string>

#include "support/catch.hpp"

namespace {

// Makes configurations from few values, so that names, keys and priorities often meet.
class RandomConfigs {
 public:
  explicit RandomConfigs(unsigned seed) : engine_(seed) {}

  proxy::Config next() {
    proxy::Config config;
    if (below(8) == 0) config.set_version(below(3));
    for (int n = below(3); n > 0; --n) config.add_old_hosts(name());
    if (coin()) config.set_old_timeout_ms(below(3) * 1000);
    if (coin()) fill(*config.mutable_old_tls());
    if (coin()) fill(*config.mutable_defaults());
    for (int n = below(10); n > 0; --n) fill(*config.add_backends());
    for (int n = below(7); n > 0; --n) fill(*config.add_routes(), 2);
    if (coin()) fill(*config.mutable_fallback(), 1);
    for (int n = below(7); n > 0; --n) config.add_ports(8000 + below(5));
    for (int n = below(4); n > 0; --n) (*config.mutable_labels())[name()] = name();
    if (coin()) (*config.mutable_labels())["balance"] = one_of({"ROUND_ROBIN", "RANDOM", "best"});
    for (int n = below(3); n > 0; --n) fill((*config.mutable_limits())[prefix()]);
    if (coin()) config.SetExtension(proxy::owner, name());
    if (coin()) fill(*config.MutableExtension(proxy::old_limit));
    for (int n = below(3); n > 0; --n) config.AddExtension(proxy::notes, name());
    if (coin()) config.mutable_unknown_fields()->AddLengthDelimited(500, name());
    return config;
  }

 private:
  int below(unsigned limit) { return static_cast<int>(engine_() % limit); }
  bool coin() { return below(2) == 0; }
  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[engine_() % words.size()];
  }
  std::string name() {
    return one_of({"", "a", "b", "primary", "policy", "a name that is long enough for the heap"});
  }
  std::string prefix() { return one_of({"", "/", "/api", "/static"}); }

  void fill(proxy::Tls& tls) {
    if (coin()) tls.set_certificate(name());
    if (coin()) tls.set_key(std::string("\xff\0key", 5));
    for (int n = below(2); n > 0; --n) tls.add_ciphers(name());
  }

  void fill(proxy::Limit& limit) {
    if (coin()) limit.set_per_second(below(5) / 2.0);
    if (coin()) limit.set_burst(static_cast<unsigned>(below(3)));
  }

  void fill(proxy::Backend& backend) {
    if (below(4) != 0) backend.set_name(name());
    for (int n = below(3); n > 0; --n) backend.add_hosts(name());
    if (coin()) backend.set_timeout_us(below(3) - 1);
    if (coin()) backend.set_balance(proxy::Backend::ROUND_ROBIN);
    if (coin()) fill(*backend.mutable_tls());
    if (coin()) backend.set_disabled(coin());
    // These are a value that the enum lacks, and a field that the schema lacks.
    if (below(8) == 0) backend.mutable_unknown_fields()->AddVarint(4, 9);
    if (below(8) == 0) backend.mutable_unknown_fields()->AddFixed32(50, 7);
  }

  void fill(proxy::Route& route, int depth) {
    if (below(200) != 0) route.set_prefix(prefix());
    if (coin()) route.set_priority(below(5) - 2);
    switch (below(7)) {
      case 0: route.set_old_backend(name()); break;
      case 1: route.set_old_status(coin() ? 301 : 404); break;
      case 2: route.mutable_forward()->set_backend(name()); break;
      case 3: route.mutable_redirect()->set_url(name()); break;
      case 4: fill(*route.mutable_old_inline()); break;
      default: break;
    }
    for (int n = depth > 0 ? below(3) : 0; n > 0; --n) fill(*route.add_children(), depth - 1);
  }

  std::mt19937 engine_;
};

}  // namespace

TEST_CASE("a ported upgrade gives the bytes of the original") {
  const google::protobuf::LogSilencer silence_missing_fields;
  int changed = 0;
  int refused = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomConfigs configs(seed);
    std::string input = configs.next().SerializePartialAsString();
    // Two encodings in a row are one configuration, merged from both.
    if (seed % 4 == 0) input += configs.next().SerializePartialAsString();

    const auto expected = original::upgrade(input);
    CAPTURE(seed);
    REQUIRE(ported::upgrade(input) == expected);
    refused += expected ? 0 : 1;
    changed += expected && expected->size() != input.size() ? 1 : 0;
  }
  CHECK(changed > 800);
  CHECK(refused > 10);
}

// Broken preconditions end a debug build.
#include <csignal>
#include <wirespan/reflection.hpp>

#include "helpers.hpp"
#include "safety/capped.hpp"

#if !defined(NDEBUG)
TEST_CASE("a broken precondition ends a debug build") {
  const std::function<void()> mistakes[] = {
      [] { static_cast<void>(*wirespan::Repeated<std::int32_t>().begin()); },
      [] { ++wirespan::Repeated<std::int32_t>().end(); },
      [] { static_cast<void>(*wirespan::Repeated<wirespan::String>().begin()); },
      [] { ++wirespan::Repeated<wirespan::String>().end(); },
      [] { static_cast<void>((*wirespan::Bytes("1234").as<char>())[4]); },
      [] { static_cast<void>(wirespan::Bytes(nullptr, 1)); },
      [] { static_cast<void>(wirespan::MessageView().is_set("a")); }};
  for (const auto& mistake : mistakes) {
    INFO("mistake " << &mistake - mistakes);
    CHECK(safety::finishes([&] {
      // Only an abort ends the process with success.
      static_cast<void>(std::signal(SIGABRT, [](int) { _exit(0); }));
      static_cast<void>(std::signal(SIGSEGV, [](int) { _exit(1); }));
      mistake();
      _exit(1);
    }));
  }
}
#endif

// The command `wirespan`. docs/command.md describes it.
#include <csignal>

#include "commands.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "output.hpp"

int main(int count, char** words) {
  namespace cli = wirespan::cli;
  // Whatever the parent has set, a closed pipe ends the run quietly, and protoc's status can be
  // read. A limit on the size of files is reported as a full disk is.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    cli::reserve_standard_descriptors();
    const auto request = cli::parse_arguments(count, words);
    if (const auto* const options = std::get_if<cli::Options>(&request)) return cli::run(*options);
    cli::Output output({});
    output.write(std::get<std::string>(request));
    output.commit();
    return 0;
  } catch (const cli::BadInput& fault) {
    cli::say(fault.what());
    return cli::BadInput::status;
  } catch (const std::bad_alloc&) {
    std::fputs("wirespan: out of memory\n", stderr);
  } catch (const std::exception& failure) {
    cli::say(failure.what());
  }
  return cli::Failure::status;
}

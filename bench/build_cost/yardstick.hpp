// The frame of the program whose cost to build is measured: `PROGRAM saved_model.pb PASSES`.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace bench {

/// Runs `job(model, operations, output)`. Prints the seconds of the fastest pass and then the
/// operations that it listed.
template <class Job>
int run_yardstick(int argc, char** argv, Job job) {
  if (argc != 3) return EXIT_FAILURE;
  const std::ifstream file(argv[1], std::ios::binary);
  const std::string model = (std::ostringstream() << file.rdbuf()).str();
  std::string operations;
  std::string output;
  auto fastest = std::chrono::duration<double>::max();
  for (int passes = std::stoi(argv[2]); passes > 0; --passes) {
    operations.clear();
    const auto start = std::chrono::steady_clock::now();
    if (!job(model, operations, output)) return EXIT_FAILURE;
    fastest = std::min<decltype(fastest)>(fastest, std::chrono::steady_clock::now() - start);
  }
  std::printf("%g\n%s", fastest.count(), operations.c_str());
  return EXIT_SUCCESS;
}

}

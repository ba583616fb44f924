// Runs a job in a process of its own, with caps on its time, memory and stack.
#pragma once

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <functional>
#include <wirespan/internal/base/config.hpp>

namespace safety {

/// The caps are far above what linear work takes unoptimised, and below what quadratic work would.
struct Caps {
  rlim_t cpu_seconds = 40;
  rlim_t memory = rlim_t{1} << 30;
  std::size_t stack = std::size_t{1} << 20;
};

/// True if the job returned. What it throws is printed.
inline bool finishes(std::function<void()> job, Caps caps = {}) {
  std::fflush(nullptr);
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
  }
#if defined(WIRESPAN_ASAN)  // It reserves terabytes, and pads every frame.
  caps.stack *= 4;
#else
  const rlimit memory{caps.memory, caps.memory};
  if (setrlimit(RLIMIT_AS, &memory) != 0) _exit(2);
#endif
  const rlimit time{caps.cpu_seconds, caps.cpu_seconds};
  const auto run = [](void* context) -> void* {
    try {
      (*static_cast<std::function<void()>*>(context))();
    } catch (const std::exception& failure) {
      std::fprintf(stderr, "%s\n", failure.what());
      _exit(1);
    }
    _exit(0);
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  if (setrlimit(RLIMIT_CPU, &time) == 0 && pthread_attr_init(&attributes) == 0 &&
      pthread_attr_setstacksize(&attributes, caps.stack) == 0 &&
      pthread_create(&thread, &attributes, run, &job) == 0) {
    pthread_join(thread, nullptr);
  }
  _exit(2);
}

}  // namespace safety

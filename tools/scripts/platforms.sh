# shellcheck shell=bash
# Part of tools/dev: other processors, systems and standard libraries.

# Builds and runs a preset that tests a subset, after installing the packages that follow its name.
run_subset() {
  need "${@:2}"
  cmake --preset "$1" >/dev/null
  cmake --build --preset "$1"
  ctest --preset "$1"
}

run_platform() {
  case $1 in
    aarch64) run_subset "$1" g++-aarch64-linux-gnu qemu-user ;;
    armhf) run_subset "$1" g++-arm-linux-gnueabihf qemu-user ;;
    s390x) run_subset "$1" g++-s390x-linux-gnu qemu-user ;;
    libcxx) run_subset "$1" clang-19 libc++-19-dev libc++abi-19-dev ;;
    tsan) run_subset "$1" clang-19 libclang-rt-19-dev ;;
    mingw)
      need g++-mingw-w64-x86-64-posix
      tests/platforms/windows/run build/mingw
      ;;
    cortex-m)
      need gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-user
      tests/platforms/cortex_m/run build/cortex-m
      ;;
    *) fail "there is no platform '$1'; see tools/dev --help" ;;
  esac
}

dev_platforms() {
  (($#)) || set -- aarch64 armhf s390x libcxx tsan mingw cortex-m
  build_plugin
  local platform
  for platform in "$@"; do step "$platform" run_platform "$platform"; done
}

# shellcheck shell=bash
# Part of tools/dev: other processors, systems and standard libraries.

# Builds and runs a preset that tests a subset, after installing the packages that follow its name.
run_subset() {
  need "${@:2}"
  cmake --preset "$1" >/dev/null
  cmake --build --preset "$1"
  ctest --preset "$1"
}

# Processors that have AVX2 and BMI2 but lack an instruction that usually comes with them.
run_on_old_x86() {
  if [[ $(uname -m) != x86_64 ]]; then
    say "old-x86 is left out: it runs this machine's own programs"
    return
  fi
  need qemu-user
  [[ -n ${WIRESPAN_SUITE_IS_BUILT:-} ]] || cmake --build --preset test --target kernels_test core_test
  # qemu warns of each feature of a Haswell that it cannot give a user's program.
  local haswell=Haswell,-pcid,-x2apic,-tsc-deadline,-hle,-invpcid,-rtm lacking
  # The C library's own vector code stops on an illegal instruction without BMI1.
  local -x GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-BMI2
  for lacking in abm bmi1; do
    echo "without $lacking:"
    qemu-x86_64 -cpu "$haswell,-$lacking" build/test/tests/kernels/kernels_test
    qemu-x86_64 -cpu "$haswell,-$lacking" build/test/tests/core/core_test --warn NoTests \
      'the wire cases*'
  done
}

run_platform() {
  case $1 in
    aarch64) run_subset "$1" g++-aarch64-linux-gnu qemu-user ;;
    armhf) run_subset "$1" g++-arm-linux-gnueabihf qemu-user ;;
    s390x) run_subset "$1" g++-s390x-linux-gnu qemu-user ;;
    old-x86) run_on_old_x86 ;;
    libcxx) run_subset "$1" clang-19 libc++-19-dev libc++abi-19-dev ;;
    clang16) run_subset "$1" clang-16 ;;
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
  (($#)) || set -- aarch64 armhf s390x old-x86 libcxx clang16 tsan mingw cortex-m
  build_plugin
  local platform
  for platform in "$@"; do step "$platform" run_platform "$platform"; done
}

# shellcheck shell=bash
# Part of tools/dev: the commands that build and run.
: "${root:?}"
newest_protobuf=libprotobuf=7.35.1
conformance_runtime=$WIRESPAN_CACHE/conformance-runtime
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)

# step TITLE COMMAND...: runs the command, and says how long it took.
step() {
  local title=$1 start=$SECONDS
  printf '== %s\n' "$title"
  "${@:2}"
  printf '== %s: %d s\n' "$title" $((SECONDS - start))
}

# configure_suite PRESET [CMAKE ARGUMENT...]: configures a preset of the whole suite, with the newest
# protoc and the runner where there are any.
configure_suite() {
  local protoc='' grpcurl='' conformance=''
  if from_conda "$newest_protobuf" grpcurl; then
    protoc=$WIRESPAN_CONDA/bin/protoc
    grpcurl=$WIRESPAN_CONDA/bin/grpcurl
    if from_npm; then conformance=$WIRESPAN_CONFORMANCE; fi
  else
    say "the tests of editions and of grpcurl are left out: micromamba installs what they need"
  fi
  cmake --preset "$1" -DWIRESPAN_NEWEST_PROTOC="$protoc" -DWIRESPAN_GRPCURL="$grpcurl" \
    -DWIRESPAN_CONFORMANCE_DIR="$conformance" "${@:2}" >/dev/null
}

# .ci/run sets WIRESPAN_SUITE_IS_BUILT, as two builds must not run in one folder at once.
build_plugin() {
  [[ -z ${WIRESPAN_SUITE_IS_BUILT:-} ]] || return 0
  need_suite
  configure_suite test
  cmake --build --preset test --target protoc-gen-wirespan
}

dev_demo() {
  local compiler=${CXX:-c++} folder=$root/build/demo source objects=() compiling=() job
  local flags=(-std=c++20 "-I$root/include") more=() libraries=()
  local parsers=(absl_strings absl_time simdjson)
  command -v "$compiler" >/dev/null || need g++
  if pkg-config --exists "${parsers[@]}" 2>/dev/null; then
    read -ra more <<<"-DWIRESPAN_DEMO_PARSERS $(pkg-config --cflags "${parsers[@]}")"
    read -ra libraries <<<"$(pkg-config --libs "${parsers[@]}")"
    flags+=("${more[@]}")
  fi
  mkdir -p "$folder"
  # The program is built again when its flags or any of its sources change.
  if [[ ! -x $folder/demo || $(cat "$folder/flags") != "$compiler ${flags[*]}" ||
    -n $(find "$root/include" "$root/tools/demo" -newer "$folder/flags") ]]; then
    say "compiling the demo, which takes up to a minute, once"
    rm -f "$folder/demo"
    echo "$compiler ${flags[*]}" >"$folder/flags"
    for source in "$root"/tools/demo/*.cpp; do
      objects+=("$folder/$(basename "$source").o")
      "$compiler" "${flags[@]}" -c "$source" -o "$folder/$(basename "$source").o" &
      compiling+=($!)
      ((CMAKE_BUILD_PARALLEL_LEVEL > 1)) || wait $!
    done
    for job in "${compiling[@]}"; do wait "$job"; done
    "$compiler" "${objects[@]}" ${libraries[@]+"${libraries[@]}"} -o "$folder/demo"
  fi
  exec "$folder/demo" "$@"
}

dev_test() {
  need_suite
  configure_suite test
  step "build the suite" cmake --build --preset test
  step "run the suite" ctest --preset test "$@"
  [[ -n ${WIRESPAN_CORPUS:-} ]] || say "the corpus tests were skipped: WIRESPAN_CORPUS is not set"
}

# The other tests of the corpus read files that are not public.
dev_corpus() {
  need_suite git zstd
  step "fetch the files" bench/run fetch --debian "$WIRESPAN_CACHE/files"
  export WIRESPAN_CORPUS=$WIRESPAN_CACHE/files/corpus WIRESPAN_PUBLIC_FILES_ONLY=1
  configure_suite test
  step "build the tests of real files" cmake --build --preset test --target corpus_test
  ctest --preset test -R '^corpus_test'
}

dev_optimized() {
  need_suite
  configure_suite test
  step "build at -O2" cmake --build --preset test --target optimized_differential optimized_wire_cases
  build/test/tests/differential/optimized_wire_cases
  build/test/tests/differential/optimized_differential
}

need_conda_compiler() {
  # The programs run on the system's C library, so they must be linked against one that is no newer.
  from_conda "$newest_protobuf" libgrpc grpcurl simdjson gxx_linux-64 sysroot_linux-64=2.28
}

dev_newest_protobuf() {
  need_conda_compiler || fail "conda-forge's libprotobuf is installed by micromamba: put it on PATH"
  build_plugin
  run_subset newest-protobuf catch2
}

# Each compiler gets half of the inputs, and a seed of its own.
dev_campaign() {
  local inputs=${1:-1000000} seed=${2:-1} compiler running=() job status=0
  [[ $inputs$seed =~ ^[0-9]+$ ]] || fail "usage: tools/dev campaign [INPUTS [SEED]]"
  need clang-19
  need_conda_compiler || fail "conda-forge's libprotobuf is installed by micromamba: put it on PATH"
  build_plugin
  for compiler in gcc clang; do
    cmake --preset "campaign-$compiler" >/dev/null
    step "build with $compiler" cmake --build "build/campaign-$compiler" --target campaign
  done
  for compiler in gcc clang; do
    step "campaign with $compiler" "build/campaign-$compiler/tests/campaign/campaign" \
      $(((inputs + 1) / 2)) $((2 * seed + ${#running[@]})) >"build/campaign-$compiler.log" &
    running+=($!)
  done
  for job in "${running[@]}"; do wait "$job" || status=1; done
  cat build/campaign-{gcc,clang}.log
  return "$status"
}

# Only `tools/dev all` builds the plugin, the command and every area of tests again. Otherwise it
# is the areas that give the library bad input or random edits.
configure_sanitizers() {
  need_suite "${sanitizer_packages[@]}"
  if [[ ${WIRESPAN_ALL:-} == 1 ]]; then
    configure_suite sanitize -DWIRESPAN_BUILD_PLUGIN=ON -UWIRESPAN_PLUGIN -DWIRESPAN_TEST_AREAS=
  else
    build_plugin
    configure_suite sanitize -DWIRESPAN_BUILD_PLUGIN=OFF -DWIRESPAN_BUILD_CLI=OFF \
      -DWIRESPAN_TEST_AREAS='compressed;core;differential;fuzz;kernels;mutable;pool;reader;safety;streams' \
      -DWIRESPAN_PLUGIN="$root/build/test/tools/plugin/protoc-gen-wirespan"
  fi
}

dev_sanitize() {
  configure_sanitizers
  step "build the suite with ASan and UBSan" cmake --build --preset sanitize
  step "run the suite with ASan and UBSan" ctest --preset sanitize "$@"
  [[ ${WIRESPAN_ALL:-} == 1 ]] || return 0
  need_conformance_runner
  step "conformance with ASan and UBSan" tests/conformance/run build/sanitize "$conformance_runtime"
}

need_conformance_runner() {
  command -v npm >/dev/null || need npm
  from_npm || fail "the conformance runner could not be installed with npm"
  # The runner's C library has a prefix of its own: a compiler beside it would link against it.
  { from_conda "$newest_protobuf" grpcurl &&
    (WIRESPAN_CONDA=$conformance_runtime from_conda sysroot_linux-64=2.39 libstdcxx); } ||
    fail "the conformance suite needs conda-forge's protoc and C library: put micromamba on PATH"
}

dev_conformance() {
  need_suite
  need_conformance_runner
  configure_suite test
  step conformance tests/conformance/run build/test "$conformance_runtime"
}

dev_bench() {
  need_suite clang-19 libbenchmark-dev libprotozero-dev valgrind git zstd nanopb libnanopb-dev \
    gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-user
  local pins
  mapfile -t pins <"$root/bench/conda-packages.txt"
  from_conda "${pins[@]}" ||
    say "measuring against Debian's libprotobuf only: micromamba would install the newest, and upb"
  exec "$root/bench/run" "$@"
}

dev_fuzz() {
  configure_sanitizers
  step fuzz tests/fuzz/run "${1:-60}" "${@:2}"
}

dev_meson() {
  need g++ meson ninja-build pkgconf catch2 libabsl-dev protobuf-compiler libcli11-dev \
    libsimdjson-dev zlib1g-dev libzstd-dev
  [[ -f build/meson/build.ninja ]] ||
    meson setup build/meson --buildtype=plain --werror -Dtests=enabled -Dplugin=enabled -Dcli=enabled
  step "build with Meson" meson compile -C build/meson -j "$CMAKE_BUILD_PARALLEL_LEVEL"
  step "test with Meson" meson test -C build/meson --print-errorlogs
}

dev_packaging() {
  need git meson g++-aarch64-linux-gnu qemu-user
  build_plugin
  [[ -n ${WIRESPAN_SUITE_IS_BUILT:-} ]] || cmake --build --preset test --target wirespan-cli
  step packaging tests/packaging/run build/test "$@"
}

# One call of apt is quicker than many, and two cannot run at once.
dev_setup() {
  command -v npm >/dev/null || need npm
  need_conformance_runner &
  need_suite "${sanitizer_packages[@]}" git meson g++-aarch64-linux-gnu qemu-user clang-format-19 \
    clang-tidy-19 shellcheck flake8 mypy libbenchmark-dev libprotozero-dev nanopb libnanopb-dev
  wait $!
}

# Goes on after a failure, so that one run reports them all.
dev_all() {
  export WIRESPAN_ALL=1
  local checks=("tools/dev test" tests/demo/run) check failed=()
  for check in optimized conformance sanitize "fuzz 30" platforms meson packaging lint; do
    checks+=("tools/dev $check")
  done
  if need_conda_compiler; then
    checks+=("tools/dev newest-protobuf")
  else
    say "the newest libprotobuf is left out: micromamba would install it"
  fi
  for check in "${checks[@]}"; do
    local start=$SECONDS
    bash -c "$check" || failed+=("$check")
    printf '== %s: %d s\n' "$check" $((SECONDS - start))
  done
  ((${#failed[@]} == 0)) || fail "these failed:$(printf '\n  %s' "${failed[@]}")"
}

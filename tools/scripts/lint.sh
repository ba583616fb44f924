# shellcheck shell=bash
# Part of tools/dev: formatting and static checks.

# each_file PATTERN... -- COMMAND...: runs the command on the checkout's files that match.
each_file() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "${@:2}"
}

run_clang_format() {
  need git clang-format-19
  each_file '*.[ch]pp' '*.[ch]' ':!*.wirespan.hpp' ':!*.wirespan.*.[ch]pp' -- clang-format-19 "$@"
}

lint_format() { run_clang_format --dry-run --Werror; }

lint_scripts() {
  need git shellcheck flake8 mypy
  git grep -z -l --untracked -E '^(#!/.*sh$|# shellcheck shell=)' -- ':!*.md' |
    xargs -0 shellcheck --external-sources
  each_file '*.py' -- flake8
  # The scripts of a folder import each other by their plain names.
  local folder
  each_file '*.py' -- -n1 dirname | sort -u | while read -r folder; do
    mypy --strict --cache-dir=build/mypy "$folder"/*.py
  done
}

# Each public header compiles alone, and in `tools/dev all` each internal one too.
lint_headers() {
  need_suite
  configure_suite test
  cmake --build --preset test --target headers_alone
}

lint_tidy() {
  need_suite clang-19 clang-tidy-19
  configure_suite test
  cmake --build --preset test # for the generated headers
  [[ -z ${WIRESPAN_CONFORMANCE:-} ]] || cmake --build --preset test --target conformance_schemas
  python3 tools/scripts/tidy.py build/test
}

# The benchmark passes clang-tidy. In `tools/dev all`, its smallest suite also builds and agrees on
# the checksums.
lint_bench() {
  need clang-19 clang-tidy-19 libbenchmark-dev libprotozero-dev nanopb libnanopb-dev
  build_plugin
  export WIRESPAN_PLUGIN=$PWD/build/test/tools/plugin/protoc-gen-wirespan
  [[ ${WIRESPAN_ALL:-} != 1 ]] || bench/run five --debian --seconds 0.001 --repetitions 1 >/dev/null
  bench/run configure --debian
  python3 tools/scripts/tidy.py build/bench-gcc-debian
}

dev_lint() {
  (($#)) || set -- format scripts headers tidy bench
  local check
  for check in "$@"; do
    declare -F "lint_$check" >/dev/null || fail "there is no check '$check'; see tools/dev --help"
    step "lint $check" "lint_$check"
  done
}

dev_format() { run_clang_format -i; }

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  dev:
    name: tools/dev ${{ matrix.command }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [demo, test, conformance, sanitize, fuzz 30, platforms, meson, packaging, lint]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git npm
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: tools/dev ${{ matrix.command }}

name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  CARGO_TARGET_DIR: ${{ github.workspace }}/target

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - name: Let the tests make network namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - run: cargo test --workspace --locked --no-fail-fast

  coverage:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
        with:
          tool: cargo-llvm-cov
      - run: rustup component add llvm-tools
      # The tool's tests build projects of their own, which would not be measured.
      - run: cargo llvm-cov --workspace --exclude tickwright-cli --locked --html --output-dir coverage
      - uses: actions/upload-artifact@v4
        with:
          name: coverage
          path: coverage

  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
        with:
          tool: cargo-audit
      - run: cargo audit

  sanitizer:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTC_BOOTSTRAP: "1"
      RUSTFLAGS: -Zsanitizer=address
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - name: The unsafe code of the ECS and the truss solver
        run: cargo test --locked --tests --target x86_64-unknown-linux-gnu -p tickwright-sim -p tickwright-physics

  miri:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      - name: The unsafe code of the ECS
        run: "cargo +nightly miri test --locked -p tickwright-sim --test sim ecs::"

  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      RUSTC_BOOTSTRAP: "1"
      SECONDS_EACH: ${{ github.event_name == 'schedule' && 300 || 30 }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
        with:
          tool: cargo-fuzz
      - name: Every target, under AddressSanitizer
        run: |
          # Assigned first: a command that fails inside `for ... in` does not stop the shell.
          targets=$(cargo fuzz list)
          [[ -n $targets ]] || { echo "::error::cargo fuzz lists no target"; exit 1; }
          for target in $targets; do
            cargo fuzz run "$target" -- -max_total_time="$SECONDS_EACH" -timeout=30
          done
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: fuzz-findings
          path: fuzz/artifacts

  platforms:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - run: rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu wasm32-unknown-unknown
      - run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends qemu-user g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix wine wine64
      - run: tools/platforms/run
      - run: tools/installs

name: Long checks

on:
  schedule:
    - cron: "41 3 * * 6"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        command:
          - ci/bench
          - ci/bombs
          - ci/damage
          - ci/judge
          - ci/mutants fuzzers
          - ci/mutants tests
          - ci/portable
          - ci/prove
          - ci/real-programs
          - ci/unchanged HEAD # a build must not differ from itself
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - if: matrix.command == 'ci/judge' || matrix.command == 'ci/real-programs'
        uses: dtolnay/rust-toolchain@1.95.0 # it has LLVM 22
      - run: ${{ matrix.command }}

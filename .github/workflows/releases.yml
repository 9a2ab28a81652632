name: Every LLVM release

on:
  schedule:
    - cron: "29 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  releases:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ci/releases
      - run: PROFCHECK_ORACLES=$PWD/build/releases/bin/oracle-23 ci/fuzz --family instr 600 llvm-reads
      - run: ci/fuzz --llvm "$(seq -s ' ' 8 22)" sweep
      - run: ci/fuzz --llvm asan sweep
      - run: ci/fuzz --llvm asan 1200 llvm-reads
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: finds
          path: build/fuzz-finds
          if-no-files-found: ignore

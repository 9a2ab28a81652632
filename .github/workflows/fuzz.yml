name: Fuzz

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        engine: [libfuzzer, msan, afl]
    steps:
      - uses: actions/checkout@v4
      # A cache never changes, so each night saves a new one and starts from the latest.
      - uses: actions/cache@v4
        with:
          path: build/fuzz-corpus
          key: corpus-${{ matrix.engine }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.engine }}-
      - run: ci/fuzz --engine ${{ matrix.engine }} 1200
      - run: ci/fuzz minimise
      - run: ci/fuzz coverage
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: finds-${{ matrix.engine }}
          path: build/fuzz-finds

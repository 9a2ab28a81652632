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
    timeout-minutes: 120 # regress/campaign/test_campaign.py holds the parts to this
    strategy:
      fail-fast: false
      matrix:
        engine: [libfuzzer, msan, afl]
        part: [1, 2, 3, 4]
    env:
      ENGINE: ${{ matrix.engine }}
      REPORT: build/fuzz-reports/${{ matrix.engine }}-${{ matrix.part }}.json
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: build/fuzz-corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - run: ci/fuzz --engine "$ENGINE" --part ${{ matrix.part }}/4 --report "$REPORT" 1200
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.engine }}-${{ matrix.part }}
          retention-days: 2
          path: |
            build/fuzz-reports
            build/fuzz-corpus

  # Inputs are named by their content, so the parts' corpora join by being put into one folder.
  join:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          merge-multiple: true
          path: build
      - run: ci/fuzz --report build/fuzz-report.json join build/fuzz-reports/*.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            build/fuzz-report.json
            build/fuzz-finds
      - if: ${{ !cancelled() }}
        run: ci/fuzz minimise
      # A cache never changes, so each night saves a new one and starts from the latest.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build/fuzz-corpus
          key: corpus-${{ github.run_id }}
      - run: ci/fuzz coverage

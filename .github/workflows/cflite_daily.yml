name: ClusterFuzzLite each day

on:
  schedule:
    - cron: "43 5 * * *"
  workflow_dispatch:

permissions: read-all

jobs:
  fuzz:
    uses: ./.github/workflows/cflite.yml
    with:
      mode: batch
      seconds: 3600
  prune:
    needs: fuzz
    if: ${{ !cancelled() }}
    uses: ./.github/workflows/cflite.yml
    with:
      mode: prune
      seconds: 600
      sanitizers: '["address"]'
  coverage:
    needs: prune
    if: ${{ !cancelled() }}
    uses: ./.github/workflows/cflite.yml
    with:
      mode: coverage
      seconds: 600
      sanitizers: '["coverage"]'

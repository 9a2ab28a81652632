name: ClusterFuzzLite on a change

on: pull_request

permissions: read-all

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    uses: ./.github/workflows/cflite.yml
    with:
      mode: code-change
      seconds: 600

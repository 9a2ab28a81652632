# One build and one run. The corpus and the finds are kept as artifacts of the workflows.
name: ClusterFuzzLite

on:
  workflow_call:
    inputs:
      mode:
        type: string
        required: true
      seconds:
        type: number
        required: true
      sanitizers:
        type: string
        default: '["address", "undefined"]'

jobs:
  run:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: ${{ fromJSON(inputs.sanitizers) }}
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
          # A change is blamed only for what the last such build does not have.
          upload-build: ${{ inputs.mode == 'batch' }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
          mode: ${{ inputs.mode }}
          fuzz-seconds: ${{ inputs.seconds }}
          parallel-fuzzing: true

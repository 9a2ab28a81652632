name: Static executable

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  static:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: ci/static
      - uses: actions/upload-artifact@v4
        with:
          name: profcheck-linux-x86_64
          path: build/static/profcheck

name: check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12
      # The tests make namespaces and mounts of their own.
      options: --init --privileged
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: tests, command: scripts/check --all}
          - {name: musl, command: scripts/check musl}
          - {name: machines, command: scripts/check machines}
          - {name: packages, command: scripts/packages}
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.command }}
      - if: matrix.name == 'packages'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages

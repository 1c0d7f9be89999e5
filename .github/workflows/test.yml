name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PUBSUB_CACHE: ${{ github.workspace }}/.cache

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache@v4
        with:
          path: .cache
          key: tools-${{ matrix.os }}-${{ hashFiles('rust/xtask/src/godot/official.rs') }}
      - if: runner.os == 'Linux'
        run: |
          scripts/apt-install.sh libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
          pip install --requirement scripts/zig-requirements.txt
          .ci/run
      - if: runner.os != 'Linux'
        run: cargo xtask test

  oldest-godot:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: |
          GODOT=$(cargo xtask godot --release 4.4)
          export GODOT
          cargo xtask demo --headless

name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux.x86_64, os: ubuntu-latest }
          - { target: linux.arm64, os: ubuntu-24.04-arm }
          - { target: windows.x86_64, os: windows-latest }
          - { target: macos, os: macos-latest, triples: x86_64-apple-darwin }
          - { target: ios.arm64, os: macos-latest, triples: aarch64-apple-ios }
          # The runner has the NDK, and sets ANDROID_NDK_HOME.
          - { target: android.arm64, os: ubuntu-latest, triples: aarch64-linux-android }
          - { target: web.wasm32, os: ubuntu-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # The web build takes unstable options, which change between versions.
      RUSTUP_TOOLCHAIN: 1.94.0
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src
      - if: matrix.triples
        run: rustup target add ${{ matrix.triples }}
      - if: startsWith(matrix.target, 'linux')
        run: pip install --requirement scripts/zig-requirements.txt
      - if: matrix.target == 'web.wasm32'
        uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      - run: cargo xtask package --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/bin/
          if-no-files-found: error

  zip:
    needs: [test, library]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: libraries
          merge-multiple: true
      - run: cargo xtask package --from libraries
      - name: The tag names the version
        run: test -f "dist/pubsub-${GITHUB_REF_NAME#v}.zip"
      - run: >-
          scripts/apt-install.sh xvfb libgl1 libgl1-mesa-dri
          libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
      # This runner has no Wine, qemu or Emscripten, so their steps may be skipped.
      - run: CI=false cargo xtask verify
      - run: gh release create "$GITHUB_REF_NAME" dist/pubsub-* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

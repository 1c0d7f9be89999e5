#!/usr/bin/env bash
# Installs, on Debian, the tools that build the addon's library for the given platforms.
# `cargo xtask package` runs it. Only MinGW goes into the system; the rest goes into FOLDER.
#
# Usage: install-cross-tools.sh FOLDER PLATFORM...
set -euo pipefail
scripts=$(dirname "$0")
folder=$1
shift

conda_install() {
  local prefix=$folder/$1
  shift
  [ -e "$prefix/.complete" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing: install it (https://mamba.readthedocs.io), or pass --target" >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  touch "$prefix/.complete"
}

# Zig links against an old glibc, and has the list of macOS's system symbols.
install_zig() {
  [ -e "$folder/zig/.complete" ] && return
  python3 -c 'import ensurepip' 2>/dev/null || "$scripts/apt-install.sh" python3-venv
  python3 -m venv "$folder/zig"
  "$folder/zig/bin/pip" install --requirement "$scripts/zig-requirements.txt"
  touch "$folder/zig/.complete"
}

# A Rust with the standard libraries of the other systems, or their source.
install_rust() {
  conda_install rust {rust,rust-src}=1.94.0 \
    rust-std-{aarch64-unknown-linux-gnu,aarch64-apple-darwin,x86_64-apple-darwin}=1.94.0
}

install_emscripten() {
  conda_install emscripten emscripten=4.0.9
}

# The linker needs no more of Apple's SDK than that list of symbols.
install_macos_sdk() {
  local symbols name
  symbols=$(find "$folder/zig" -name libSystem.tbd -print -quit)
  mkdir -p "$folder/macos-sdk/usr/lib"
  for name in System c m iconv; do
    sed 's/arm64e\.x1-/arm64-/g' "$symbols" >"$folder/macos-sdk/usr/lib/lib$name.tbd"
  done
}

for platform in "$@"; do
  case $platform in
    linux.x86_64) install_zig ;;
    linux.arm64) install_zig; install_rust ;;
    windows.x86_64) install_rust; "$scripts/apt-install.sh" gcc-mingw-w64-x86-64-win32 ;;
    # Emscripten's LLVM brings llvm-lipo.
    macos) install_zig; install_rust; install_emscripten; install_macos_sdk ;;
    web.wasm32) install_rust; install_emscripten ;;
    # Their SDKs cannot be installed this way, but the source can be type-checked.
    android.arm64 | ios.arm64) install_rust ;;
    *) echo "unknown platform: $platform" >&2; exit 1 ;;
  esac
done

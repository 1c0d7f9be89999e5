#!/usr/bin/env bash
# Installs Debian packages. Asks for root only if one of them is missing.
set -euo pipefail

installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null || true)
[ "$(grep --count --line-regexp installed <<<"$installed")" -ge $# ] && exit

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"

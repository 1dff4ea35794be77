# What the scripts of this folder share. They run at the project's root.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs whichever are missing of the Debian packages given, and of those that every build needs.
need_packages() {
  set -- g++ cmake ninja-build pkgconf libjansson-dev libcmocka-dev llvm-22-dev llvm-22-tools "$@"
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; going on as if these were installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  # A source that cannot be reached need not be one that has these packages.
  "${as_root[@]}" apt-get update -qq || true
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "error: could not install ${missing[*]}. Install them, and run $0 again." >&2
    exit 1
  fi
}

# usage: configure FOLDER [CMAKE OPTIONS]. A folder that is configured keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S . -B "$@" --log-level=WARNING >/dev/null
}

# usage: build FOLDER [TARGETS]
build() {
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}

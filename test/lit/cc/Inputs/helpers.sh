# What the launcher's tests share. They run in a folder of their own.
# shellcheck shell=bash

# usage: unpack FILE CPU OUTPUT   The code object in a bundle, or in a host's object or program.
unpack() {
  local bundle=$1
  if [[ $1 != *.bundle ]]; then
    bundle=$3.bundle
    llvm-objcopy --dump-section .hip_fatbin="$bundle" "$1" "$3.rest"
  fi
  clang-offload-bundler --unbundle --type=o --targets="hipv4-amdgcn-amd-amdhsa--$2" \
    --input="$bundle" --output="$3"
}

# usage: clocks CODE   Of the loop of `gemm`.
clocks() {
  iglp analyze "$1" --function gemm --format json | grep -o '"simd_clocks": *[0-9]*' |
    grep -o '[0-9]*$'
}

# usage: is_quicker CODE OWN   And it is sound, and stores what the compiler's own code does.
is_quicker() {
  test "$(clocks "$1")" -lt "$(clocks "$2")"
  iglp check "$1"
  iglp run "$1" --function gemm --against "$2" --values-only
}

# usage: gains FILE OWN_FILE [CPU]   Likewise, for files that hold code objects.
gains() {
  unpack "$1" "${3:-gfx942}" chosen.co
  unpack "$2" "${3:-gfx942}" own.co
  is_quicker chosen.co own.co
}

#!/usr/bin/env bash
# usage: modes.sh COMPILER FLAGS...   Each way to compile gains, and leaves the compiler's files.
inputs=$(dirname "$0")
# shellcheck source=test/lit/cc/Inputs/helpers.sh
source "$inputs/helpers.sh"
compile=("$@" "$inputs/program.hip")

# usage: both FLAGS...   Compiles in own/ without iglp, and in new/ with it.
both() {
  rm -rf own new
  mkdir own new
  env -C own "${compile[@]}" "$@" 2>own.log
  env -C new iglp cc "${compile[@]}" "$@" 2>new.log
  diff own.log new.log
  diff <(ls own) <(ls new)
}

both -S --cuda-device-only -o device.s
is_quicker new/device.s own/device.s
iglp cc "${compile[@]}" -S --cuda-device-only -o - | cmp - new/device.s
both -S -o both.s
not cmp own/both.s new/both.s

both -c --cuda-device-only -o device.bundle
gains new/device.bundle own/device.bundle

# The host's code, and the kernel without a matrix loop, are the compiler's own.
both -c -MD -MJ entry.json
gains new/program.o own/program.o
cmp own/program.d new/program.d
diff <(cd own && llvm-objdump -dr program.o) <(cd new && llvm-objdump -dr program.o)
iglp run chosen.co --function scale --against own.co
test -s new/entry.json

both -c --offload-arch=gfx90a --offload-arch=gfx908
gains new/program.o own/program.o
gains new/program.o own/program.o gfx908
unpack new/program.o gfx90a third.co
iglp check third.co

both -c -save-temps
gains new/program.o own/program.o
iglp check chosen.co --against new/program-hip-amdgcn-amd-amdhsa-gfx942.s

# Each matrix instruction keeps its line.
both -c -g
gains new/program.o own/program.o
llvm-dwarfdump --verify --quiet chosen.co
matrix_lines() {
  llvm-objdump -dl "$1" | awk '/^; .*hip:/ { line = $2 } /v_mfma/ { print line }' |
    sed 's,.*/,,' | sort -u
}
diff <(matrix_lines own.co) <(matrix_lines chosen.co)

both -c -mcode-object-version=4
gains new/program.o own/program.o
diff <(llvm-readelf -h own.co | grep -E 'ABI|Flags') <(llvm-readelf -h chosen.co | grep -E 'ABI|Flags')

both -c --offload-new-driver
not cmp own/program.o new/program.o

both -fgpu-rdc -fPIC -shared -no-hip-rt -o program.so
gains new/program.so own/program.so

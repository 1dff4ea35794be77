"""Compares the occupancy of seeded kernels with llc's: occupancy.py IGLP LLC CPU..."""

import json
import random
import re
import subprocess
import sys


def kernel(index, choose, has_agprs, granules):
    moves = {f"v{choose.randrange(256)}": "v_mov_b32 {}, 0"}
    if has_agprs and choose.random() < 0.5:
        moves[f"a{choose.randrange(256)}"] = "v_accvgpr_write_b32 {}, 0"
    if choose.random() < 0.5:
        moves = {f"v{choose.randrange(40)}": "v_mov_b32 {}, 0"}
    text = "\\0A".join(move.format(register) for register, move in moves.items())
    clobbers = ",".join(f"~{{{register}}}" for register in moves)
    lanes = choose.choice([64, 128, 256])
    size = choose.choice([1, 4, 8, 12, 16, 32, 48]) * granules
    return f"""
@lds{index} = addrspace(3) global [{size} x i8] poison
define amdgpu_kernel void @k{index}() "amdgpu-flat-work-group-size"="{lanes},{lanes}" {{
  store volatile i8 0, ptr addrspace(3) @lds{index}
  call void asm sideeffect "{text}", "{clobbers}"()
  ret void
}}"""


def run(command, text):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


iglp, llc, *cpus = sys.argv[1:]
for cpu in cpus:
    choose = random.Random(cpu)
    # llc does not round LDS up to whole granules.
    granules = {"gfx950": 1280, "gfx1250": 2048}.get(cpu, 1024)
    module = "".join(kernel(i, choose, cpu.startswith("gfx9"), granules) for i in range(40))
    assembly = run([llc, "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={cpu}"], module)
    expected = [int(waves) for waves in re.findall(r"; Occupancy: (\d+)", assembly)]
    # Nor does it count whole workgroups: 256 threads in waves of 32 give each SIMD two waves.
    if not cpu.startswith("gfx9"):
        pairs = [size == "256" for size in re.findall(r'size"="(\d+),', module)]
        expected = [waves - (pair and waves % 2) for waves, pair in zip(expected, pairs)]
    report = json.loads(run([iglp, "analyze", "-", "--format", "json"], assembly))
    found = [function["occupancy"] for function in report["functions"]]
    assert len(set(expected)) > 3 and found == expected, (cpu, found, expected)

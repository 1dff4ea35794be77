#!/usr/bin/env python3
"""Compares the greedy solver with LLVM's mutation on seeded random regions.

usage: mutation.py ORACLE.so [SCALE]      with LLVM 22's llc-22, or llc, on the PATH
"""

import random
import re
import shutil
import subprocess
import sys

LLC = shutil.which("llc-22") or "llc"
MASKS = {"mfma": [0x8, 0x1], "valu": [0x2, 0x1, 0x402], "perm": [0x2], "exp": [0x400, 0x1],
         "salu": [0x4, 0x6], "read": [0x100, 0x80], "write": [0x200, 0x80, 0x2A0],
         "load": [0x20, 0x10], "store": [0x40, 0x10], "dma": [0x20, 0x40]}
EXEC, MODE = "implicit $exec", "implicit $mode, implicit $exec"


class Function:
    """One block of MIR. Registers are often written again, which gives anti-dependences."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"seed{seed}"
        self.lines = ["%address:vgpr_32 = IMPLICIT_DEF", "%pointer:vreg_64_align2 = IMPLICIT_DEF"]
        self.values, self.accumulators, self.kinds = ["%address"], [], []

    def fresh(self, register_class="vgpr_32"):
        return f"%r{len(self.lines)}:{register_class}"

    def define(self, text, result=None):
        result = result or self.fresh()
        self.lines.append(f"{result} = {text}")
        return result.split(":")[0]

    def value(self):
        return self.random.choice(self.values[-12:] + ["%address"] * 4)

    def offset(self):
        return 16 * len(self.lines)

    def accumulator(self):
        return self.define("IMPLICIT_DEF", self.fresh("areg_128_align2"))

    def mfma(self, a, b, c):
        return self.define(f"V_MFMA_F32_4X4X1F32_e64 {a}, {b}, {c}, 0, 0, 0, {MODE}",
                           self.fresh("areg_128_align2"))

    def read(self, result=None):
        return self.define(f"DS_READ_B32_gfx9 %address, {self.offset()}, 0, {EXEC} "
                           ":: (load (s32), addrspace 3)", result)

    def write(self, value):
        self.lines.append(f"DS_WRITE_B32_gfx9 %address, {value}, {self.offset()}, 0, {EXEC} "
                          ":: (store (s32), addrspace 3)")

    def load(self, result=None, width=""):
        return self.define(f"GLOBAL_LOAD_DWORD{width} %pointer, {self.offset() % 4096}, 0, {EXEC} "
                           ":: (load (s32), addrspace 1)", result)

    def permute(self, a, b):
        return self.define(f"V_PERM_B32_e64 {a}, {b}, 1, {EXEC}")

    def unary(self, opcode, value):
        return self.define(f"nofpexcept {opcode} {value}, {MODE}")

    def add(self, a, b):
        return self.unary("V_ADD_F32_e32", f"{a}, {b}")

    def random_instruction(self, kinds):
        kind = self.random.choice(kinds)
        self.kinds.append(kind)
        reused = self.value() if self.random.random() < 0.3 else None
        reused = None if reused == "%address" else reused
        if kind == "mfma":
            chained = self.accumulators and self.random.random() < 0.5
            source = self.accumulators.pop() if chained else self.accumulator()
            self.accumulators.append(self.mfma(self.value(), self.value(), source))
        elif kind == "write":
            self.write(self.value())
        elif kind == "store":
            self.lines.append(f"GLOBAL_STORE_DWORD %pointer, {self.value()}, {self.offset()}, 0, "
                              f"{EXEC} :: (store (s32), addrspace 1)")
        elif kind == "dma":
            self.lines.append(f"GLOBAL_LOAD_LDS_DWORD %pointer, 0, 0, {EXEC}, implicit undef $m0")
        elif kind == "salu":
            self.define("S_MOV_B32 1", self.fresh("sreg_32"))
        else:
            self.values.append({"read": lambda: self.read(reused),
                                "load": lambda: self.load(reused),
                                "perm": lambda: self.permute(self.value(), self.value()),
                                "exp": lambda: self.unary("V_EXP_F32_e32", self.value()),
                                "valu": lambda: self.add(self.value(), self.value())}[kind]())

    def random_group(self, sync_ids):
        # Each has a candidate: LLVM reads out of bounds when a pipeline has none.
        mask = self.random.choice(MASKS[self.random.choice(self.kinds)])
        size = self.random.choice([1, 1, 1, 2, 2, 3, 5, -2])
        self.lines.append(f"SCHED_GROUP_BARRIER {mask}, {size}, {self.random.choice(sync_ids)}")

    def random_barrier(self):
        mask = self.random.choice([1 << self.random.randrange(11), self.random.randrange(1, 2048)])
        self.lines.append(f"SCHED_BARRIER {mask}")

    def text(self):
        body = "".join(f"    {line}\n" for line in self.lines + ["S_ENDPGM 0"])
        return f"---\nname: {self.name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"


def mixed(seed, barriers=0, sync_ids=(), strategy=None):
    function = Function(seed)
    chance = function.random
    kinds = ["mfma", "mfma", "read"] + chance.sample(list(MASKS), chance.randint(2, 7))
    for _ in range(chance.randint(8, 45)):
        function.random_instruction(kinds)
        if chance.random() < barriers:
            function.random_barrier()
        if sync_ids and chance.random() < 0.1:
            function.random_group(sync_ids)
    if barriers:
        function.random_barrier()
    for _ in range(chance.randint(2, 16) if sync_ids else 0):
        function.random_group(sync_ids)
    if strategy is not None:
        function.random_instruction(["mfma"])
        function.lines.append(f"IGLP_OPT {strategy}")
    return function


def single_wave(seed):
    """Reads, MFMAs, then writes of the last trip's data, plain or permuted, and their reloads."""
    function = Function(seed)
    chance = function.random
    stages = [[function.define("IMPLICIT_DEF") for _ in range(chance.randint(1, 4))]
              for _ in range(chance.randint(1, 5))]
    function.values += [function.read() for _ in range(chance.randint(2, 9))]
    for _ in range(chance.randint(4, 20)):
        function.random_instruction(["mfma"] * 5 + ["valu"])
    for stage in stages:
        for _ in range(chance.randint(1, 2)):
            value = stage[0]
            for _ in range(chance.choice([0, 1, 1, 2])):
                value = function.permute(value, chance.choice(stage))
            function.write(value)
    for register in chance.sample(sum(stages, []), sum(map(len, stages))):
        function.load(register)
    for width, bits in chance.sample([("X2", 64), ("X2", 64), ("X4", 128)], 2):
        function.load(function.fresh(f"vreg_{bits}_align2"), width)
    function.lines.append("IGLP_OPT 1")
    return function


def attention(seed):
    """One of LLVM's two shapes: fma, exp, perhaps a step more, convert, pack, MFMA."""
    function = Function(seed)
    chains, indirect = 2 + 2 * (seed % 2), seed // 2 % 2
    rescale = function.unary("V_EXP_F32_e32", "%address")
    total = function.add(rescale, rescale)
    for _ in range(8):
        function.add(rescale, "%address")
    accumulators = [function.accumulator() for _ in range(chains)]
    function.lines.append(f"{accumulators[0]}.sub0 = COPY {rescale}")
    for _ in range(4 * chains):
        halves = []
        for _ in range(4):
            value = function.unary("V_FMA_F32_e64", "0, %address, 0, %address, 0, %address, 0, 0")
            value = function.unary("V_EXP_F32_e32", value)
            total = function.add(total, value) if function.random.random() < 0.8 else total
            value = function.unary("V_MUL_F32_e32", f"{value}, %address") if indirect else value
            halves.append(function.unary("V_CVT_F16_F32_e32", value))
        packs = [function.permute(*halves[:2]), function.permute(*halves[2:])]
        for chain in range(chains):
            function.lines.append(f"{accumulators[chain]}.sub1 = COPY {function.read()}")
            accumulators[chain] = function.mfma(*packs, accumulators[chain])
    function.lines.append("IGLP_OPT 2")
    return function


def compare(oracle, functions, *options):
    """Returns how many regions differ, and in how many of the others LLVM ordered anything."""
    done = subprocess.run(
        [LLC, "-mtriple=amdgcn", "-mcpu=gfx942", "-x=mir", "-load", oracle, "-misched=oracle",
         "-run-pass=machine-scheduler", "-filetype=null", "-o", "/dev/null", *options],
        input="".join(f.text() for f in functions), text=True, stdout=subprocess.PIPE, check=True)
    lines = done.stdout.splitlines()
    assert len(lines) == len(functions), done.stdout
    return [x for x in lines if "differs" in x], len(re.findall("agrees on [1-9]", done.stdout))


def main():
    oracle, scale = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1
    seeds = range(40 * scale)
    several = (0, 1, 2, 3, 5, 64, -1, 1000)
    # Strategies 1 and 2 keep state in LLVM, so each of their regions gets a process of its own.
    families = {
        "sched_barrier": [[mixed(s, barriers=0.1) for s in seeds]],
        "one pipeline": [[mixed(s, sync_ids=[0]) for s in seeds]],
        "several pipelines": [[mixed(s, sync_ids=several[s % 5:s % 5 + 4]) for s in seeds]],
        "mixed hints": [[mixed(s, 0.05, [0, 1], 3 * (s % 2)) for s in seeds]],
        "small-gemm": [[mixed(s, strategy=0) for s in seeds]],
        "exp-simple": [[mixed(s, strategy=3) for s in seeds]],
        "single-wave": [[single_wave(s)] for s in range(12 * scale)]
        + [[mixed(s, strategy=1)] for s in range(4 * scale)],
        "exp-interleave": [[attention(s)] for s in range(4 * min(scale, 4))],
        "exp-interleave after allocation": [[attention(s)] for s in range(4 * min(scale, 4))],
    }
    failed = False
    for name, runs in families.items():
        options = ["-oracle-post-ra"] * name.endswith("allocation")
        results = [compare(oracle, functions, *options) for functions in runs]
        differences, ordered = sum((r[0] for r in results), []), sum(r[1] for r in results)
        regions = sum(map(len, runs))
        print(f"{name}: {regions} regions, {ordered} with new edges, {len(differences)} differ",
              *differences[:5], sep="\n  ")
        failed |= bool(differences) or 2 * ordered < regions
    # The oracle can tell: iglp's own order of sync ids is not LLVM's.
    failed |= not compare(oracle, families["several pipelines"][0], "-oracle-own-classes")[0]
    return failed


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Prints a seeded random HIP kernel: a matrix loop with odd statements in it.

Its first line names the processor and the optimisation level.
"""

import argparse
import random
from typing import NamedTuple

CPUS = (["gfx942"] * 5 + ["gfx950"] * 4 + ["gfx90a"] * 3
        + ["gfx908", "gfx1100", "gfx1201", "gfx1250", "gfx1151"])
HINTS = ["iglp-opt", "groups"]
GROUP_MASKS = [1, 2, 4, 8, 8, 16, 32, 128, 256, 512, 1024]

# In all the source below, @ stands for __builtin_amdgcn_.
PRELUDE = """\
template <class T, int N> using V = T __attribute__((ext_vector_type(N)));
using h4 = V<_Float16, 4>; using h8 = V<_Float16, 8>; using h16 = V<_Float16, 16>;
using f4 = V<float, 4>; using f8 = V<float, 8>;
using f16v = V<float, 16>; using f32v = V<float, 32>;
using d4 = V<double, 4>; using i8 = V<int, 8>; using u4 = V<unsigned, 4>;
__attribute__((device, noinline)) static float callee(float x, float *p) { return x * p[3] + 1; }
__attribute__((device)) int wwm(int) asm("llvm.amdgcn.strict.wwm.i32");
__attribute__((device)) int inactive(int, int) asm("llvm.amdgcn.set.inactive.i32");
#define SYNC @fence(__ATOMIC_RELEASE, "workgroup"); @s_barrier(); \
@fence(__ATOMIC_ACQUIRE, "workgroup");"""


class Product(NamedTuple):
    """A matrix instruction."""

    source: str  # the types of its operands
    accumulator: str
    registers: int  # of an accumulator
    call: str


def products(cpu):
    if cpu.startswith("gfx11"):
        return [Product("h16", "f8", 8, "@wmma_f32_16x16x16_f16_w32({}, {}, {})")]
    if cpu == "gfx1201":
        return [Product("h8", "f8", 8, "@wmma_f32_16x16x16_f16_w32_gfx12({}, {}, {})")]
    if cpu == "gfx1250":
        return [Product("h16", "f8", 8, "@wmma_f32_16x16x32_f16(0, {}, 0, {}, 0, {}, 0, 0)")]

    def mfma(source, accumulator, registers, shape):
        return Product(source, accumulator, registers, f"@mfma_{shape}({{}}, {{}}, {{}}, 0, 0, 0)")

    found = [mfma("h4", "f16v", 16, "f32_32x32x8f16"), mfma("h4", "f4", 4, "f32_16x16x16f16")] * 2
    found += [mfma("float", "f32v", 32, "f32_32x32x1f32"), mfma("h4", "f4", 4, "f32_4x4x4f16")]
    if cpu != "gfx908":
        found += [mfma("double", "d4", 8, "f64_16x16x4f64"),
                  mfma("double", "double", 2, "f64_4x4x4f64")]
    if cpu in ("gfx942", "gfx950"):
        found += [Product("h8", "f4", 4, "@smfmac_f32_16x16x32_f16(({}).lo, {}, {}, t, 0, 0)")]
    if cpu == "gfx950":
        found += [mfma("h8", "f16v", 16, "f32_32x32x16_f16"),
                  mfma("h8", "f4", 4, "f32_16x16x32_f16"),
                  Product("i8", "f4", 4,
                          "@mfma_scale_f32_16x16x128_f8f6f4({}, {}, {}, 0, 0, 0, t, 0, n)")]
    return found


class Kernel:
    """In its source, t is the thread, k the trip, s a float and u an int of each lane's own."""

    def __init__(self, seed, hints=None, runnable=False):
        """A seed gives the same kernel with either of HINTS as with none, but for those hints.

        In a runnable one loops end, all threads stay together, and those that write one place
        mostly agree on its value.
        """
        self.runnable = runnable
        self.rng = random.Random(seed)
        self.cpu = self.rng.choice(CPUS)
        self.cdna = self.cpu.startswith("gfx9")
        self.product = self.rng.choice(products(self.cpu))
        self.choose_shape()
        self.level = f"-O{self.rng.choice([1, 2, 3, 3, 3])}"
        prologue, body = self.prologue(), self.body()
        if hints:
            add_hints(random.Random(f"{seed} {hints}"), hints, body)
        lines = [f"// {self.cpu} {self.level}", PRELUDE, *prologue, *self.loop(body),
                 *self.epilogue()]
        self.source = "\n".join(lines).replace("@", "__builtin_amdgcn_") + "\n"

    def chance(self, share):
        return self.rng.random() < share

    def choose_shape(self):
        """The accumulators take up to 85% of the registers that the launch bounds leave."""
        rng = self.rng
        self.threads = rng.choice([64, 256, 256, 256, 512, 1024])
        self.stride = self.threads if self.runnable else 64
        self.waves = rng.choice([0, 0, 0, 1, 2, 2, 3, 4])
        available = 512 // max(self.waves, self.threads // 256, 1) if self.cdna else 256
        budget = rng.uniform(0.1, 0.85) * min(available, rng.choice([128, 256, 256, 512]))
        tiles = max(1, int(budget / self.product.registers))
        self.rows = rng.choice([rows for rows in (1, 2, 3, 4, 6, 8) if rows <= tiles])
        self.columns = min(8, max(1, tiles // self.rows))
        self.steps = rng.choice([1, 1, 2, 2, 4])
        while self.rows * self.columns * self.steps > 96 and self.steps > 1:
            self.steps //= 2
        self.tiles = [f"c{i}_{j}" for i in range(self.rows) for j in range(self.columns)]

    def prologue(self):
        source, accumulator = self.product.source, self.product.accumulator
        bounds = f"amdgpu_flat_work_group_size({self.threads}, {self.threads})"
        bounds += f", amdgpu_waves_per_eu({self.waves})" if self.waves else ""
        pointer = "*__restrict " if self.chance(0.6) else "*"
        lds_size = self.rng.choice([256, 512, 1024])
        zeroed = self.chance(0.6)
        # Values that live through the loop, and so press on each register file.
        self.vectors = range(self.rng.choice([0, 0, 0, 4, 16, 40]))
        self.scalars = range(self.rng.choice([0, 0, 0, 0, 8, 60, 110]))
        return [
            f'extern "C" __attribute__((global, {bounds}))',
            f"void k(const {source} {pointer}a, const {source} {pointer}b,",
            f"       {accumulator} {pointer}c, float {pointer}f, int {pointer}q, int n) {{",
            f"__attribute__((shared)) {source} la[{lds_size}], lb[{lds_size}];",
            "int t = @workitem_id_x(); float s = f[t]; int u = q[t];",
            *(f"{accumulator} {tile} = " + ("{};" if zeroed else f"c[t + {self.stride * i}];")
              for i, tile in enumerate(self.tiles)),
            *(f"float x{i} = f[t + {self.stride * (i + 1)}];" for i in self.vectors),
            *(f"int y{i} = @readfirstlane(q[{i + 5}]);" for i in self.scalars),
            "float priv[24]; f8 dv = {};",
        ]

    def multiply(self, step, through_lds):
        for name, count in ("a", self.rows), ("b", self.columns):
            for i in range(count):
                index = step * count + i
                place = (f"l{name}[(t & 31) + {5 * index}]" if through_lds
                         else f"{name}[t + k * 4096 + {64 * index}]")
                yield f"{self.product.source} {name}{step}_{i} = {place};"
        for i in range(self.rows):
            for j in range(self.columns):
                call = self.product.call.format(f"a{step}_{i}", f"b{step}_{j}", f"c{i}_{j}")
                yield f"c{i}_{j} = {call};"

    def body(self):
        rng = self.rng
        through_lds, loads = self.chance(0.7), range(rng.choice([1, 2, 4, 8]))
        body = [line for step in range(self.steps) for line in self.multiply(step, through_lds)]
        if through_lds:
            thread, apart = ("(t & 63)", 23) if self.runnable else ("t", 64)
            fetches = [f"{self.product.source} ga{i} = a[{thread} + k * 1024 + {apart * i}], "
                       f"gb{i} = b[{thread} + k * 1024 + {apart * i}];" for i in loads]
            stores = [f"la[(t & 63) + {23 * i}] = ga{i}; lb[(t & 63) + {23 * i}] = gb{i};"
                      for i in loads]
            body = [*fetches, *body, "SYNC", *stores, "SYNC"]
        updates = [f"x{i} = x{i} * s + {i};" for i in self.vectors]
        updates += [f"y{i} = y{i} * k + y{(i + 1) % len(self.scalars)};" for i in self.scalars]
        for update in updates:
            body.insert(rng.randrange(len(body) + 1), update)
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3, 6])):
            body.insert(rng.randrange(len(body) + 1), self.odd_statement())
        return body

    def tile(self):
        return self.rng.choice(self.tiles)

    def element(self):
        tile = self.tile()
        return tile if self.product.accumulator == "double" else f"{tile}[{self.rng.randrange(4)}]"

    def odd_statement(self):
        """What real kernels have beside their MFMAs. A function draws only if it is chosen."""
        rng, tile, element, last = self.rng, self.tile, self.element, self.tiles[-1]
        add = "v_add_u32" if self.cdna else "v_add_nc_u32"
        clobbers = '"v20", "v21"' + ', "vcc"' * self.cdna
        leaver = "n" if self.runnable else "u"  # a product needs all lanes, and a barrier all waves
        choices = [
            lambda: f"if (u & {1 << rng.randrange(5)}) s += f[t + k * {rng.randrange(9)}];",
            lambda: f"if (u > k) {{ {tile()} *= s; }}",
            lambda: f"if (n & k) {{ {tile()} += s; }}",
            lambda: f"s += {element()};",
            lambda: f"{element()} = s;",
            lambda: f"s = @exp2f(s * {element()});",
            lambda: f"{tile()} *= s;",
            " ".join(f"{each} *= s;" for each in self.tiles),
            "u += __atomic_fetch_add(q + t, u, __ATOMIC_RELAXED);",
            "u += __atomic_load_n(q + t + 1, __ATOMIC_ACQUIRE);",
            "s += *(volatile float *)(f + t + k);",
            f"f[t + k * {self.stride}] = s;",
            lambda: f"c[t + k * {self.stride}] = {tile()};",
            "u += @update_dpp(u, u + k, 0x111, 0xf, 0xf, false);",
            "u += @readlane(u, k & 31);",
            "u += @ds_bpermute(t * 4 + 4, u);",
            "priv[u % 24] = s; s += priv[(u + k) % 24];",
            "dv[k & 7] = s; s += dv[(k + n) & 7];",
            "dv[u & 7] = s; s += dv[(k + n) & 7];",
            f'asm volatile("{add} %0,%0,%0" : "+v"(u) :: {clobbers});',
            'asm volatile("s_nop 0" ::: "memory");',
            lambda: f'asm volatile("" : "+{rng.choice("va") if self.cdna else "v"}"({tile()}));',
            lambda: f"@s_setprio({rng.randrange(2)});",
            "@sched_barrier(0);",
            "SYNC",
            f"u += @ballot_w{64 if self.cdna else 32}(s > k);",
            "s += *(float *)((u & 1) ? (void *)(la + t) : (void *)(f + t));",
            "u += @raw_buffer_load_b32(@make_buffer_rsrc(q, 0, n, 0x20000), t * 4, k, 0);",
            "u += @wave_reduce_max_u32(u, 0);",
            f"if (k == {leaver} + 1000) break;",
            lambda: "s = callee(s, f);" if self.chance(0.4) else "s = s / (s + k);",
        ]
        if self.cpu in ("gfx942", "gfx950"):
            choices.append(
                "@global_load_lds((__attribute__((address_space(1))) void *)(q + t + k * 64), "
                "(__attribute__((address_space(3))) void *)(la + (k & 3) * 64), 4, 0, 0);")
        if self.cpu == "gfx950":
            choices.append("{ auto pr = @permlane32_swap(u, t, false, false); u = pr[0] ^ pr[1]; }")
        choices += [
            lambda: group_barrier(rng),
            lambda: f"@iglp_opt({rng.randrange(4)});",
            lambda: f"{element()} /= s;",
            lambda: (f"{{ int z = {element()}; "
                     "u += wwm(@update_dpp(0, inactive(z, 0), 0x111, 15, 15, false)); }"),
            "@s_setreg(0x1801, k);",
            f"{{ auto z = c0_0; c0_0 = {last}; {last} = z; }}",
            lambda: f"for (int j = 0; j < {'(u & 7)' if self.runnable else 'u'}; j++) "
                    f"{element()} += f[j];",
            f"if ({leaver} == k * 77) return;",
            f"if ({leaver} & k) continue;",
            "__scoped_atomic_store_n(q, k, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);",
        ]
        chosen = rng.choice(choices)
        return chosen() if callable(chosen) else chosen

    def loop(self, body):
        loop = ['_Pragma("nounroll") for (int k = 0; k < n; k++) {',
                *(f"  {line}" for line in body), "}"]
        if self.chance(0.15):
            tiles, place = ("2 + n % 3", "t") if self.runnable else ("u", "tile")
            return [f"for (int tile = 0; tile < {tiles}; tile++) {{", *loop,
                    f"c[{place}] = {self.tile()}; }}"]
        return loop

    def epilogue(self):
        store = self.rng.choice(["c[t + {}] = {};", "c[t + {}] = {} * s;", "c[t + {}] += {};"])
        return [*(store.format(self.stride * i, tile) for i, tile in enumerate(self.tiles)),
                *(f"f[t + {self.stride * (i + 1)}] = x{i};" for i in self.vectors),
                *(f"u ^= y{i};" for i in self.scalars),
                "f[t] = s; q[t] = u; }"]


def group_barrier(rng):
    mask, size = rng.choice(GROUP_MASKS), rng.choice([1, 1, 2, 4, 99])
    return f"@sched_group_barrier({mask}, {size}, {rng.randrange(2)});"


def add_hints(rng, kind, body):
    """Puts in one iglp_opt, or up to three runs of a repeated pattern of group barriers."""
    if kind == "iglp-opt":
        place = rng.choice([0, rng.randrange(len(body) + 1)])
        body.insert(place, f"@iglp_opt({rng.randrange(4)});")
        return
    for _ in range(rng.randint(1, 3)):
        pattern = [group_barrier(rng) for _ in range(rng.randint(1, 4))]
        above_barrier = body.index("SYNC") if "SYNC" in body else len(body)
        place = rng.choice([above_barrier, len(body), rng.randrange(len(body) + 1)])
        body[place:place] = pattern * rng.choice([1, 2, 4, 8])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--hints", choices=HINTS, help="add random hints of this kind")
    parser.add_argument("--runnable", action="store_true", help="leave out most races")
    options = parser.parse_args()
    print(Kernel(options.seed, options.hints, options.runnable).source, end="")

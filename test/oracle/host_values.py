#!/usr/bin/env python3
"""Judges the opcodes that `iglp run` computes exactly, by random functions compiled for the host.

One kernel computes the functions, on each lane's own values and on the wave's. Another copies the
host's results from a table. The two must store the same.
"""

import argparse
import ctypes
import random
import re
import sys
import tempfile
from pathlib import Path

from harm import run, seed_range

CPUS = ["gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1151", "gfx1201", "gfx1250"]
THREADS, SCALAR_ROUNDS, FUNCTIONS = 64, 16, 24
INTEGERS = ["u8", "i8", "u16", "i16", "u64", "i64"] + ["u32", "i32"] * 3

PRELUDE = """\
typedef unsigned char u8; typedef signed char i8; typedef unsigned short u16; typedef short i16;
typedef unsigned u32; typedef int i32; typedef unsigned long u64; typedef long i64;
#define PAIR(T) T __attribute__((ext_vector_type(2)))
typedef PAIR(u16) u16x2; typedef PAIR(i16) i16x2; typedef PAIR(float) f32x2;
typedef u8 __attribute__((ext_vector_type(4))) u8x4;
typedef _Float16 f16; typedef float f32; typedef double f64; typedef PAIR(f16) f16x2;
#define AS(T, x) __builtin_bit_cast(T, x)
#define INLINE static inline __attribute__((always_inline))
"""

# T is the type, U the unsigned one of its size and N its bits; x, y and z are values of it, and K,
# L and M small constants. @ stands for __builtin_. No sum follows the 24-bit product, since LLVM 22
# may then drop its masks.
INTEGER_FORMS = [
    "(U)x + (U)y", "(U)x - (U)y", "(u64)x * (u64)y", "(U)x + (U)y + (U)z", "(u64)x * (U)y + (U)z",
    "x & y", "x | y", "x ^ y", "~x", "x & ~y", "x | ~y", "~(x ^ y)", "~(x & y)", "~(x | y)",
    "x & y | z", "x | y | z", "x ^ y ^ z", "(u64)(x ^ y) + z", "x & y | ~x & z",
    "x & y ^ y & z ^ z & x", "(u64)x << (y & N - 1)", "x >> (y & N - 1)", "((u64)x << K) + y",
    "(u64)x << K | y", "((u64)x + y) << K", "x >> K", "x >> K & (1 << L) - 1", "(u64)x + K",
    "(T)((u64)x << K) >> L", "(U)x >> (y & 7) & (1u << (z & 7)) - 1", "(u64)x * 1237 + 4001",
    "((1ul << (x & 7)) - 1) << (y & 7)", "x | 1ul << (y & N - 1)", "x & ~(1ul << (y & N - 1))",
    "x / (T)(y & ~(1ul << N - 1) | 1)", "x % (T)(y >> K & 0x7f7f7f | 1)", "x / 7", "x % 1000",
    "(u64)(u32)x * (u32)y >> 32", "(i64)(i32)x * (i32)y >> 32", "(i64)(i32)x * (i32)y + (u64)z",
    "(x & 0xffffff) * (u64)(y & 0xffffff) ^ z", "(i64)((i32)x >> 8) * ((i32)y >> 8)",
    "(u8)(x >> M) + (u32)(u16)((u64)y >> 16)", "(i8)(x >> M) * (i8)((u64)y >> 8)",
    "@elementwise_min(x, y)", "@elementwise_max(x, y)",
    "@elementwise_min(x, @elementwise_min(y, z))", "@elementwise_max(x, @elementwise_max(y, z))",
    "@elementwise_max(x, @elementwise_min(y, z))", "x < 3 ? 3 : x > 99 ? 99 : x",
    "@elementwise_add_sat(x, y)", "@elementwise_sub_sat(x, y)", "x < 0 ? -(u64)x : x",
    "x < y ? z : x", "x <= y ? y : z", "x == (y & z) ? y : z", "x > K ? y : z", "x >= y", "x != y",
    "x < y && y < z || !(z & 4) ? x : y", "x >> K & 1 ? y : z", "(U)((U)x + (U)y) < (U)x",
    "@popcountl((U)x) + (U)y", "x ? @clzl((U)x) : 7", "x ? @ctzl((U)x) : -1", "@clrsb((i32)x)",
    "@bitreverse64(x)", "@bitreverse32(x)", "@bswap32(x)", "@bswap64(x)", "@bswap16(x)",
    "@rotateleft32(x, y)", "@rotateright64(x, y)", "((u64)x << 32 | (u32)y) >> (z & 31)",
    "AS(u32, @shufflevector(AS(u8x4, (u32)x), AS(u8x4, (u32)y), K, L, 5, 0))",
    "AS(u32, @shufflevector(AS(u16x2, (u32)x), AS(u16x2, (u32)y), K & 3, L & 3))",
    "({ U r = x; for (u32 i = 0; i < (y & 7); i++) r = r & 1 ? r * 3u + 1 : r >> 1 ^ z; r; })",
    "({ T spare[8] = {x, y, z, 1, 2, x ^ y, 4, 5}; spare[x & 7] ^= z; spare[y & 7]; })",
]
PAIR_FORMS = ["x + y", "x - y", "x * y", "x * y + z", "x << (y & 15)", "x >> (y & 15)", "x.yx + y",
              "@elementwise_min(x, y)", "@elementwise_max(x.yy, y)", "@elementwise_add_sat(x, y)"]
FLOAT_FORMS = ["x + y", "x - y", "x * y", "-x * @elementwise_abs(y)", "@elementwise_fma(x, y, z)",
               "@elementwise_fma(x, -y, (T)1.5)", "@elementwise_min(x, y)",
               "@elementwise_max(x, @elementwise_max(y, z))"]
LONE_FLOAT_FORMS = ["x < y ? z : x", "x >= y ? z : -y", "x != y ? x : z", "@elementwise_floor(x)",
                    "@elementwise_ceil(x)", "@elementwise_trunc(x)", "@elementwise_roundeven(x)",
                    "(T)(i32)x", "(T)(u32)@elementwise_abs(x)", "(T)(f32)(f16)(f32)x",
                    "(T)((f64)x * 0.5)", "(T)@ldexpf(x, K - 4)", "@isnormal(x) ? y : z"]


def statement(rng, values):
    """A block whose value is a u64, from three of the values."""
    kind = rng.choice(["integer"] * 8 + ["pair", "float"])
    if kind == "integer":
        name, form = rng.choice(INTEGERS), rng.choice(INTEGER_FORMS)
        bits, take = int(name[1:]), "(T)({})"
        give = "(T)({})"
    elif kind == "pair":
        name, form, bits = rng.choice(["u16x2", "i16x2"]), rng.choice(PAIR_FORMS), 32
        take, give = "AS(T, (u32){})", "AS(u32, (T)({}))"
    else:  # of modest size and not 0, so that no result is an infinity, a NaN or -0
        name = rng.choice(["f16", "f32", "f32", "f64", "f16x2", "f32x2"])
        form = rng.choice(FLOAT_FORMS + LONE_FLOAT_FORMS * ("x" not in name))
        bits = int(name[1:3]) * (2 if "x" in name else 1)
        take = ("(T){{(i8){0} | 1, (u8)({0} >> 8) % 99 + 1}} * (T)0.3" if "x" in name
                else "(T)((i8){} | 1) * (T)0.3")
        give = "AS(U, (T)(({}) + (T)0))"
    words = {"N": bits, "K": rng.randrange(8), "L": rng.randrange(1, 8),
             "M": 8 * rng.randrange(max(bits // 8, 1))}
    form = re.sub(r"\b[NKLM]\b", lambda word: str(words[word[0]]), form)
    sources = ", ".join(f"{each} = {take.format(rng.choice(values))}" for each in "xyz")
    return f"({{ typedef {name} T; typedef u{bits} U; T {sources}; (u64){give.format(form)}; }})"


def functions(rng):
    lines = [PRELUDE]
    for number in range(FUNCTIONS):
        values, body = ["a", "b", "c"], []
        for step in range(rng.randint(1, 5)):
            body.append(f"  u64 t{step} = {statement(rng, values)};")
            values.append(f"t{step}")
        total = " + ".join(f"{2 * i + 1} * {value}" for i, value in enumerate(values[3:]))
        lines += [f"INLINE u64 g{number}(u64 a, u64 b, u64 c) {{", *body, f"  return {total};", "}"]
    return "\n".join(lines).replace("@", "__builtin_") + "\n"


def table(name, values):
    return f"static const u64 {name}[] = {{{', '.join(f'{value:#x}' for value in values)}}};\n"


def kernel(body):
    return (f"__attribute__((amdgpu_kernel, amdgpu_flat_work_group_size({THREADS}, {THREADS})))\n"
            f"void k(u64 *out) {{\n  u32 t = __builtin_amdgcn_workitem_id_x();\n{body}}}\n")


def input_value(rng):
    edge = (1 << rng.choice([0, 7, 8, 15, 16, 31, 32, 63])) - rng.randrange(2)
    return rng.choice([edge, -edge, rng.randrange(40), *[rng.getrandbits(64)] * 5]) % (1 << 64)


def sources(rng, folder, clang):
    """The kernel that computes, and the one that copies."""
    shared = functions(rng) + table("in", [input_value(rng) for _ in range(THREADS + 2)])

    def calls(first, at):
        return "".join(f"    out[{(first + i) * THREADS} + {at}] = "
                       f"g{i}(in[{at}], in[{at} + 1], in[{at} + 2]);\n" for i in range(FUNCTIONS))

    by_lane = calls(0, "t")
    by_wave = (f'  _Pragma("nounroll") for (u32 i = 0; i < {SCALAR_ROUNDS}; i++) {{\n'
               f'{calls(FUNCTIONS, "i")}  }}\n')
    run([*clang, "-shared", "-fPIC", "-O0", "-rtlib=compiler-rt", "-o", folder / "host.so", "-lm"],
        f"{shared}void k(u64 *out) {{\nfor (u32 t = 0; t < {THREADS}; t++) {{\n{by_lane}}}\n"
        f"{by_wave}}}\n")
    results = (ctypes.c_uint64 * (2 * FUNCTIONS * THREADS))()
    ctypes.CDLL(str(folder / "host.so")).k(results)
    copy = (f"  for (u32 i = t; i < {len(results)}; i += {THREADS})\n"
            f"    if (i < {FUNCTIONS * THREADS} || t < {SCALAR_ROUNDS}) out[i] = host[i];\n")
    return shared + kernel(by_lane + by_wave), PRELUDE + table("host", results) + kernel(copy)


def try_seed(options, seed, folder, opcodes):
    cpu = CPUS[seed % len(CPUS)]
    clang = [options.clang, "-x", "c", "-", "-x", "none", "-w", "-fwrapv", "-ffp-contract=off",
             "-Xclang", "-ffloat16-excess-precision=none"]
    paths = [folder / "computed.s", folder / "copied.s"]
    for path, source in zip(paths, sources(random.Random(seed), folder, clang)):
        path.with_suffix(".c").write_text(source)
        run([*clang, "--target=amdgcn-amd-amdhsa", f"-mcpu={cpu}", "-nogpulib", "-O2", "-S", "-o",
             path], source)
    opcodes.update(re.findall(r"^\t([sv]_\w+?)(?:_e32|_e64|_sdwa)?\s", paths[0].read_text(), re.M))
    done = run([options.iglp, "run", paths[0], "--against", paths[1]], None, (0, 1))
    if done.returncode:
        print(f"seed {seed}:", done.stdout, flush=True)
    return done.returncode


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", type=seed_range, help="such as 7, or 1-200")
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the kernels")
    options = parser.parse_args()
    wrong, opcodes = 0, set()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            folder = (options.keep or Path(scratch)).resolve() / str(seed)
            folder.mkdir(parents=True, exist_ok=True)
            wrong += try_seed(options, seed, folder, opcodes)
    print(f"{len(options.seeds) * FUNCTIONS} functions with {len(opcodes)} opcodes: "
          f"{wrong} of {len(options.seeds)} kernels differ from the host")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())

"""Triton kernels for the hook's test. They compile with no GPU."""

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def scaled_product(left, right, scales, out, steps, EDGE: tl.constexpr, DEPTH: tl.constexpr):
    edge, depth = tl.arange(0, EDGE), tl.arange(0, DEPTH)
    total = tl.zeros((EDGE, EDGE), tl.float32)
    for step in range(steps):
        start = step * EDGE * DEPTH
        rows = tl.load(left + start + edge[:, None] * DEPTH + depth[None, :])
        columns = tl.load(right + start + depth[:, None] + edge[None, :] * DEPTH)
        total += tl.dot(rows, columns) * tl.load(scales + step * EDGE + edge)[:, None]
    tl.store(out + edge[:, None] * EDGE + edge[None, :], total)


@triton.jit
def double(values):
    places = values + tl.arange(0, 256)
    tl.store(places, 2 * tl.load(places))


def build(kernel, signature, constants, cpu, options):
    aligned = {(index,): [["tt.divisibility", 16]]
               for index, kind in enumerate(signature.values()) if kind.startswith("*")}
    signature = signature | dict.fromkeys(constants, "constexpr")
    source = triton.compiler.ASTSource(kernel, signature, constants, aligned)
    return triton.compile(source, GPUTarget("hip", cpu, 32 if cpu.startswith("gfx1") else 64),
                          options)


def product(cpu="gfx942", edge=64, depth=32, **options):
    signature = dict(left="*fp16", right="*fp16", scales="*fp32", out="*fp32", steps="i32")
    return build(scaled_product, signature, dict(EDGE=edge, DEPTH=depth), cpu,
                 dict(num_stages=2, matrix_instr_nonkdim=16) | options)


def plain():
    return build(double, dict(values="*fp32"), {}, "gfx942", {})

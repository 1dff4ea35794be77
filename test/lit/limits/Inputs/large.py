"""Prints the input that its argument names, which is just past one of the stated limits."""

import sys

HINT = "  call void @llvm.amdgcn.sched.group.barrier(i32 1024, i32 1, i32 0)\n"
DAG = "iglp-dag 1\n.cpu gfx942\n"


def kernel(instructions, hints):
    chain = "".join(f"  %v{i + 1} = call float @llvm.amdgcn.exp2.f32(float %v{i})\n"
                    for i in range(instructions))
    return ('target triple = "amdgcn-amd-amdhsa"\n'
            f'define float @k(float %v0) "target-cpu"="gfx942" {{\n{chain}{HINT * hints}'
            f"  ret float %v{instructions}\n}}")


INPUTS = {
    "instructions.ll": lambda: kernel(20001, 1),
    "hints.ll": lambda: kernel(1, 65537),
    "instructions.dag": lambda: DAG + "v0 = v_exp_f32 v0\n" * 20001,
    "hints.dag": lambda: DAG + "sched_group_barrier 8, 1\n" * 65537,
    "regions.dag": lambda: DAG + ".region\ns_nop 0\n" * 4097,
    "lines.dag": lambda: DAG + "\n" * 4000000,
    "operands.dag": lambda: DAG + "v_add_f32 " + "v0, " * 1024 + "v0",
    "opcodes.dag": lambda: DAG + "".join(f"op{i}\n" for i in range(4097)),
    "registers.dag": lambda: DAG + "".join(f"%r{i}:v64 = op\n" for i in range(16385)),
    "repeats.s": lambda: ".rept 1001\n.rept 1000\n.endr\n.endr",
    "groups.pipeline": lambda: "((mfma, ds)*256)*129",
    "nesting.pipeline": lambda: "(" * 33 + "mfma" + ")" * 33,
    "labels.pipeline": lambda: ", ".join(f"l{i}: mfma" for i in range(257)),
}
print(INPUTS[sys.argv[1]]())

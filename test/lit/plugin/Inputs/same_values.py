"""usage: same_values.py STOCK.mir OURS.mir

Runs two register-allocated forms of one kernel symbolically, along one path through its blocks,
and fails unless they store the same values at the same addresses between the same barriers.
"""

import re
import sys
from collections import Counter

MOVES = re.compile(r"COPY|V_MOV_B32_e32|AV_MOV_B32_IMM|V_ACCVGPR_")
FLAGS = re.compile(r"\b(renamable|killed|dead|undef|early-clobber|internal) |\(tied-def \d+\)")
STEPS = 40


def cells(operand):
    name = re.sub(r"\$vcc$", "$vcc_lo_vcc_hi", operand.split()[-1]).replace("vcc_", "sgprvcc")
    return name[1:].split("_") if re.match(r"\$[vas]gpr", name) else [name]


def parse(line):
    line = re.sub(r"undef \$\w+(?!.* = )", "undefined", line.replace("$sgpr_null,", "0,"))
    code, _, memory = FLAGS.sub("", line).partition(" :: ")
    results, _, rest = code.rpartition(" = ")
    found = re.search(r"\b([A-Z]\w+) ?(.*)", rest)
    operands = [x for x in found[2].split(", ") if x and not re.match("debug-|mmra", x)]
    written = [x for x in operands if re.match(r"implicit-def \$(?![vas]gpr)|def ", x)]
    read = [x for x in operands if not re.match(r"implicit-def|def |implicit \$[vas]gpr", x)]
    opcode = found[1].replace("_vgprcd", "").replace("_agpr", "_gfx9")
    if opcode == "INLINEASM":  # its constraints name register classes
        read = [x for x in read if "/*" not in x]
    return opcode, [x for x in results.split(", ") if x] + written, read, memory


def cells_read(opcode, read):
    """A packed f32 operation reads only the halves that the modifier before each source selects."""
    for index, operand in enumerate(read):
        both = cells(operand)
        if re.match(r"V_PK_\w+_[FB]32", opcode) and len(both) == 2:
            both = [both[bool(int(read[index - 1]) & select)] for select in (4, 8)]
        yield from both


def blocks(path):
    body = open(path).read().split("\nbody:")[1].split("\n...")[0]
    for text in re.split(r"\n  bb\.", body)[1:]:
        lines = [line.strip() for line in text.splitlines()[1:] if line.strip()]
        successors = re.findall(r"%bb\.(\d+)", "".join(x for x in lines if x.startswith("succ")))
        code = [parse(x) for x in lines if not re.match("successors|liveins|SCHED_|IGLP_", x)]
        yield re.match(r"\d+", text)[0], (code, successors)


def run(path):
    graph, state, effects, visits, barriers = dict(blocks(path)), {}, Counter(), Counter(), 0
    block = "0"
    for _ in range(STEPS):
        code, successors = graph[block]
        for opcode, written, read, memory in code:
            sources = [state.get(cell, cell) for cell in cells_read(opcode, read)]
            targets = [cell for operand in written for cell in cells(operand)]
            if opcode.endswith("_SAVE"):
                state[read[1]] = sources[: len(cells(read[0]))]
            elif opcode.endswith("_RESTORE"):
                state.update(zip(targets, state[read[0]]))
            elif MOVES.match(opcode):
                state.update(zip(targets, sources))
            elif opcode != "KILL":
                barriers += opcode.startswith("S_BARRIER") or "s_barrier" in "".join(read)
                when = barriers if memory and "invariant" not in memory else 0
                value = hash((opcode, when, *sources))
                state.update((cell, hash((value, i))) for i, cell in enumerate(targets))
                if opcode.startswith("V_MAD_U64"):  # the addend's high half may be undefined
                    state[targets[0]] = hash((opcode, *sources[:3]))
                effects[opcode, value] += "store" in memory
        visits[block] += 1
        # Starting again at the top reaches the paths that the first run missed.
        block = min(successors, key=lambda b: visits[b]) if successors else "0"
        state = state if successors else {}
    return +effects


stock, ours = run(sys.argv[1]), run(sys.argv[2])
differing = Counter(opcode for opcode, _ in (stock - ours) + (ours - stock))
sys.exit(f"stores differ: {dict(differing)}" if differing else not stock)

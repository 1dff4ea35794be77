#!/usr/bin/env python3
"""Breaks the executed code of kernels in seeded ways, and expects `iglp run --against` to notice.

Mutants are chosen from the text alone, so a few change nothing. Those are listed to be read.
"""

import argparse
import collections
import json
import random
import re
import sys
import tempfile
from pathlib import Path

from harm import run
from mutants import change_operand, straight_runs, swap_dependent, weaken_wait


def change_scalar(code):
    for index, text in code:
        if re.match("v_|s_(add|sub|mul|lsh|ash|and_b32|or_b32|xor_b32|mov_b32)", text):
            for found in re.finditer(r"(?<=, s)\d+\b|(?<=, )\d+\b(?!\.)", text):
                yield {index: f"{text[:found.start()]}{int(found[0]) ^ 4}{text[found.end():]}"}


def drop_barrier(code):
    for at, (index, text) in enumerate(code):
        if text == "s_barrier":
            yield {index: ""}
        elif text.startswith("s_barrier_signal"):
            waits = [other for other, line in code[at:] if line.startswith("s_barrier_wait")]
            yield {other: "" for other in [index, *waits[:1]]}


KINDS = {"operand changed": [change_operand, change_scalar], "wait weakened": [weaken_wait],
         "pair swapped": [swap_dependent], "barrier dropped": [drop_barrier]}


def executed_code(iglp, path, lines):
    kernels = json.loads(run([iglp, "run", path, "--format=json"], None).stdout)["functions"]
    unreached = {line - 1 for kernel in kernels for block in kernel["never_ran"]
                 for line in range(block["location"]["line"], block["last_line"] + 1)}
    # What comes above this is the stand-in for the preloading of arguments.
    start = next((i for i, line in enumerate(lines[:40]) if re.match(r"\s*\.p2align\s+8", line)
                  and "s_branch" in lines[i - 1]), 0)
    return [[(index, text) for index, text in code if index > start and index not in unreached]
            for code in straight_runs(lines)]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="assembly from llc or Triton")
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--count", type=int, default=40, help="mutants, shared among the kinds")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    texts = {path: path.read_text().splitlines() for path in options.files}
    pools = collections.defaultdict(list)
    for path, lines in texts.items():
        for code in executed_code(options.iglp, path, lines):
            for kind, makers in KINDS.items():
                pools[kind] += [(path, edit) for make in makers for edit in make(code)]

    rng, total = random.Random(options.seed), collections.Counter()
    with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
        # A kind with too few mutants leaves its share to the others.
        for done, kind in enumerate(sorted(KINDS, key=lambda kind: len(pools[kind]))):
            share, statuses = (options.count - total.total()) // (len(KINDS) - done), []
            rng.shuffle(pools[kind])
            while pools[kind] and len(statuses) < share:
                path, edit = pools[kind].pop()
                lines = (edit.get(index, line) for index, line in enumerate(texts[path]))
                Path(file.name).write_text("\n".join(lines))
                result = run([options.iglp, "run", file.name, "--against", path], None, (0, 1, 2))
                if result.returncode == 0:
                    print(f"missed: {path}", {i + 1: text for i, text in edit.items()}, flush=True)
                if result.returncode != 2:  # which is for one that does not assemble
                    statuses.append(result.returncode)
            total.update(statuses)
            print(f"{kind}: caught {sum(statuses)} of {len(statuses)}", flush=True)
    print(f"{total.total()} mutants, {total[0]} missed")
    return bool(total[0])


if __name__ == "__main__":
    sys.exit(main())

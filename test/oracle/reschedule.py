#!/usr/bin/env python3
"""Reschedules seeded random code, and fails if the result has lost anything.

llc's code is judged by iglp's checkers. Code with an author's waits and nops is judged by those
and by guarantees.py. The pipelines ask for orders that no one would want, so that many hazards
and waits are new. Last, the rewrites are edited at random, and `check --against` must object to
each in which guarantees.py finds a loss.
"""

import argparse
import collections
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import guarantees
from hazard_forms import TARGETS
from hazards import compile_stages, function

REQUESTS = [
    ["--strategy", "auto"],
    ["--pipeline", "mfma*8, valu*8, ds*8, vmem*8, salu*8"],
    ["--pipeline", "salu*8, vmem*8, ds*8, valu*8, mfma*8"],
]


def rewrites(options, old, tally):
    """Yields the new text under each request."""
    new = old.with_suffix(".new.s")
    for request in REQUESTS:
        result = subprocess.run([options.iglp, "schedule", old, *request, "-o", new],
                                capture_output=True, text=True)
        tally["regions rewritten"] += result.stdout.count("with its new waits")
        # Where a fault is left, mending one may uncover the next, and the checker then refuses.
        refused = set(re.findall(r"(\w+) keeps its text, since", result.stderr))
        faulty = set(re.findall(r"(\w+) lacks a wait or a nop outside", result.stderr))
        if result.returncode or refused - faulty:
            tally["failures"] += 1
            print(old.name, *request)
            print(*(line for line in result.stderr.splitlines() if "or a nop" not in line),
                  sep="\n")
        if not result.returncode:
            yield new.read_text()


def try_compiled(options, folder, tally):
    for target, (_, matrix_forms, other_forms) in TARGETS.items():
        rng = random.Random(f"{options.seed} {target}")
        # An instruction that is not modelled, or a nop that no rule needs, would pin them all.
        forms = [form for form in other_forms if not re.search("MOVREL|_NOP", form)]
        drawn = [function(rng, f"f{i}", matrix_forms, forms, longest=24)[0]
                 for i in range(options.count)]
        *_, (old, _) = compile_stages(target, options.llc, drawn, folder)
        list(rewrites(options, old, tally))


def mutated(rng, lines):
    """With a wait or a nop dropped or weakened, or with one line moved a little."""
    lines = list(lines)
    pacers = [i for i, line in enumerate(lines) if line.startswith(("s_wait", "s_nop"))]
    at = rng.choice(pacers) if pacers and rng.random() < 0.7 else rng.randrange(len(lines))
    line, way = lines.pop(at), rng.randrange(3) if at in pacers else 0
    if way == 0:
        lines.insert(max(at + rng.choice([-3, -2, -1, 1, 2, 3]), 0), line)
    elif way == 1:
        lines.insert(at, re.sub(r"(?<=mcnt\()0|(?<=cnt 0x)0$|(?<=cnt )0$|(?<=s_nop )11", "1", line))
    return lines


def try_mutants(options, rng, old, drawn, bodies, tally):
    mutants = [mutated(rng, body) for body in bodies]
    new = old.with_suffix(".mutant.s")
    new.write_text(file_text(drawn, mutants))
    result = subprocess.run([options.iglp, "check", new, "--against", old, "--format", "json"],
                            capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stderr
    for each, lines, checked in zip(drawn, mutants, json.loads(result.stdout)["functions"]):
        losses = each.losses(lines)
        tally["wrong mutants"] += bool(losses)
        if losses and all(found["kind"] != "difference" for found in checked["findings"]):
            tally["failures"] += 1
            print(f"{new.name} {checked['name']} passes, but lost {losses[0]}")


def file_text(drawn, bodies):
    return (f'.amdgcn_target "amdgcn-amd-amdhsa--{drawn[0].target}"\n'
            + "".join(each.text(f"f{i}", bodies[i]) for i, each in enumerate(drawn)))


def try_written(options, folder, tally):
    for target, is_callee in itertools.product(guarantees.TARGETS, (False, True)):
        rng = random.Random(f"{options.seed} {target} {is_callee}")
        drawn = [guarantees.Function(rng, target, is_callee) for _ in range(options.count)]
        old = folder / f"{target}-{'callees' if is_callee else 'kernels'}.s"
        old.write_text(file_text(drawn, [each.lines for each in drawn]))
        for text in rewrites(options, old, tally):
            bodies = [[line.strip() for line in part.splitlines()[2:-1]]
                      for part in text.split(".type")[1:]]
            try_mutants(options, rng, old, drawn, bodies, tally)
            for i, (each, body) in enumerate(zip(drawn, bodies, strict=True)):
                for loss in each.losses(body):
                    tally["failures"] += 1
                    print(f"{old.name} f{i} lost {loss}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--count", type=int, default=20, help="functions in each file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, attempt in ("llc's code", try_compiled), ("an author's code", try_written):
            tally = collections.Counter({"regions rewritten": 0, "failures": 0})
            attempt(options, Path(folder), tally)
            print(f"{name}:", ", ".join(f"{count} {what}" for what, count in tally.items()))
            failed |= tally["failures"] > 0 or not tally["regions rewritten"]
    return failed


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Breaks a compiler's assembly in seeded ways, and expects `iglp check --against` to notice.

Each mutant is chosen from the text alone, by a rule under which it is surely wrong. For a dropped
nop the rule is that LLVM put it there.

With --scheduled, the mutants are of what `iglp schedule` makes of each file, in the lines that it
has changed. Some of those are harmless, so one that is proved equivalent must only store the same.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

REGISTER = re.compile(r"\b([vas])(?:(\d+)\b|\[(\d+):(\d+)\])")
HAS_RESULT = re.compile(r"v_(?!cmp|nop)|ds_(read|load)|(buffer|global)_load(?!.*lds)"
                        r"|s_(add|lshl|mul|and|load)")
LDS_ACCESS = re.compile(r"ds_(read|load|write|store)")
COUNTED = {"lgkmcnt": r"ds_|s_load", "vmcnt": r"(buffer|global|scratch)_load",
           "dscnt": r"ds_", "loadcnt": r"(buffer|global|scratch)_load"}
WAIT = re.compile(r"(lgkmcnt|vmcnt|dscnt|loadcnt)(?:\(| 0x)([0-9a-f]+)")


def registers(text):
    return {(bank, number) for bank, only, low, high in REGISTER.findall(text)
            for number in range(int(only or low), int(only or high) + 1)}


def results(text):
    return registers(text.split(",")[0]) if HAS_RESULT.match(text) else set()


def sources(text):
    return registers(text.split(",", 1)[-1] if HAS_RESULT.match(text) else text)


def straight_runs(lines):
    """Lists of (line index, instruction), each without a label or a branch."""
    runs = [[]]
    for index, line in enumerate(lines):
        text = line.split(";")[0].strip()
        if re.match(r"\S+:$|s_c?branch|s_endpgm", text):
            runs.append([])
        elif re.match(r"(v|s|ds|buffer|global|scratch)_", text):
            runs[-1].append((index, text))
    return runs


# Each of these yields mutants of one run, as maps from line indices to their new text.


def swap_dependent(run):
    for at, (index, text) in enumerate(run):
        for other, reader in run[at + 1:at + 9]:
            if reader != text and results(text) & sources(reader):
                yield {index: reader, other: text}


def weaken_wait(run):
    """A wait that is just enough for the next instruction's operand, or for a barrier."""
    for at, (index, text) in enumerate(run[:-1]):
        for found in WAIT.finditer(text if "loadcnt_dscnt" not in text else ""):
            counter, base = found[1], 16 if "0x" in text else 10
            count, following = int(found[2], base), run[at + 1][1]
            issued = [k for k in range(at) if re.match(COUNTED[counter], run[k][1])]
            if count >= min(len(issued), 14):
                continue
            awaited, between = run[issued[-1 - count]][1], run[issued[-1 - count] + 1:at]
            if any(counter in line or results(line) & results(awaited) for _, line in between):
                continue
            if results(awaited) & sources(following) or (
                    following.startswith("s_barrier") and re.match("ds_(write|store)", awaited)):
                weaker = format(count + 1, "x" if base == 16 else "d")
                yield {index: text[:found.start(2)] + weaker + text[found.end(2):]}


def drop_nop(run):
    for index, text in run:
        if text.startswith("s_nop"):
            yield {index: ""}


def cross_barrier(run):
    for at, (index, text) in enumerate(run):
        if text.startswith(("s_barrier_wait", "s_barrier_signal")) or text == "s_barrier":
            for other, access in run[max(at - 24, 0):at + 24]:
                if LDS_ACCESS.match(access):
                    pair = (text, access) if other < index else (access, text)
                    yield {other: "", index: "\n".join(pair)}


def change_operand(run):
    for index, text in run:
        if text.startswith("v_dual"):  # its halves must keep to different banks
            continue
        for found in re.finditer(r"(?<=\bv)\d+\b|(?<=offset:)\d+", text):
            changed = str(int(found[0]) ^ 4)
            yield {index: text[:found.start()] + changed + text[found.end():]}


KINDS = [swap_dependent, weaken_wait, drop_nop, cross_barrier, change_operand]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="assembly from llc or Triton")
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--count", type=int, default=50, help="mutants, shared among the kinds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scheduled", action="store_true", help="break auto's result instead")
    arguments = parser.parse_args()

    def check(changed, original, command="check"):
        words = [arguments.iglp, command, changed, "--against", original]
        return subprocess.run(words, stdout=subprocess.DEVNULL).returncode

    texts, pools = {}, collections.defaultdict(list)
    for path in arguments.files:
        with tempfile.NamedTemporaryFile(suffix=".s") as file:
            source = Path(file.name) if arguments.scheduled else path
            if arguments.scheduled:
                subprocess.run([arguments.iglp, "schedule", path, "--strategy=auto", "-o", source],
                               stdout=subprocess.DEVNULL, check=True)
            if check(source, path) != 0:
                sys.exit(f"{path} fails with no mutation")
            texts[path] = source.read_text().splitlines()
        old = {tuple(text for _, text in run)
               for run in straight_runs(path.read_text().splitlines()) if arguments.scheduled}
        for run in straight_runs(texts[path]):
            for kind in KINDS if tuple(text for _, text in run) not in old else []:
                pools[kind] += [(path, edit) for edit in kind(run)]

    generator, left, missed = random.Random(arguments.seed), arguments.count, 0
    with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
        # A kind with too few mutants leaves its share to the others.
        for done, kind in enumerate(sorted(KINDS, key=lambda kind: len(pools[kind]))):
            share = min(len(pools[kind]), left // (len(KINDS) - done))
            left -= share
            caught = harmless = 0
            for path, edit in generator.sample(pools[kind], share):
                lines = (edit.get(index, line) for index, line in enumerate(texts[path]))
                Path(file.name).write_text("\n".join(lines))
                status = check(file.name, path)
                if status == 1:
                    caught += 1
                elif status == 0 and arguments.scheduled and check(file.name, path, "run") == 0:
                    harmless += 1
                else:
                    print(f"missed: {path}", {index + 1: text for index, text in edit.items()})
            missed += share - caught - harmless
            print(f"{kind.__name__}: caught {caught} of {share}",
                  *[f"({harmless} harmless)"] * bool(harmless))
    print(f"{arguments.count - left} mutants, {missed} missed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

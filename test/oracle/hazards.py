#!/usr/bin/env python3
"""Compares `iglp check` with llc's own passes, on seeded sequences of instructions.

Each sequence is a MIR function. llc adds its waits, and then its nops. What `iglp check` finds
lacking before each step should be what that step adds, and the final code must have no error.

Where iglp asks for more, a rule that llc lacks must explain it. Where it asks for less, nothing is
taken on trust: its cures go into the sequence, and llc must then find nothing lacking on any path.
"""

import argparse
import collections
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from hazard_forms import TARGETS

FILES = {"v": "vgpr", "a": "agpr", "s": "sgpr"}
PADDING = re.compile(r"s_nop|v_nop|s_wait|s_sendmsg |s_setreg_imm|v_mov_b32_e32")
DEPENDENCY_FIELDS = {"va_vdst": 0xF000, "va_sdst": 0xE00, "va_vcc": 2, "sa_sdst": 1,
                     "vm_vsrc": 0x1C}
MASK_FIELDS = {"va_sdst", "va_vcc", "sa_sdst"}
IN_FLIGHT_FIELDS = {"va_vdst", "vm_vsrc", "xcnt"}
# The rules that come from other sources than LLVM 22.
BEYOND_LLC = {"X11", "X12", "S6", "S7", "G5", "G26", "W12", "C8"}
MIR_PADDING = re.compile(r"\b(S_NOP|V_NOP|S_WAIT|S_SENDMSG |S_SETREG_IMM|V_MOV_B32_e32)")
EXPERT = "S_SETREG_IMM32_B32 2, 2074, implicit-def $mode, implicit $mode"
# Stands in for buffer_wbl2, which counts on vmcnt although llc does not know it.
COUNTED_STORE = "GLOBAL_STORE_DWORD $vgpr100_vgpr101, $vgpr102, 0, 0, implicit $exec"
PASSES = {"wait": "si-insert-waitcnts", "hazard": "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards"}
CODE = re.compile(r"^(?:\t\.amdgcn_target|\t\.type\tf\d+,|\t[a-z]+_|f\d+:|\.LBB).*\n", re.M)
MATRIX = re.compile("mfma|wmma", re.I)
UNEXPLAINED = "UNEXPLAINED"
WAVE64 = ".if 0\n.amdhsa_wavefront_size32 0\n.endif\n"


class Sequence:
    """Draws registers so that they often meet those of earlier instructions."""

    def __init__(self, rng):
        self.rng = rng
        self.used = collections.defaultdict(list)

    def register(self, file, count):
        rng = self.rng
        first = rng.randrange(12 if file == "s" else 48)
        if self.used[file] and rng.random() < 0.45:
            start, width = rng.choice(self.used[file][-6:])
            first = start + (rng.randrange(width) if rng.random() < 0.4 else 0)
        first -= first % min(count, 4 if file == "s" else 2)
        return file, first, count

    def instruction(self, form):
        drawn = []

        def fill(match):
            text = match[1]
            if "|" in text:
                return self.rng.choice(text.split("|"))
            if text in ("c", "d"):
                file, first, count = result = drawn[0]
                other = self.register(file, count)
                # The assembler refuses a wide C that overlaps D in part.
                apart = count <= 4 or abs(other[1] - first) >= count
                drawn.append(other if text == "c" and apart and self.rng.random() < 0.7 else result)
            else:
                drawn.append(self.register(text[0], int(text[1:])))
            file, first, count = drawn[-1]
            return "$" + "_".join(f"{FILES[file]}{first + i}" for i in range(count))

        line = re.sub(r"<([^>]+)>", fill, form)
        for file, first, count in reversed(drawn):
            self.used[file].append((first, count))
        return line


def as_mir(name, lines):
    body = "".join(f"  {line}\n" for line in ["bb.0:", *lines])
    return f"---\nname: {name}\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n{body}...\n"


def function(rng, name, matrix_forms, other_forms, longest=8):
    """Returns the MIR, and the lines of its body."""
    sequence = Sequence(rng)
    share = rng.choice([0, 0.3, 0.6])
    forms = rng.sample(other_forms, rng.choice([3, 6, len(other_forms)]))
    lines = [sequence.instruction(rng.choice(matrix_forms if rng.random() < share else forms))
             for _ in range(rng.randint(2, longest))]
    # Where paths join, llc takes its figure from the last matrix instruction that it looked at.
    branches = sum(bool(MATRIX.search(line)) for line in lines) <= 1
    shape = rng.choice(["line"] * 3 + ["skip", "loop"] * branches)
    start, end = sorted(rng.sample(range(len(lines) + 1), 2))
    branch = "S_CBRANCH_SCC1 %bb.{}, implicit $scc"
    if shape == "skip":
        lines[start:end] = [branch.format(2), "bb.1:", *lines[start:end], "bb.2:"]
    elif shape == "loop":
        lines[start:end] = ["bb.1:", *lines[start:end], branch.format(1), "bb.2:"]
    lines.append("S_ENDPGM 0")
    return as_mir(name, lines), lines


def add_wait(needs, counter, count):
    needs[counter] = min(count, needs.get(counter, count))


def add_padding(needs, statement):
    """Adds what a wait or a nop supplies."""
    mnemonic, _, operand = statement.partition(" ")
    if mnemonic == "s_nop":
        needs["nop"] = needs.get("nop", 0) + int(operand, 0) + 1
    elif mnemonic.startswith("v_"):
        needs["v_nop"] = needs.get("v_nop", 0) + 1
    elif mnemonic in ("s_wait_alu", "s_waitcnt_depctr"):
        for field, bits in DEPENDENCY_FIELDS.items():
            named = re.search(rf"{field}\((\d+)\)", operand)
            if named or (operand[0] == "0" and not int(operand, 0) & bits):
                add_wait(needs, field, int(named[1]) if named else 0)
    elif mnemonic == "s_waitcnt":
        for counter, count in re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", operand):
            add_wait(needs, counter, int(count))
    elif mnemonic in ("s_wait_loadcnt_dscnt", "s_wait_storecnt_dscnt"):
        add_wait(needs, mnemonic[7:-6], int(operand, 0) >> 8)
        add_wait(needs, "dscnt", int(operand, 0) & 255)
    elif re.fullmatch(r"s_wait_(load|store|ds|km|x)cnt", mnemonic):
        add_wait(needs, mnemonic[7:], int(operand, 0))


def read_functions(text):
    """For each function, its working instructions as (line, text, the padding in front)."""
    functions, needs = {}, {}
    for number, line in enumerate(text.splitlines(), 1):
        statement = " ".join(line.partition(";")[0].split())
        if re.fullmatch(r"f\d+:", statement):
            body = functions[statement[:-1]] = []
        elif PADDING.match(statement):
            add_padding(needs, statement)
        elif re.match(r"[a-z]+_", statement):
            body.append((number, statement, needs))
            needs = {}
    return functions


def check(iglp, path, kind=None):
    """By line: what the findings of that kind ask for, and their rules; the lines that warn."""
    result = subprocess.run([iglp, "check", "--format=json", path], stdout=subprocess.PIPE)
    assert result.returncode in (0, 1), path
    asked, rules = collections.defaultdict(dict), collections.defaultdict(set)
    warned = set()
    for checked in json.loads(result.stdout)["functions"]:
        for finding in checked["findings"]:
            rule = finding.get("rule")
            # llc cures these three along with its waits.
            own = "wait" if rule in ("R5", "R6", "R8") else finding["kind"]
            if rule in (None, "C7", "E1") or kind not in (None, own):
                continue
            line = finding["instruction"]["location"]["line"]
            rules[line].add(rule)
            statements = re.findall(r"'([^']+)'", finding["mend"]) or ["v_mov_b32"]
            times = re.search(r"(\d+) times", finding["mend"])
            needs = {}
            for statement in statements * (int(times[1]) if times else 1):
                add_padding(needs, statement)
            # A warning follows the error whose padding it includes.
            asked[line] |= {key: needs[key] for key in beyond(needs, asked[line])}
            # Between two LDS accesses, an error on one path may cover a warning on another.
            pair = (finding[side]["text"] for side in ("producer", "instruction"))
            if finding["severity"] == "warning" or all(text.startswith("ds_") for text in pair):
                warned.add(line)
    return asked, rules, warned


def beyond(more, less):
    """What the padding `more` supplies, and `less` does not."""
    fillers = {key: more[key] - less.get(key, 0) for key in more.keys() & {"nop", "v_nop"}}
    waits = {key: count for key, count in more.items()
             if key not in fillers and count < less.get(key, 99)}
    return waits | {key: count for key, count in fillers.items() if count > 0}


def without(needs, keys):
    return {key: value for key, value in needs.items() if key not in keys}


def registers(operands, files="va"):
    ranges = re.findall(rf"\b([{files}])\[?(\d+):?(\d*)", operands)
    return {(file, number) for file, first, last in ranges
            for number in range(int(first), int(last or first) + 1)}


def why_stricter(target, body, line, rules):
    """Which of the differences in docs/hazards.md makes iglp ask for more at a line, or None."""
    if rules and rules <= BEYOND_LLC:
        return "a rule that llc lacks"
    text = next(text for number, text, _ in body if number == line)
    # Some rules guard a matrix instruction's sources as the others do its result.
    sources = target.startswith("gfx1") or rules & {"X9", "X10", "S5"}
    guarded = [registers(earlier if sources else earlier.split(",")[0])
               for number, earlier, _ in body if number < line and MATRIX.search(earlier)]
    matrix_rules = any(rule[0] in "XSDAW" for rule in rules)
    if matrix_rules and sum(bool(cells & registers(text)) for cells in guarded) > 1:
        return "every matrix instruction in flight counts"
    if target == "gfx950" and rules & {"X5", "X6", "X7", "X8"} and any(
            re.match(r"v_mfma_f32_32x32x(4_2b|64)", earlier) for _, earlier, _ in body):
        return "llc looks back 19 wait states, and gfx950 needs 20"
    if rules == {"C5"} and any(earlier.startswith("s_sendmsg") for _, earlier, _ in body):
        return "llc takes messages to return in order"
    if rules == {"R6"} and any(pad.keys() & {"loadcnt", "dscnt"} for _, _, pad in body):
        return "llc takes a wait on one memory counter for a wait on all sources"
    return None


def counter_of(text):
    """The gfx12 counter on which an access completes, or None."""
    for pattern, counter in ("s_load", "kmcnt"), ("ds_", "dscnt"), (r"\w+_load", "loadcnt"), (
            r"\w+_store", "storecnt"):
        if re.match(pattern, text):
            return counter
    return None


def sources_are_free(body, line, field):
    """Whether a wait has shown complete each earlier access whose sources a line may overwrite.

    llc forgets that, and waits on `field`, vm_vsrc or xcnt, for them to be read.
    """
    body = [entry for entry in body if entry[0] <= line]
    mnemonic, _, operands = body[-1][1].partition(" ")
    written = registers(operands.split(",")[0], "vs")
    writes_exec = "cmpx" in mnemonic or operands.startswith("exec")
    for i, (_, text, _) in enumerate(body[:-1]):
        counter = counter_of(text)
        sources = registers(text if "store" in text else text.partition(",")[2], "vs")
        if not counter or not (written & sources or writes_exec):
            continue
        if counter == ("dscnt" if field == "xcnt" else "kmcnt"):
            continue
        later, free, load_follows = 0, False, False
        for _, between, padding in body[i + 1:]:
            free |= padding.get(counter, 99) <= later or padding.get(field) == 0
            later += counter != "kmcnt" and (counter_of(between) == counter or
                                             ("global_inv" in between and counter == "loadcnt"))
            # Vector accesses are translated in order, so a later one that is complete shows it too.
            free |= field == "xcnt" and load_follows and padding.get("loadcnt") == 0
            load_follows |= counter == "storecnt" and counter_of(between) == "loadcnt"
            # A scalar and a vector access never have their addresses translated together.
            free |= field == "xcnt" and {counter, counter_of(between)} in (
                {"kmcnt", "loadcnt"}, {"kmcnt", "storecnt"})
        if not free:
            return False
    return True


class Stage:
    """Functions as MIR, and as the assembly that llc prints for them."""

    def __init__(self, target, llc, path, functions, passes=None):
        command = [llc, "-mtriple=amdgcn-amd-amdhsa", *TARGETS[target][0], "-x=mir", "-o", "-"]
        mir = "".join(f"  define amdgpu_kernel void @f{i}() {{ ret void }}\n"
                      for i in range(len(functions)))
        mir = f"--- |\n{mir}...\n" + "".join(functions)
        if passes:
            mir = subprocess.check_output([*command, f"-run-pass={passes}"], input=mir, text=True)
            mir = mir.replace("$vcc_lo", "$vcc")  # llc cannot read what it prints for wave32
        self.bodies = [[line.strip() for line in body.splitlines()[1:]
                        if line.strip() and "successors:" not in line]
                       for body in re.findall(r"^body: +\|\n(.*?)^\.\.\.", mir, re.M | re.S)]
        text = subprocess.check_output([*command, "-start-after=branch-relaxation"], input=mir,
                                       text=True)
        # MIR gives a kernel no valid descriptor, so only the code is kept.
        self.text = "".join(CODE.findall(text)) + WAVE64 * ("wave64" in target)
        self.functions = list(read_functions(self.text).values())
        self.path = path
        path.write_text(self.text)


def numbered(bodies):
    return [as_mir(f"f{i}", lines) for i, lines in enumerate(bodies)]


def compile_stages(target, llc, functions, folder):
    """The path and the stage of the code as drawn, with llc's waits, and with its nops too."""
    for number, passes in enumerate([None, *PASSES.values()]):
        stage = Stage(target, llc, folder / f"{target}.{number}.s", functions, passes)
        functions = numbered(stage.bodies)
        yield stage.path, stage


def spell(target, needs):
    """Padding as MIR."""
    needs = dict(needs)
    lines = ["S_NOP 0"] * needs.pop("nop", 0)
    lines += ["$vgpr99 = V_MOV_B32_e32 0, implicit $exec"] * needs.pop("v_nop", 0)
    fields = sum(bits for field, bits in DEPENDENCY_FIELDS.items() if needs.pop(field, 1) == 0)
    lines += [f"S_WAITCNT_DEPCTR {0xFF9F & ~fields}"] * bool(fields)
    if target.startswith("gfx12"):
        return lines + [f"S_WAIT_{name.upper()} {count}" for name, count in needs.items()]
    loads, lds = needs.get("vmcnt", 63), needs.get("lgkmcnt", 63)
    bits = loads << 10 | lds << 4 | 7
    if target.startswith("gfx9"):
        bits = loads >> 4 << 14 | (lds & 15) << 8 | 0x70 | loads & 15
    return lines + [f"S_WAITCNT {bits}"] * bool(needs)


def paths(target, lines, cures):
    """The body with `cures` in front of its working instructions, as straight lines of code."""
    blocks, cures = [[]], iter(cures)
    for line in lines:
        if line.startswith("bb."):
            blocks.append([])
            continue
        if not MIR_PADDING.search(line):
            blocks[-1] += spell(target, next(cures))
        blocks[-1].append("S_NOP 0" if line.startswith("S_CBRANCH") else line)
    trips = (1, 3) if any(line.startswith("S_CBRANCH_SCC1 %bb.1") for line in lines) else (0, 1)
    whole = blocks if len(blocks) == 1 else [blocks[0] + blocks[1] * n + blocks[2] for n in trips]
    if target != "gfx908":
        return whole
    # There llc gives an accumulator move the figure of the longest MFMA nearby, related or not. So
    # it sees the moves with one MFMA at a time, and the MFMAs with no move.
    parts = [["S_NOP 0" if "ACCVGPR" in line else line for line in path] for path in whole]
    for path in whole:
        for kept in [i for i, line in enumerate(path) if "MFMA" in line] or [None]:
            parts.append(["S_NOP 0" if "MFMA" in line and i != kept else line
                          for i, line in enumerate(path)])
    return parts


def show(title, body, line):
    print(title)
    for number, text, padding in body:
        print("  *" if number == line else "   ", text, padding or "")


class Comparison:
    def __init__(self, target, options, folder, tally):
        self.target, self.options, self.folder, self.tally = target, options, folder, tally
        # For R2 llc waits right after the write, and iglp before the read: see probe_masks.
        self.probed = MASK_FIELDS if "wave64" in target else set()

    def stage(self, name, bodies, passes=None):
        path = self.folder / f"{name}.s"
        return Stage(self.target, self.options.llc, path, numbered(bodies), passes)

    def fail(self, what, body, line):
        self.tally[f"{what.partition(':')[0]}: {UNEXPLAINED}"] += 1
        show(f"{self.target} {what}", body, line)

    def differences(self, before, after, asked):
        """As (line, what iglp asks for, what llc adds)."""
        for (line, text, old), (_, _, new) in zip(before, after, strict=True):
            ours = without(asked.get(line, {}), self.probed)
            ours = without(ours, {key for key in ours.keys() - {"nop", "v_nop"}
                                  if old.get(key) == ours[key]})
            theirs = without(beyond(new, old), self.probed)
            if ours != theirs and text != "s_endpgm":
                yield line, ours, theirs

    def step(self, kind, passes, before, after):
        asked, rules, warned = check(self.options.iglp, before.path, kind)
        self.tally.update(f"rule {rule}" for found in rules.values() for rule in found)
        doubted = []
        for lines, old, new in zip(before.bodies, before.functions, after.functions, strict=True):
            cures = [asked.get(line, {}) for line, _, _ in old]
            if any(self.differences(old, new, asked)):
                self.tally[f"{kind}s: different"] += 1
                doubted += paths(self.target, lines, cures)
            else:
                self.tally[f"{kind}s: equal, and {'some' if any(cures) else 'none'} needed"] += 1
                continue
            # The first difference shifts the later ones. iglp cures R5, R6 and R8 by a wait for 0,
            # and goes on behind a warning as if it were not mended. There only llc's final code
            # tells whether it asks too much.
            if any(line in warned for line, _, _ in old):
                continue
            line, ours, theirs = next(self.differences(old, new, asked))
            judged_later = IN_FLIGHT_FIELDS | MASK_FIELDS if kind == "wait" else ()
            more = without(beyond(ours, theirs), judged_later)
            more = without(more, {"vmcnt", "storecnt"} if "C8" in rules[line] else ())
            if more and not why_stricter(self.target, old, line, rules[line]):
                self.fail(f"{kind}s: iglp {ours} {rules[line]}, llc {theirs}", old, line)
        if not doubted:
            return
        if kind == "wait":
            doubted = [[COUNTED_STORE if "BUFFER_WBL2" in line else line for line in path]
                       for path in doubted]
        cured, judged = self.stage("cured", doubted), self.stage("judged", doubted, passes)
        for old, new in zip(cured.functions, judged.functions, strict=True):
            for line, _, theirs in self.differences(old, new, {}):
                if not all(field in ("vm_vsrc", "xcnt") and sources_are_free(old, line, field)
                           for field in theirs):
                    self.fail(f"{kind}s that iglp lacks: llc {theirs}", old, line)
                    break

    def probe_masks(self, final):
        """Puts reads of every SGPR in place of llc's waits for R2. They must need those waits."""
        lines, expected = [], []
        for line in final.text.splitlines():
            needs = {}
            add_padding(needs, " ".join(line.split()) if "s_waitcnt_depctr" in line else "")
            if not needs.keys() & MASK_FIELDS:
                lines.append(line)
                continue
            readers = ["s_mov_b32 s60,"] * (len(expected) % 2) + ["v_not_b32 v99,"]
            sources = [f"s{n}" for n in range(12)] + ["vcc_lo", "vcc_hi"]
            start = len(lines) + 1
            lines += [f"{reader} {source}" for reader in readers for source in sources]
            expected.append((range(start, len(lines) + 1), needs.keys() & MASK_FIELDS))
        path = self.folder / "probe.s"
        path.write_text("\n".join(lines) + "\n")
        asked, *_ = check(self.options.iglp, path)
        for place, fields in expected:
            found = {key for line in place for key in asked[line]} & MASK_FIELDS
            self.tally[f"waits for R2: {'equal' if found == fields else UNEXPLAINED}"] += 1
            if found != fields:
                print(f"iglp {found}, llc {fields} after", *lines[:place[0] - 1][-8:], sep="\n")

    def run(self):
        rng = random.Random(f"{self.options.seed} {self.target}")
        mode = [EXPERT] * ("expert" in self.target)
        bodies = [mode + function(rng, "f", *TARGETS[self.target][1:])[1]
                  for _ in range(self.options.count // len(self.options.targets))]
        stages = [stage for _, stage in
                  compile_stages(self.target, self.options.llc, numbered(bodies), self.folder)]
        for (kind, passes), before, stage in zip(PASSES.items(), stages, stages[1:]):
            self.step(kind, passes, before, stage)
        left, rules, _ = check(self.options.iglp, stage.path)
        for body in stage.functions:
            for line in (line for line, _, _ in body if line in left):
                why = why_stricter(self.target, body, line, rules[line])
                if why:
                    self.tally[f"errors in llc's final code: {why}"] += 1
                else:
                    self.fail(f"errors in llc's final code: {left[line]} {rules[line]}", body, line)
        if self.probed:
            self.probe_masks(stage)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--count", type=int, default=900, help="sequences, over all the targets")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("targets", nargs="*", default=list(TARGETS))
    options = parser.parse_args()
    tally = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        for target in options.targets:
            Comparison(target, options, Path(folder), tally).run()
    print("rules met:", *sorted(key[5:] for key in tally if key.startswith("rule ")))
    for key, count in sorted(tally.items()):
        if not key.startswith("rule "):
            print(f"{count:7} {key}")
    return any(UNEXPLAINED in key for key in tally)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compiles random kernels with the plugin and with plain llc, and lists those that it harms.

A kernel is harmed if it no longer compiles, or has more scratch, fewer waves or more errors of
`iglp check`. Group barriers are orders that the plugin must follow, so under them scratch and waves
are listed but are no harm. Plain llc gets the kernel without group barriers and iglp_opt.
"""

import argparse
import collections
import json
import random
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from random_kernel import HINTS, Kernel

WAYS = ["auto", "small-gemm", "single-wave", "exp-interleave", "exp-simple", *HINTS]
HINT_CALL = re.compile(r".*call void @llvm\.amdgcn\.(iglp\.opt|sched\.group\.barrier)\(.*")
FALLBACK = "keeps LLVM's own code"
SECONDS = 300  # after which a command is taken to hang


class Failure(Exception):
    """A command did not do its work."""


class Code(NamedTuple):
    assembly: str
    fell_back: bool
    scratch: int
    waves: int
    errors: int


class Outcome(NamedTuple):
    tallies: list[str]
    message: str = ""


def run(command, text, statuses=(0,)):
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True,
                              errors="replace", timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} takes over {SECONDS} s") from None
    if done.returncode not in statuses:
        reason = re.search(r".*(error|ERROR|Bad machine code).*|$", done.stderr)[0]
        raise Failure(f"{command[0]} ends with status {done.returncode}: {reason}")
    return done


def make_ir(options, seed, hints, runnable=False):
    """The kernel as IR, and llc's options for it. Some get -g, and some may use AGPRs."""
    kernel, rng = Kernel(seed, hints, runnable), random.Random(seed)
    debug, agprs = rng.random() < 0.15, rng.random() < 0.3
    ir = run([options.clang, "-x", "hip", "--cuda-device-only", "-nogpulib", "-nogpuinc", "-S",
              "-emit-llvm", f"--offload-arch={kernel.cpu}", kernel.level, *["-g"] * debug,
              "-o", "-", "-"], kernel.source).stdout
    ir = ir.replace('"amdgpu-agpr-alloc"="0"', "") if agprs else ir
    return ir, ["-verify-machineinstrs", kernel.level, f"-mcpu={kernel.cpu}"]


def measure(options, compiled):
    """Not being able to judge is no verdict, so that ends the whole run."""
    # The last function is the one that calls the others. Only a kernel has an occupancy.
    _, kind, summary = re.split(r"; (Kernel|Function) info:", compiled.stdout)[-3:]
    scratch = int(re.search(r"; ScratchSize: (\d+)", summary)[1])
    waves = int(re.search(r"; Occupancy: (\d+)", summary)[1]) if kind == "Kernel" else 0
    report = run([options.iglp, "check", "-", "--format=json"], compiled.stdout, (0, 1)).stdout
    errors = sum(finding["severity"] == "error" for function in json.loads(report)["functions"]
                 for finding in function["findings"])
    return Code(compiled.stdout, FALLBACK in compiled.stderr, scratch, waves, errors)


def judge(plain, ours, way):
    costs = [f"scratch {plain.scratch} -> {ours.scratch}"] * (ours.scratch > plain.scratch)
    costs += [f"waves {plain.waves} -> {ours.waves}"] * (ours.waves < plain.waves)
    faults = [f"errors {plain.errors} -> {ours.errors}"] * (ours.errors > plain.errors)
    harmed = bool(faults or (costs and way != "groups"))
    tallies = ["harmed"] * harmed + ["fell back"] * ours.fell_back
    tallies += ["changed"] * (ours.assembly != plain.assembly)
    return Outcome(["compared", *tallies], ", ".join(costs + faults))


def keep(options, name, ir, command):
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{name}.ll").write_text(f"{ir}; {shlex.join(command)}\n")


def try_seed(options, seed):
    """An outcome for each way."""
    outcomes, inputs = [], {}
    for way in options.ways:
        # Hints bear on the optimiser too, so each kind has a baseline of its own.
        hints = way if way in HINTS else None
        if hints not in inputs:
            try:
                ir, flags = make_ir(options, seed, hints)
                plain = run([options.llc, *flags], HINT_CALL.sub("", ir))
            except Failure as failure:
                inputs[hints] = failure
            else:
                inputs[hints] = ir, flags, measure(options, plain)
        if isinstance(inputs[hints], Failure):
            outcomes.append(Outcome(["skipped"], f"skipped, as plain {inputs[hints]}"))
            continue
        ir, flags, plain = inputs[hints]
        command = [options.llc, *flags, "-load", options.plugin, "-pass-remarks-analysis=iglp"]
        command += [] if hints else [f"-iglp-strategy={way}"]
        try:
            compiled = run(command, ir)
        except Failure as failure:
            outcomes.append(Outcome(["compared", "harmed"], f"does not compile: {failure}"))
        else:
            outcomes.append(judge(plain, measure(options, compiled), way))
        if outcomes[-1].message:
            keep(options, f"{seed}-{way}", ir, command)
    return outcomes


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", nargs="+", type=seed_range, help="such as 7, or 1-2000")
    parser.add_argument("--way", dest="ways", action="append", choices=[*WAYS, "all"],
                        help="a strategy, or a kind of random hints; may be repeated (auto)")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="save the IR of each listed kernel, with its command as the last line")
    options = parser.parse_args()
    ways = options.ways or ["auto"]
    options.ways = [way for way in WAYS if way in ways or "all" in ways]
    options.seeds = [seed for seeds in options.seeds for seed in seeds]
    options.iglp = str(options.build / "bin/iglp")
    options.plugin = str(options.build.resolve() / "lib/iglp-plugin.so")
    return options


def main():
    options = parse_options()
    totals = {way: collections.Counter() for way in options.ways}
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda seed: try_seed(options, seed), options.seeds)
        for seed, outcomes in zip(options.seeds, results):
            for way, outcome in zip(options.ways, outcomes):
                totals[way].update(outcome.tallies)
                if outcome.message:
                    mark = "HARMED: " * ("harmed" in outcome.tallies)
                    print(f"seed {seed}, {way}: {mark}{outcome.message}", flush=True)
    for way, total in totals.items():
        share = total["fell back"] / max(total["compared"], 1)
        print(f"{way}: {total['harmed']} of {total['compared']} harmed, "
              f"{total['changed']} changed, {total['fell back']} fell back ({share:.1%}), "
              f"{total['skipped']} skipped")
    return any(total["harmed"] or not total["compared"] for total in totals.values())


if __name__ == "__main__":
    sys.exit(main())

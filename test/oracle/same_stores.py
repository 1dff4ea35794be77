#!/usr/bin/env python3
"""Expects kernels to store what plain llc's code does: under hints, under auto, and rescheduled.

A kernel is a file of IR whose name has its processor, or the seed of a random one. Where plain
llc's own code has a race or a late result, ours may have one too, but must still store the same.
"""

import argparse
import bisect
import collections
import functools
import json
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harm import HINT_CALL, Failure, make_ir, run, seed_range
from random_kernel import HINTS

WAYS = ["hints", "auto", "assembly"]


def read_kernel(options, kernel):
    """Its IR with hints, and llc's options."""
    if isinstance(kernel, int):
        return make_ir(options, kernel, HINTS[kernel % len(HINTS)], runnable=True)
    return kernel.read_text(), ["-O3", "-mcpu=" + re.search(r"gfx\w+", kernel.name)[0]]


def faults(options, *arguments):
    """What keeps the runs from being passes, by kernel and kind. A weak wait is of one kind."""
    report = run([options.iglp, "run", "--format=json", *arguments], None, (0, 1)).stdout
    return {(kernel["name"], finding["kind"].replace("late", "race")):
            f"{finding['kind']}: {finding['message']}"
            for kernel in json.loads(report)["functions"] for finding in kernel["findings"]
            if finding["severity"] == "error"}


def arguments_for_trips(options, plain):
    """For each number of trips that is asked for and can be had, the option that gives it."""
    def first_kernel(*arguments):
        report = run([options.iglp, "run", "--format=json", plain, *arguments], None, (0, 1)).stdout
        return max(json.loads(report)["functions"], key=lambda kernel: kernel["steps"])

    usual = first_kernel() if options.trips else {"arguments": []}
    for argument in usual["arguments"]:
        if argument["kind"] != "integer":
            continue

        def option(value):
            return f"--arg={argument['argument']}={value}"

        @functools.cache
        def trips(value):
            return first_kernel(option(value))["trips"] or 0

        if trips(0) < (usual["trips"] or 0):
            values = range(2 * int(argument["value"]))
            least = {wanted: bisect.bisect_left(values, wanted, key=trips)
                     for wanted in options.trips}
            return [option(value) for wanted, value in least.items() if trips(value) == wanted]
    return []


def compare_trips(options, ours, plain):
    outcomes = []
    for argument in arguments_for_trips(options, plain):
        own, found = (faults(options, code, "--against", plain, argument) for code in (plain, ours))
        outcomes += [("trips", ""),
                     *[("WRONG", f"{argument}: {found[key]}") for key in found if key not in own]]
    return outcomes


def build(options, way, ir, flags, plain, output):
    """Returns whether a loop was rotated, or its values renamed."""
    if way == "assembly":
        done = run([options.iglp, "schedule", plain, "--strategy=auto", "-o", output], None)
        if "the checker refused" in done.stderr:
            print(done.stderr, end="", flush=True)
        return bool(re.search(r"is\s+(rotated|renamed):", done.stdout))
    strategy = ["-iglp-strategy=auto"] * (way == "auto")
    done = run([options.llc, *flags, "-load", options.plugin, *strategy, "-o", output,
                "-pass-remarks-analysis=iglp"], ir)
    return " is rotated: " in done.stderr


def try_kernel(options, kernel):
    """Pairs of a tally and a message."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep / Path(str(kernel)).stem if options.keep else Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        plain = folder / "plain.s"
        try:
            ir, flags = read_kernel(options, kernel)
            run([options.llc, *flags, "-o", plain], HINT_CALL.sub("", ir))
        except Failure as failure:
            return [("skipped", f"plain {failure}")]
        own = faults(options, plain, "--against", plain, "--values-only")
        failed = [message for (_, kind), message in own.items() if kind != "race"]
        if len(failed) == plain.read_text().count(".end_amdhsa_kernel"):
            return [("skipped", f"plain code fails: {failed[0]}")]
        outcomes = [("compared", ""), *[("faulty", message) for message in own.values()][:1]]
        for way in options.ways or WAYS:
            ours = folder / f"{way}.s"
            is_rotated = build(options, way, ir, flags, plain, ours)
            if ours.read_text() == plain.read_text():
                continue
            outcomes.append((way, ""))
            found = faults(options, ours, "--against", plain)
            outcomes += [("WRONG", f"{way}: {found[key]}") for key in found if key not in own]
            if is_rotated:
                outcomes += [("rotated", ""), *compare_trips(options, ours, plain)]
        return outcomes


def kernels_of(text):
    return seed_range(text) if re.fullmatch(r"[\d-]+", text) else [Path(text)]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kernels", nargs="+", type=kernels_of, help="such as gemm-gfx942.ll, 1-20")
    parser.add_argument("--way", dest="ways", action="append", choices=WAYS)
    parser.add_argument("--trips", type=int, nargs="+", default=[],
                        help="also run each rotated loop for so many trips")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save each way's code")
    options = parser.parse_args()
    options.iglp = str(options.build / "bin/iglp")
    options.plugin = str(options.build.resolve() / "lib/iglp-plugin.so")
    kernels, total = [kernel for some in options.kernels for kernel in some], collections.Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for kernel, outcomes in zip(kernels, pool.map(lambda k: try_kernel(options, k), kernels)):
            for tally, message in outcomes:
                total[tally] += 1
                if message:
                    print(f"{kernel}: {tally}: {message}", flush=True)
    changed = ", ".join(f"{total[way]} by {way}" for way in options.ways or WAYS)
    print(f"{total['compared']} compared, {total['WRONG']} wrong, {total['skipped']} skipped, "
          f"{total['faulty']} with faults of their own; changed: {changed}; "
          f"{total['rotated']} rotated, with {total['trips']} runs of set trips")
    return bool(total["WRONG"] or not total["compared"])


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Reschedules llc's code for seeded random sequences, and lets the checkers judge the result.

The pipelines ask for orders that no one would want, so that many hazards and waits are new.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from hazard_forms import TARGETS
from hazards import compile_stages, function

REQUESTS = [
    ["--strategy", "auto"],
    ["--pipeline", "mfma*8, valu*8, ds*8, vmem*8, salu*8"],
    ["--pipeline", "salu*8, vmem*8, ds*8, valu*8, mfma*8"],
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--count", type=int, default=30, help="sequences for each target")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    changed = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for target, (_, matrix_forms, other_forms) in TARGETS.items():
            rng = random.Random(f"{options.seed} {target}")
            forms = [form for form in other_forms if "MOVREL" not in form]  # it would pin them all
            drawn = [function(rng, f"f{i}", matrix_forms, forms, longest=24)[0]
                     for i in range(options.count)]
            *_, (old, _) = compile_stages(target, options.llc, drawn, Path(folder))
            new = old.with_suffix(".new.s")
            for request in REQUESTS:
                result = subprocess.run([options.iglp, "schedule", old, *request, "-o", new],
                                        capture_output=True, text=True)
                changed += result.stdout.count("with its new waits")
                if result.returncode or "checker refused" in result.stderr:
                    failures += 1
                    print(target, *request, result.stderr)
    print(f"{changed} regions rewritten, {failures} runs with an objection")
    return failures or not changed


if __name__ == "__main__":
    sys.exit(main())

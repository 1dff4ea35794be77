#!/usr/bin/env python3
"""Deletes from llc's output one nop, or one wait in front of a matrix instruction, at a time.

llc puts those in only where they are needed, so `iglp check` must notice each.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

NOP = re.compile(r"^\ts_nop .*\n(?!\ts_sendmsg)", re.M)
# A wait above a barrier may be for the barrier's sake, and not for a register.
WAIT = re.compile(r"^\ts_wait(cnt |_\w+cnt ).*\n(?=\tv_(mfma|wmma))"
                  r"(?!(\t(?!ds_|s_wait).*\n)*?\t(s_|; wave )barrier)", re.M)


def breaches(iglp, text):
    """How many errors and warnings name a rule."""
    result = subprocess.run([iglp, "check", "-", "--format=json"], text=True, input=text,
                            stdout=subprocess.PIPE)
    assert result.returncode in (0, 1)
    return sum(finding["rule"] is not None
               for function in json.loads(result.stdout)["functions"]
               for finding in function["findings"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iglp", default="iglp")
    parser.add_argument("--most", type=int, default=4, help="deletions of each kind in a file")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    tried = missed = 0
    for path in options.files:
        text = path.read_text()
        before = breaches(options.iglp, text)
        # llc does not count the accesses of inline assembly, so there its waits may be spare.
        for pattern in [NOP] if "ASMSTART" in text else [NOP, WAIT]:
            found = list(pattern.finditer(text))
            for match in random.Random(1).sample(found, min(options.most, len(found))):
                tried += 1
                if breaches(options.iglp, text[:match.start()] + text[match.end():]) <= before:
                    missed += 1
                    line = text.count("\n", 0, match.start()) + 1
                    print(f"{path}:{line}: not caught: {match[0].strip()}")
    print(f"{tried - missed} of {tried} deletions caught")
    return missed or not tried


if __name__ == "__main__":
    sys.exit(main())

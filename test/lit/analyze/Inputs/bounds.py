"""Checks that matrix clocks <= bound <= clocks in every loop: bounds.py IGLP FILE..."""

import json
import subprocess
import sys

iglp, *paths = sys.argv[1:]
for path in paths:
    for options in [], ["--waves=8"], ["--memory-latency=2000", "--bank-conflicts=0.5"]:
        command = [iglp, "analyze", path, "--format=json", *options]
        report = json.loads(subprocess.check_output(command))
        loops = [loop for function in report["functions"] for loop in function["loops"]]
        assert any(loop["hot"] for loop in loops), path
        for loop in loops:
            assert loop["matrix_clocks"] <= loop["bound"] <= loop["clocks"], (command, loop["name"])

"""The parts of a JSON report on standard input must add up to its wholes."""

import json
import sys

loops = [loop for function in json.load(sys.stdin)["functions"] for loop in function["loops"]
         if loop["hot"]]
assert loops
for loop in loops:
    idle = loop["clocks"] - loop["matrix_clocks"]
    exposed = sum(cause["exposed"] for cause in loop["causes"].values())
    assert sum(kind["idle"] for kind in loop["other"].values()) == max(idle - exposed, 0)

    def total(key):
        return sum(line[key] for line in loop["lines"])

    if loop["lines"]:
        assert total("idle") == max(idle, exposed)
        assert total("stalled") == sum(stall["clocks"] for stall in loop["stalls"])
        assert total("conflicts") == sum(site["degree"] > 1 for site in loop["conflicts"])
        assert total("spills") == loop["spills"]
        assert 0.9 * loop["clocks"] <= total("clocks") <= loop["clocks"]

"""usage: advice.py NAME BEFORE.json AFTER.json   A change gains what making it gains, within 2%."""

import json
import sys

name = sys.argv[1]
before, after = (json.load(open(path))["functions"][0] for path in sys.argv[2:])
changes = before["advice"]["changes"]
assert len(changes) <= 3 and changes == sorted(changes, key=lambda change: change["clocks"])
change = next(change for change in changes if change["name"] == name)
old, new = (next(loop for loop in each["loops"] if loop["hot"]) for each in (before, after))
made = new["clocks"] * old["matrix_clocks"] / new["matrix_clocks"]
assert change["clocks"] < old["clocks"], change
assert abs(change["clocks"] - made) <= made / 50, (change, made)
print(change["how"])

"""usage: check_report.py REPORT.json ASSEMBLY.s"""

import json
import re
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
assembly = Path(sys.argv[2]).read_text()
assert report["version"] == 1
(function,) = report["functions"]


def metadata(key):
    return int(re.search(rf"\.{key}: +(\d+)", assembly)[1])


resources = function["resources"]
assert resources["spilled_vgprs"] == metadata("vgpr_spill_count") > 0
assert resources["scratch_bytes"] == metadata("private_segment_fixed_size") > 0
assert resources["agprs"] == metadata("agpr_count")
assert resources["sgprs"] == metadata("sgpr_count")

assert function["regions"]
for region in function["regions"]:
    nodes = list(range(region["size"]))
    assert len(region["instructions"]) == region["size"]
    for side in ("before", "after"):
        assert sorted(region[side]["order"]) == nodes
    assert 0 < region["bound"]["clocks"] <= region["after"]["clocks"]
    place = {node: index for index, node in enumerate(region["after"]["order"])}
    assert region["edges"] and all(place[above] < place[below] for above, below in region["edges"])
    for group in region["groups"]:
        assert len(group["members"]) <= group["size"]
        assert region["verdicts"][group["verdict"]]["requested"] > 0
        if group["class"] == "mfma":
            assert all("v_mfma" in region["instructions"][node] for node in group["members"])

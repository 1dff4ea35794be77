"""Fails if a file includes one from a layer below its own."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
table = (root / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
rows = [re.findall(r"`([\w/]+)`", row) for row in re.findall(r"^\| (`.*?) \|", table, re.M)]
depth = {folder: index for index, folders in enumerate(rows) for folder in folders}
depth["llvm-plugin"] = depth["llvm-plugin/bridge"] = depth["lib/load"]
faults = [
    f"{folder.name} is in no layer"
    for folder in (root / "lib").iterdir()
    if f"lib/{folder.name}" not in depth
]
for folder, own in depth.items():
    for source in sorted((root / folder).glob("*.[ch]")):
        for included in re.findall(r'#include "([\w/-]+)/\w+\.h"', source.read_text()):
            if depth.get(included, depth.get(f"lib/{included}", 0)) > own:
                faults.append(f"{source.relative_to(root)} includes {included}")
sys.exit("\n".join(faults) or 0)

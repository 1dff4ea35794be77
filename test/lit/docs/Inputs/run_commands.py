"""Runs each page's commands in a copy of the current folder.

In a `console` block, every command runs and must print what stands below it. A line of three dots
there stands for any lines. In other blocks, the commands of iglp and LLVM run and must succeed.
"""

import difflib
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Building, installing and benchmarks have tests of their own.
COMMAND = re.compile(r"\s*(?:\$ )?((?:(?:build/bin/)?iglp|(?:llc|opt|clang)-22|utils/generate) .*)")
CODE = re.compile(r"^```(\w*)\n(.*?)^```|^((?: {4}[^\n]*\n)+)", re.M | re.S)


def commands(text):
    """Each command, with the lines that it is shown to print or with None."""
    for language, fenced, indented in CODE.findall(text):
        block = (fenced or indented).replace("\\\n", "")
        if language == "console":
            for session in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, *shown = session.splitlines()
                yield command, shown
        else:
            for line in block.splitlines():
                # hipcc need not be installed, and has a test of its own.
                if (found := COMMAND.match(line)) and " hipcc " not in line:
                    yield found[1], None


def difference(shown, output):
    lines = [line.rstrip() for line in output.splitlines()]
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown)
    if re.fullmatch(pattern, "".join(line + "\n" for line in lines)):
        return ""
    return "\n".join(difflib.unified_diff(shown, lines, "shown", "printed", lineterm=""))


fixtures = Path.cwd()
faults, count, remarks = [], 0, 0
for page in map(Path, sys.argv[1:]):
    folder = fixtures.with_name(fixtures.name + "-page")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(fixtures, folder, symlinks=True)
    for command, shown in commands(page.read_text()):
        count += 1
        script = f"exits 1 {command}" if "/fault-" in command else command
        done = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        remarks += done.stdout.count("remark:")
        if done.returncode:
            faults.append(f"{page.name}: status {done.returncode} from: {command}\n{done.stdout}")
        elif shown is not None and (diff := difference(shown, done.stdout)):
            faults.append(f"{page.name}: other output from: {command}\n{diff}")
if not remarks:
    faults.append("no command got a remark from the plugin")
sys.exit("\n".join(faults) or count < 20)

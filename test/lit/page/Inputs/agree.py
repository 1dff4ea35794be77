"""usage: agree.py COMMAND...   The page of an iglp command must say what its text report says."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def squeeze(text):
    return " ".join(text.split())


def expect(phrase, text):
    assert squeeze(phrase) in squeeze(text), f"the text lacks: {phrase}"


def compare_analysis(page, figures, report):
    loop = report[report.index("hot loop"):]
    for part in page["setting"].split("; ", 1):
        expect(part, report)
    expect(f"clocks {figures['Clocks a trip'][0]} a trip; "
           f"matrix {figures['Matrix pipe busy'][1].split()[0]},", loop)
    expect(f"bound {figures['Lower bound'][0]},", loop)
    stalls = re.findall(r"^ +(\d+)  (\S.{11}) +(\d+) ", loop.split(" idle  clocks")[0], re.M)[:8]
    shown = [re.match(r" *(\d+)  (.{13}) *(\d+)", row).groups() for row in page["stalls"]]
    assert stalls and [list(map(squeeze, s)) for s in stalls] == \
        [list(map(squeeze, s)) for s in shown], (stalls, shown)
    expect("other " + ", ".join(f"{name} {idle}" for name, _, idle in page["kinds"]), loop)
    for name, idle, clocks, stalled, count, *_ in page["lines"][:10]:
        expect(f"{idle} {clocks} {stalled} {count} {name}", loop)
    assert page["spills"] == re.findall(r"^  spills and reloads: (.*)", report, re.M)
    for change in page["advice"]:
        expect(re.sub(r"\(\u2212(\d+%)\)", r"-\1", change), report)
    assert all(re.match(r" *\d+ +\d+  ", row) for row in page["rows"])
    print(len(shown), "stalls,", len(page["lines"]), "lines and", len(page["advice"]), "changes")


def compare_schedule(page, figures, report):
    region = report[report.index(page["heading"].split(": ")[-1]):]
    expect(f"clocks {figures['Clocks a trip'][0]} a trip".replace("→", "->"), region)
    expect(f"lower bound {figures['Lower bound'][0]},", region)
    peak, remark = figures["Vector registers live"]
    own = re.search(r"; (.*) in this region", remark)
    expect(f"registers {own[1] if own else peak} vector".replace("→", "->"), region)
    for line in page["verdicts"]:
        if not line.startswith("Of all of"):
            expect(re.sub("^(met|missed|Pipeline:)", "", line), report)
    assert not any(re.search(r"s_waitcnt \d", row) for row in page["rows"])
    print("registers:", peak, remark)
    print("notes:", *page["verdicts"])
    print("waits:", *(squeeze(row) for row in page["rows"] if "s_waitcnt" in row))
    print("the last MFMA:", page["lastMatrix"])


command = sys.argv[1:]
with tempfile.NamedTemporaryFile("w", suffix=".html") as file:
    file.write(run(*command, "--format=html"))
    file.flush()
    found = run(sys.executable, Path(__file__).with_name("browse.py"), file.name, "facts.js")
assert found.endswith("errors: 0\n"), found
page = json.loads(re.match("facts: (.*)", found)[1])
report = run(*command)
expect(page["title"], report)
compare = compare_analysis if "analyze" in command else compare_schedule
compare(page, {name: rest for name, *rest in page["figures"]}, report)

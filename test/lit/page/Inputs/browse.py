"""usage: browse.py PAGE.html [DRIVER.js [WIDTH,HEIGHT]]

Runs a driver on the page in Chromium, and prints what it found.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COUNT_ERRORS = "<script>window.errors = 0; window.onerror = () => { window.errors++; };</script>"
page = Path(sys.argv[1]).read_text().replace("<body>", "<body>" + COUNT_ERRORS, 1)
name, size = sys.argv[2:] + ["drive.js", "1280,900"][len(sys.argv) - 2:]
tools, driver = (Path(__file__).with_name(each).read_text() for each in ("tools.js", name))
REPORT = """say("errors", window.errors);
document.body.replaceChildren(element("pre", "", found.join("\\n")));"""
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    driven = Path(folder, "page.html")
    scripts = (tools, "{" + driver + "}", REPORT)
    driven.write_text(page + "".join(f"<script>{script}</script>" for script in scripts))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             f"--user-data-dir={folder}/profile", f"--window-size={size}", "--dump-dom",
             "--log-level=3"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    dump = subprocess.run(["chromium", *flags, driven.as_uri()], stdout=subprocess.PIPE, text=True,
                          env={"HOME": folder, **os.environ}, check=True, timeout=300).stdout
print(html.unescape(re.search(r"<pre>(.*)</pre>", dump, re.S)[1]))

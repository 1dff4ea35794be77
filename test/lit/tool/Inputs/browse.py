"""usage: browse.py PAGE.html   Runs drive.js on the page in Chromium, and prints what it found."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COUNT_ERRORS = "<script>window.errors = 0; window.onerror = () => { window.errors++; };</script>"
page = Path(sys.argv[1]).read_text().replace("<body>", "<body>" + COUNT_ERRORS, 1)
driver = Path(__file__).with_name("drive.js").read_text()
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    driven = Path(folder, "page.html")
    driven.write_text(f"{page}<script>{driver}</script>")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             f"--user-data-dir={folder}/profile", "--window-size=1280,900", "--dump-dom",
             "--log-level=3"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    dump = subprocess.run(["chromium", *flags, driven.as_uri()], stdout=subprocess.PIPE, text=True,
                          env={"HOME": folder, **os.environ}, check=True, timeout=300).stdout
print(html.unescape(re.search(r"<pre>(.*)</pre>", dump, re.S)[1]))

"""The regression harness. docs/testing.md describes its parameters and substitutions."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
if not hasattr(config, "iglp_build"):
    lit_config.fatal("run lit on the build's folder, as in: lit-22 build/test/lit")
source, build = Path(config.iglp_source), Path(config.iglp_build)
plugin = build / "lib/iglp-plugin.so"
tools = source / "test/lit/tools"


def command(*words):
    # lit passes a substitution through re.sub.
    return shlex.join(map(str, words)).replace("\\", "\\\\")


config.name = "iglp"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".mir", ".s", ".dag", ".hip", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test/lit")
config.test_exec_root = str(build / "test/lit")
if "tests" in lit_config.params:
    folder = Path(lit_config.params["tests"]).expanduser().resolve()
    if not folder.is_dir():
        lit_config.fatal(f"expected a folder of tests, found none at {folder}")
    config.test_source_root = str(folder)
    config.test_exec_root = str(build / "test/own" / folder.relative_to(folder.anchor))

# LLVM 22's tools go by their plain names. utils/update-checks puts its own FileCheck first.
folders = [build / "bin", tools, config.llvm_tools, os.environ["PATH"]]
if "tools" in lit_config.params:
    folders.insert(0, lit_config.params["tools"])
config.environment["PATH"] = os.pathsep.join(map(str, folders))
config.environment["LC_ALL"] = "C.UTF-8"

# bash reads BASH_ENV before each script, and expands it as if it stood in double quotes.
config.environment["BASH_ENV"] = re.sub(r'[$`\\]', r"\\\g<0>", str(tools / "strict.sh"))
watched = [source / "test", build / "test", Path(config.test_source_root)]
config.environment["STRICT_FOLDERS"] = "\n".join(f"{path.resolve()}/" for path in watched)

config.substitutions += [
    ("%iglp", command(build / "bin/iglp")),
    ("%plugin", command(plugin)),
    ("%llc", command("llc", "-O3", "-verify-machineinstrs", "-load", plugin)),
    ("%opt", command("opt", "-load-pass-plugin", plugin)),
    ("%clang", command("clang", f"-fpass-plugin={plugin}")),
    ("%cases", command(source / "test/cases")),
    ("%kernels", command(source / "test/kernels")),
    ("%generate", command(sys.executable, source / "utils/generate")),
    ("%python", command(sys.executable)),
    ("%lit", command(sys.executable, sys.argv[0])),
    ("%root", command(source)),
    ("%build", command(build)),
]

for program in ("dot", "chromium", "clang-19", "hipcc"):
    if shutil.which(program):
        config.available_features.add(program)

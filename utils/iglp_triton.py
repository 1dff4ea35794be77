"""Passes the assembly of every kernel that Triton compiles for an AMD GPU through iglp.

    import iglp_triton
    iglp_triton.install()

Call it before the first kernel is launched. It needs Triton 3.6, and the iglp tool.
"""

import hashlib
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

Stages = dict[str, Callable[[Any, dict[str, Any]], Any]]


def reschedule(command: Sequence[str], assembly: str, name: str) -> str:
    """Returns what `command`, an `iglp schedule` without its files, makes of the assembly."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, f"{name[:100]}.amdgcn"), Path(folder, "scheduled.s")
        before.write_text(assembly, encoding="utf-8")
        done = subprocess.run([*command, before, "-o", after], capture_output=True, text=True)
        # To carry on would cache Triton's own order as if it were iglp's.
        if done.returncode != 0:
            raise RuntimeError(f"iglp failed on {name}:\n{done.stderr or done.stdout}")
        if done.stderr:
            warnings.warn(done.stderr.strip())
        return after.read_text(encoding="utf-8")


def install(
    options: Sequence[str] = ("--strategy", "auto"), tool: str = "iglp"
) -> Callable[[], None]:
    """Hooks `iglp schedule OPTIONS` into Triton, and returns a function that takes it out."""
    found = shutil.which(tool)
    if found is None:
        raise FileNotFoundError(f"expected the iglp tool, found no program named {tool!r}")
    runtime = import_module("triton").knobs.runtime
    backend = import_module("triton.backends.amd.compiler").HIPBackend
    earlier_hook, earlier_hash = runtime.add_stages_inspection_hook, backend.hash

    words = [found, "schedule", *options]
    digest = hashlib.sha256(Path(found).read_bytes() + repr(list(options)).encode())
    for option in options:
        # An option may name a file, as --machine does.
        value = option.partition("=")[2] if option.startswith("--") else option
        if os.path.isfile(value):
            digest.update(Path(value).read_bytes())

    def hook(compiler: Any, stages: Stages, *rest: Any) -> None:
        if earlier_hook is not None:
            earlier_hook(compiler, stages, *rest)
        if "amdgcn" in stages:
            stage = stages["amdgcn"]
            stages["amdgcn"] = lambda source, metadata: reschedule(
                words, stage(source, metadata), metadata["name"]
            )

    def uninstall() -> None:
        runtime.add_stages_inspection_hook, backend.hash = earlier_hook, earlier_hash

    runtime.add_stages_inspection_hook = hook
    # Triton's cache key knows nothing of the hook, but holds the backend's hash.
    backend.hash = lambda self: f"{earlier_hash(self)}-iglp-{digest.hexdigest()}"
    return uninstall

"""Makes iglp the back end for every kernel that Triton compiles for an AMD GPU.

    import iglp_triton
    iglp_triton.install()

Call it before the first kernel is launched. It needs Triton 3.6 or later, and the iglp tool.
"""

import argparse
import fnmatch
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.1.0"
__all__ = ["install"]

Metadata = dict[str, Any]
Stages = dict[str, Callable[[Any, Metadata], Any]]

_LARGEST_WORKGROUP = 1024
_UNMET = 1  # the tool's status for a hint that is unmet under --strict
_TRUE = ("1", "true", "on")  # as Triton reads its variables


def reschedule(command: Sequence[str], assembly: str, name: str) -> str:
    """Returns what `command`, an `iglp schedule` without its files, makes of the assembly."""
    with _Run(command, name) as run:
        rescheduled, _ = run.finish(assembly, warnings.warn)
    return rescheduled


class _Failure(RuntimeError):
    """The tool has ended with a status other than 0."""

    def __init__(self, name: str, status: int, messages: str) -> None:
        super().__init__(f"iglp failed on {name}:\n{messages or f'status {status}'}")
        self.status = status


class _Run(ExitStack):
    """A run of the tool, which can start on the IR while Triton still makes its assembly."""

    def __init__(self, command: Sequence[str], name: str, ir: str | None = None) -> None:
        super().__init__()
        self.name = name
        folder = self.enter_context(tempfile.TemporaryDirectory())
        self.result = Path(folder, "result.s")
        words = [*command, "-", "-o", str(self.result)]
        if ir is not None:
            words += ["--ir", str(Path(folder, "kernel.ll"))]
            Path(words[-1]).write_text(ir, encoding="utf-8")
        pipe = subprocess.PIPE
        self.process = self.enter_context(
            subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8",
                             errors="replace"))
        self.callback(self.process.kill)

    def finish(self, assembly: str, warn: Callable[[str], None]) -> tuple[str, str]:
        """The new assembly, and the report."""
        report, messages = self.process.communicate(assembly)
        if self.process.returncode != 0:
            raise _Failure(self.name, self.process.returncode, messages or report)
        for line in messages.splitlines():
            warn(line)
        return self.result.read_text(encoding="utf-8"), report


class _Settings:
    """What install() was given."""

    def __init__(self, tool: str, options: Sequence[str],
                 kernels: Mapping[str, Sequence[str] | None], verbose: bool) -> None:
        self.tool, self.verbose = tool, verbose
        self.patterns = [*kernels.items(), ("*", options)]
        self.warned: set[str] = set()
        digest = hashlib.sha256(Path(tool).read_bytes() + Path(__file__).read_bytes())
        for pattern, words in self.patterns:
            if not isinstance(pattern, str):
                raise TypeError(f"expected a pattern for kernels' names, found {pattern!r}")
            if isinstance(words, str) or not all(isinstance(word, str) for word in words or ()):
                raise TypeError(f"expected a list of strings as options, found {words!r}")
            digest.update(repr((pattern, None if words is None else list(words))).encode())
            for word in words or ():
                # An option may name a file, as --machine does.
                value = word.partition("=")[2] if word.startswith("--") else word
                if os.path.isfile(value):
                    digest.update(Path(value).read_bytes())
        self.digest = digest.hexdigest()

    def options_of(self, kernel: str) -> Sequence[str] | None:
        return next(words for name, words in self.patterns if fnmatch.fnmatchcase(kernel, name))

    def log(self, summary: str) -> None:
        if self.verbose:
            print(f"iglp: {summary}", file=sys.stderr)

    def warn(self, message: str) -> None:
        """Says each thing once, whatever details follow it."""
        subject = message.removeprefix("iglp: warning: ").partition(": ")[0]
        if subject not in self.warned:
            self.warned.add(subject)
            warnings.warn(message)


@functools.cache
def _lds_size(tool: str, cpu: str) -> int | None:
    """None if iglp has no model of the processor."""
    done = subprocess.run([tool, "machine", "--mcpu", cpu], capture_output=True)
    return None if done.returncode else int(json.loads(done.stdout)["registers"]["lds_bytes"])


def _holds(tool: str, binary: bytes, assembly: str) -> bool:
    """Whether Triton's assembler has read the text as LLVM 22 meant it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".s") as text:
        text.write(assembly)
        text.flush()
        done = subprocess.run([tool, "check", "-", "--against", text.name, "--format=json"],
                              input=binary, capture_output=True)
    return done.returncode in (0, 1) and json.loads(done.stdout)["comparison"] != "different"


def _llc_flags(features: str, flags: Sequence[str], fuses: bool) -> str:
    """Triton's code generator, from the arguments of its translate_to_asm."""
    # The variable may list options of LLVM to switch on.
    named = [*flags, *os.environ.get("DISABLE_LLVM_OPT", "").split(",")]
    words = ["-O3", "-trap-unreachable", "-always-inline"]
    words += [f"-mattr={features}"] * bool(features) + ["-fp-contract=fast"] * fuses
    return " ".join(words + [f"-{name.lstrip('-')}" for name in named if name])


class _Kernel:
    """Takes the place of the last two stages of one compile."""

    # The kernel whose assembly this thread is making.
    current = threading.local()

    def __init__(self, settings: _Settings, stages: Stages, options: Any) -> None:
        self.settings, self.options = settings, options
        self.make_assembly, self.make_binary = stages["amdgcn"], stages["hsaco"]
        self.name = ""
        self.command: list[str] = []
        self.runs = ExitStack()
        self.run: _Run | None = None
        self.translated: str | None = None
        self.binaries: dict[str, bytes] = {}

    def translate(self, translate: Callable[..., Any], *given: Any, **named: Any) -> Any:
        """Triton's call of its code generator, which shows all that iglp's must be told."""
        if self.run is None and len(given) >= 6:
            ir, _, _, features, flags, fuses = given[:6]
            command = [*self.command, f"--llc-flags={_llc_flags(features, flags, bool(fuses))}"]
            self.run = self.runs.enter_context(_Run(command, self.name, ir))
            self.translated = translate(*given, **named)
            return self.translated
        return translate(*given, **named)

    def reason_to_leave(self, ir: str, metadata: Metadata) -> str | None:
        if self.settings.options_of(self.name) is None:
            return "switched off"
        if not re.search("mfma|wmma", ir):
            return "no matrix loop"
        if os.environ.get("DISABLE_LLVM_OPT", "").lower() in _TRUE:
            return "not optimised"
        lds_size = _lds_size(self.settings.tool, self.options.arch)
        if lds_size is None:
            reason = f"iglp has no model of {self.options.arch}"
            self.settings.warn(f"Triton's own code is kept, since {reason}")
            return reason
        # An autotuner counts on the error that Triton gives at the launch.
        if (metadata.get("shared", 0) > lds_size
                or self.options.num_warps * self.options.warp_size > _LARGEST_WORKGROUP):
            return "too large to launch"
        return None

    def note(self, metadata: Metadata, result: dict[str, Any]) -> None:
        metadata["iglp"] = result
        self.settings.log(result["summary"])

    def note_own(self, metadata: Metadata, reason: str) -> None:
        summary = f"{self.name} ({self.options.arch}): own wins; {reason}"
        self.note(metadata, dict(name=self.name, winner="own", candidates={}, summary=summary))

    def assembles(self, assembly: str, metadata: Metadata, is_compiled: bool) -> bool:
        try:
            binary = self.binaries[assembly] = self.make_binary(assembly, metadata)
        except RuntimeError:
            return False
        # After an error, Triton's assembler gives an object without the kernel.
        if f"{self.name}.kd".encode() not in binary:
            return False
        return not is_compiled or _holds(self.settings.tool, binary, assembly)

    def choose(self, own: str, metadata: Metadata) -> str:
        warn = self.settings.warn
        if own != self.translated:
            self.runs.close()
            self.run = None
            warn("iglp's own compile is left out, since the assembly is not straight from the IR")
        for run in ([self.run] if self.run else []) + [None]:
            run = run or self.runs.enter_context(_Run(self.command, self.name))
            assembly, report = run.finish(own, warn)
            functions = json.loads(report)["functions"]
            if not functions:
                self.note_own(metadata, "no matrix loop was modelled")
                return own
            is_compiled = any(function["winner"] == "compiled" for function in functions)
            if assembly == own or self.assembles(assembly, metadata, is_compiled):
                self.note(metadata, max(functions, key=lambda f: bool(f["name"] == self.name)))
                return assembly
            warn(f"Triton's assembler refuses or misreads iglp's code: {self.name}")
        self.note_own(metadata, "Triton's assembler refuses the others")
        return own

    def options_are_valid(self) -> bool:
        done = subprocess.run([*self.command, "-"], input=b"s_endpgm\n", capture_output=True)
        return done.returncode <= 0

    def assembly_stage(self, ir: str, metadata: Metadata) -> Any:
        found = re.search(r"^define [^@]*amdgpu_kernel [^@]*@([\w.$]+)", ir, re.M)
        self.name = found[1] if found else ""
        if reason := self.reason_to_leave(ir, metadata):
            own = self.make_assembly(ir, metadata)
            self.note_own(metadata, reason)
            return own
        # These three are for the report of `iglp schedule`, whose options install() takes.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--listing", action="store_true")
        parser.add_argument("--format")
        parser.add_argument("--emit-dag")
        options = self.settings.options_of(self.name) or ()
        reporting, choosing = parser.parse_known_args(options)
        self.command = [self.settings.tool, "choose", "--format=json",
                        f"--mcpu={self.options.arch}",
                        f"--workgroup-size={self.options.num_warps * self.options.warp_size}"]
        if "shared" in metadata:  # which it lacks where the source is LLVM IR
            self.command.append(f"--lds={metadata['shared']}")
        self.command += choosing
        with self.runs:
            self.current.kernel = self
            try:
                own = self.make_assembly(ir, metadata)
            finally:
                self.current.kernel = None
            if reporting.emit_dag:
                reschedule([self.settings.tool, "schedule", *options], own, self.name)
            try:
                return self.choose(own, metadata)
            except _Failure as failure:
                if failure.status == _UNMET or not self.options_are_valid():
                    raise
                self.settings.warn(f"Triton's own code is kept, since iglp failed: {failure}")
                self.note_own(metadata, "iglp failed")
                return own

    def binary_stage(self, assembly: str, metadata: Metadata) -> Any:
        return self.binaries.get(assembly) or self.make_binary(assembly, metadata)


def install(
    options: Sequence[str] = ("--strategy", "auto"),
    tool: str = "iglp",
    *,
    kernels: Mapping[str, Sequence[str] | None] | None = None,
    verbose: bool = False,
) -> Callable[[], None]:
    """Hooks `iglp choose OPTIONS` into Triton, and returns a function that takes it out.

    `kernels` gives other options to the kernels whose names match a pattern, or with None leaves
    them to Triton. `verbose` prints a line for each kernel.
    """
    found = shutil.which(tool)
    if found is None:
        raise FileNotFoundError(f"expected the iglp tool, found no program named {tool!r}")
    settings = _Settings(os.path.abspath(found), options, kernels or {}, verbose)
    knobs = import_module("triton").knobs
    runtime, compilation = knobs.runtime, knobs.compilation
    amd = import_module("triton.backends.amd.compiler")
    earlier_hook, earlier_hash = runtime.add_stages_inspection_hook, amd.HIPBackend.hash
    earlier_translate, earlier_listener = amd.llvm.translate_to_asm, compilation.listener

    def hook(compiler: Any = None, stages: Stages | None = None, *rest: Any) -> Any:
        # From 3.7 on, Triton first asks without arguments what to add to the keys of its caches.
        if stages is None:
            key, digest = earlier_hook() if earlier_hook is not None else ("", "")
            return f"{key}iglp-{settings.digest}", f"{digest}{settings.digest}"
        if earlier_hook is not None:
            earlier_hook(compiler, stages, *rest)
        if "amdgcn" in stages and "hsaco" in stages:
            # A second install() takes the place of the first.
            inner = getattr(stages["amdgcn"], "__self__", None)
            if isinstance(inner, _Kernel):
                stages["amdgcn"], stages["hsaco"] = inner.make_assembly, inner.make_binary
            kernel = _Kernel(settings, stages, rest[0])
            stages["amdgcn"], stages["hsaco"] = kernel.assembly_stage, kernel.binary_stage
        return None

    def translate(*given: Any, **named: Any) -> Any:
        kernel = getattr(_Kernel.current, "kernel", None)
        if kernel is None:
            return earlier_translate(*given, **named)
        return kernel.translate(earlier_translate, *given, **named)

    def listen(**news: Any) -> None:
        """A kernel from the cache goes through no stage."""
        if news["cache_hit"] and "iglp" in news["metadata"]:
            settings.log(f"{news['metadata']['iglp']['summary']}; from the cache")
        if earlier_listener is not None:
            earlier_listener(**news)

    def uninstall() -> None:
        if compilation.listener is listen:
            compilation.listener = earlier_listener
        runtime.add_stages_inspection_hook, amd.HIPBackend.hash = earlier_hook, earlier_hash
        amd.llvm.translate_to_asm = earlier_translate

    runtime.add_stages_inspection_hook = hook
    amd.llvm.translate_to_asm = translate
    if verbose:
        compilation.listener = listen
    # In 3.6 the key of the cache knows nothing of the hook, but holds the backend's hash.
    amd.HIPBackend.hash = lambda self: f"{earlier_hash(self)}-iglp-{settings.digest}"
    return uninstall

"""The hook on real Triton, which compiles for gfx942 with no GPU. Not in the default run:

    python test/triton/test_hook.py build/bin/iglp
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "utils"))
import iglp_triton  # noqa: E402

TOOL = sys.argv.pop(1) if len(sys.argv) > 1 else "iglp"


@triton.jit
def tile_product(left, right, out, steps, EDGE: tl.constexpr, DEPTH: tl.constexpr):
    edge, depth = tl.arange(0, EDGE), tl.arange(0, DEPTH)
    total = tl.zeros((EDGE, EDGE), tl.float32)
    for step in range(steps):
        start = step * EDGE * DEPTH
        rows = tl.load(left + start + edge[:, None] * DEPTH + depth[None, :])
        columns = tl.load(right + start + depth[:, None] * EDGE + edge[None, :])
        total = tl.dot(rows, columns, total)
    tl.store(out + edge[:, None] * EDGE + edge[None, :], total)


def build():
    signature = {"left": "*fp16", "right": "*fp16", "out": "*fp32", "steps": "i32",
                 "EDGE": "constexpr", "DEPTH": "constexpr"}
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(3)}
    source = triton.compiler.ASTSource(tile_product, signature, {"EDGE": 128, "DEPTH": 64}, aligned)
    return triton.compile(source, GPUTarget("hip", "gfx942", 64), {"num_stages": 2})


class HookTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        os.environ["TRITON_CACHE_DIR"] = str(self.folder / "cache")

    def build_with(self, *options):
        uninstall = iglp_triton.install(*options, tool=TOOL)
        try:
            return build()
        finally:
            uninstall()

    def save(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def clocks(self, path):
        report = json.loads(subprocess.check_output([TOOL, "analyze", path, "--format", "json"]))
        return report["functions"][0]["loops"][0]["clocks"]

    def test_the_binary_has_the_new_order(self):
        plain = self.save("plain.s", build().asm["amdgcn"])
        hooked = self.build_with()
        text = self.save("hooked.s", hooked.asm["amdgcn"])
        binary = self.save("hooked.hsaco", hooked.asm["hsaco"])
        subprocess.run([TOOL, "check", text, "--against", plain], check=True)
        subprocess.run([TOOL, "check", binary, "--against", plain], check=True)
        print(f"modelled clocks a trip: {self.clocks(plain)} to {self.clocks(binary)}")
        self.assertEqual(self.clocks(binary), self.clocks(text))
        self.assertLess(self.clocks(binary), self.clocks(plain))

    def test_the_cache_keeps_each_result_apart(self):
        plain, auto = build(), self.build_with()
        other = self.build_with(["--strategy", "none"])
        self.assertEqual(len({plain.hash, auto.hash, other.hash}), 3)
        self.assertEqual(build().asm["hsaco"], plain.asm["hsaco"])
        self.assertNotEqual(auto.asm["hsaco"], plain.asm["hsaco"])
        self.assertEqual(self.build_with().hash, auto.hash)

    def test_an_earlier_hook_still_runs(self):
        calls = []
        with triton.knobs.runtime.scope():
            triton.knobs.runtime.add_stages_inspection_hook = lambda *given: calls.append(given)
            self.build_with()
        self.assertEqual(len(calls), 1)

    def test_a_failure_is_raised(self):
        with self.assertRaisesRegex(RuntimeError, "iglp failed on tile_product"):
            self.build_with(["--strategy", "no-such-strategy"])
        with self.assertRaises(FileNotFoundError):
            iglp_triton.install(tool=str(self.folder / "absent"))


if __name__ == "__main__":
    unittest.main()

"""The hook on real Triton, with no GPU. test/triton/run starts it."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import triton
from triton.backends.amd import compiler as amd

from kernels import plain, product

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "utils"))
import iglp_triton  # noqa: E402

TOOL = os.path.abspath(sys.argv.pop(1))
# Triton's own code for this spills.
CROWDED = dict(edge=128, depth=64, waves_per_eu=3)
# With this, iglp's compile is taken whatever its clocks.
FORCED = ["--force-pipeline"]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextlib.contextmanager
def hooked(*options, tool=TOOL, **more):
    uninstall = iglp_triton.install(*options, tool=tool, **more)
    try:
        yield
    finally:
        uninstall()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, TRITON_CACHE_DIR=str(self.folder / "cache")))
        self.warnings = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")

    def save(self, kernel, stage="hsaco"):
        path = self.folder / f"{kernel.hash}.{stage}"
        content = kernel.asm[stage]
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def launch(self, kernel):
        threads = kernel.metadata.num_warps * kernel.metadata.warp_size
        return f"--lds={kernel.metadata.shared}", f"--workgroup-size={threads}"

    def figures(self, kernel):
        """The hot loop's clocks and the waves, from the binary."""
        report = output(TOOL, "analyze", self.save(kernel), "--format=json", *self.launch(kernel))
        function = json.loads(report)["functions"][0]
        return function["loops"][0]["simd_clocks"], function["launch"]["waves"]

    def assert_works_like(self, kernel, own):
        output(TOOL, "check", self.save(kernel))
        output(TOOL, "run", self.save(kernel), "--against", self.save(own), "--values-only",
               *self.launch(own))

    def assert_same_binary(self, kernel, own):
        self.assertTrue(kernel.asm["hsaco"] == own.asm["hsaco"])

    def assert_warned_once(self, pattern):
        self.assertEqual(len(self.warnings), 1, [str(each.message) for each in self.warnings])
        self.assertRegex(str(self.warnings[0].message), pattern)


class ChoiceTest(Case):
    def test_each_generation_gains_and_stores_the_same(self):
        for cpu in ("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"):
            with self.subTest(cpu):
                own = product(cpu)
                with hooked():
                    kernel = product(cpu)
                (clocks, waves), (own_clocks, own_waves) = self.figures(kernel), self.figures(own)
                self.assertLess(clocks, own_clocks)
                self.assertGreaterEqual(waves, own_waves)
                self.assert_works_like(kernel, own)
                # The candidates were judged at the real launch.
                result = kernel.metadata.iglp
                self.assertEqual(result["candidates"][result["winner"]]["clocks"], clocks)
                self.assertEqual(result["candidates"]["own"]["clocks"], own_clocks)
        self.assertEqual(self.warnings, [])

    def test_the_binary_tells_its_own_registers_and_spills(self):
        """Triton's n_regs and n_spills are what the runtime reads there."""
        own = product(**CROWDED)
        with hooked(FORCED):
            kernel = product(**CROWDED)
        self.assertEqual(kernel.metadata.iglp["winner"], "compiled")
        self.assert_works_like(kernel, own)
        self.assertEqual(kernel.metadata.shared, own.metadata.shared)
        output(TOOL, "check", self.save(kernel), "--against", self.save(kernel, "amdgcn"))

        def figure(key, source=kernel):
            return int(re.search(rf"{key}:? +(\d+)", source.asm["amdgcn"])[1])

        scratch = figure(r"\.private_segment_fixed_size")
        keys = r"\.private_segment_fixed_size", r"\.vgpr_spill_count", r"\.sgpr_count"
        self.assertNotEqual([figure(key) for key in keys], [figure(key, own) for key in keys])
        self.assertEqual(scratch, kernel.metadata.iglp["candidates"]["compiled"]["scratch_bytes"])
        self.assertEqual(scratch, figure("amdhsa_private_segment_fixed_size"))
        self.assertEqual(scratch, figure("; ScratchSize"))
        self.assertEqual(figure(r"\.vgpr_count"), figure("; TotalNumVgprs"))

    def test_fusion_is_as_triton_has_it(self):
        for fuses in (True, False):
            with hooked(FORCED):
                kernel = product(enable_fp_fusion=fuses)
            self.assertEqual(kernel.metadata.iglp["winner"], "compiled")
            self.assertEqual(bool(re.search(r"v_(pk_)?fma", kernel.asm["amdgcn"])), fuses)

    def test_what_cannot_gain_is_left_alone(self):
        for build in (plain, lambda: product("gfx1030"), lambda: product(edge=128, depth=256)):
            own = build()
            with hooked():
                self.assert_same_binary(build(), own)
        self.assertEqual(self.warnings, [])

    def test_threads_do_not_mix(self):
        shapes = [dict(edge=32), dict(edge=64), dict(depth=64)]
        with hooked(), ThreadPoolExecutor() as pool:
            together = list(pool.map(lambda shape: product(**shape), shapes))
            shutil.rmtree(self.folder / "cache")
            for kernel, shape in zip(together, shapes):
                self.assert_same_binary(kernel, product(**shape))


class FallbackTest(Case):
    def with_ir(self, old, new):
        """Makes Triton's LLVM understand IR that has `new` in place of `old`."""
        make, translate = amd.HIPBackend.make_llir, amd.llvm.translate_to_asm
        self.enterContext(mock.patch.object(
            amd.HIPBackend, "make_llir", staticmethod(lambda *all: make(*all).replace(old, new))))
        self.enterContext(mock.patch.multiple(
            amd.llvm, translate_to_asm=lambda ir, *rest: translate(ir.replace(new, old), *rest),
            translate_to_mir=mock.DEFAULT, dump_sched_dag=mock.DEFAULT))

    def with_assembler(self, edit):
        """Edits the first text that Triton's assembler reads, which is iglp's compile."""
        own, assemble, edits = product(), amd.amd.assemble_amdgcn, [edit]
        self.enterContext(mock.patch.object(
            amd.amd, "assemble_amdgcn",
            lambda text, *rest: assemble(edits.pop()(text) if edits else text, *rest)))
        with hooked(FORCED):
            kernel = product()
        self.assertEqual(kernel.metadata.iglp["winner"], "rescheduled")
        self.assert_works_like(kernel, own)
        self.assert_warned_once("assembler refuses or misreads")

    def test_ir_of_a_later_llvm_is_named_once(self):
        self.with_ir("nounwind", "from_a_later_llvm")
        with hooked():
            kernels = [product(), product(depth=64)]
        self.assertEqual([kernel.metadata.iglp["winner"] for kernel in kernels],
                         ["rescheduled"] * 2)
        self.assert_warned_once("LLVM 22 cannot read the IR")

    def test_an_assembler_that_refuses(self):
        self.with_assembler(lambda text: text.replace("s_endpgm", "s_later"))

    def test_an_assembler_that_misreads(self):
        self.with_assembler(lambda text: text.replace("v_add_u32", "v_sub_u32"))

    def with_tool(self, fault):
        """Makes the tool run `fault` in place of its work on a kernel."""
        tool = self.folder / "faulty"
        tool.write_text(f'#!/bin/bash\n[[ "$*" != *--ir* ]] || {fault}\nexec "{TOOL}" "$@"\n')
        tool.chmod(0o700)
        for depth in (32, 64):
            own = product(depth=depth)
            with hooked(tool=str(tool)):
                self.assert_same_binary(product(depth=depth), own)
        self.assertEqual(len(self.warnings), 2)  # one for each install()
        self.assertRegex(str(self.warnings[0].message), "own code is kept, since iglp failed")

    def test_a_tool_that_is_killed(self):
        self.with_tool("kill -9 $$")

    def test_a_tool_that_fails(self):
        self.with_tool("exit 2")

    def test_a_processor_without_a_model(self):
        tool = self.folder / "older"
        tool.write_text(f'#!/bin/bash\nexec "{TOOL}" "${{@/gfx942/gfx9999}}"\n')
        tool.chmod(0o700)
        owns = [product(depth=depth) for depth in (32, 64)]
        with hooked(tool=str(tool)):
            for depth, own in zip((32, 64), owns):
                self.assert_same_binary(product(depth=depth), own)
        self.assert_warned_once("no model of gfx942")

    def test_bad_options_are_raised(self):
        with self.assertRaisesRegex(RuntimeError, "iglp failed on scaled_product"):
            with hooked(["--strategy", "no-such-strategy"]):
                product()
        with self.assertRaisesRegex(RuntimeError, "iglp failed on scaled_product"):
            with hooked(["--pipeline", "mfma*1000", "--strict"]):
                product()
        with self.assertRaises(FileNotFoundError):
            iglp_triton.install(tool=str(self.folder / "absent"))
        with self.assertRaisesRegex(TypeError, "expected a list"):
            iglp_triton.install(tool=TOOL, kernels={"*": "--effort 2"})
        with self.assertRaisesRegex(TypeError, "expected a list of strings"):
            iglp_triton.install(["--effort", 2], TOOL)
        with self.assertRaisesRegex(TypeError, "expected a pattern"):
            iglp_triton.install(tool=TOOL, kernels={product: None})


class SettingsTest(Case):
    def test_one_kernel_is_switched_off_or_given_options(self):
        own = product()
        with hooked(kernels={"scaled_*": None}):
            self.assert_same_binary(product(), own)
        with hooked(kernels={"double": ["--solver", "no-such-solver"]}):
            self.assertNotEqual(product().metadata.iglp["winner"], "own")
        with hooked(kernels={"scaled_product": ["--solver", "no-such-solver"]}):
            self.assertRaisesRegex(RuntimeError, "no-such-solver", product)

    def test_a_line_for_each_kernel_on_request(self):
        with contextlib.redirect_stderr(io.StringIO()) as log:
            with hooked():
                product()
            with hooked(verbose=True):
                product(depth=64), plain()
        self.assertRegex(log.getvalue(),
                         r"\Aiglp: scaled_product \(gfx942\): \w+ wins; "
                         r"modelled clocks for a SIMD: own \d.*\n"
                         r"iglp: double \(gfx942\): own wins; no matrix loop\n\Z")

    def test_a_kernel_from_the_cache_has_its_line_too(self):
        heard = []
        with hooked():
            product()
        with triton.knobs.compilation.scope(), contextlib.redirect_stderr(io.StringIO()) as log:
            triton.knobs.compilation.listener = lambda **news: heard.append(news["cache_hit"])
            with hooked(verbose=True):
                product()
            product()
        self.assertRegex(log.getvalue(), r"\Aiglp: scaled_product .* wins.*; from the cache\n\Z")
        self.assertEqual(heard, [True, False])

    def test_the_cache_keeps_each_result_apart(self):
        own = product()
        hashes = [own.hash]
        for settings in ({}, dict(options=["--strategy", "none"]), dict(kernels={"*": None}), {}):
            with hooked(**settings):
                hashes.append(product().hash)
        self.assertEqual(len(set(hashes)), 4)
        self.assertEqual(hashes[1], hashes[4])
        self.assert_same_binary(product(), own)

    def test_the_hook_gives_triton_3_7_a_key_and_a_hash(self):
        runtime, answers = triton.knobs.runtime, []
        with runtime.scope():
            for earlier, options in ((None, []), (None, ["--effort=2"]), (lambda: ("k", "h"), [])):
                runtime.add_stages_inspection_hook = earlier
                with hooked(options):
                    answers.append(runtime.add_stages_inspection_hook())
        for first, other, joined, prefix in zip(*answers, "kh", strict=True):
            self.assertNotEqual(first, other)
            self.assertEqual(joined, prefix + first)

    def test_an_earlier_hook_still_runs(self):
        calls = []
        with triton.knobs.runtime.scope():
            triton.knobs.runtime.add_stages_inspection_hook = lambda *given: calls.append(given)
            with hooked():
                product()
        self.assertEqual(len(calls), 1)

    def test_what_version_0_1_offered(self):
        own = product()
        text = iglp_triton.reschedule([TOOL, "schedule", "--strategy", "auto"],
                                      own.asm["amdgcn"], "name")
        self.assertNotEqual(text, own.asm["amdgcn"])
        (self.folder / "new.s").write_text(text)
        output(TOOL, "check", self.folder / "new.s", "--against", self.save(own))
        with hooked(["--strategy", "auto", "--listing", "--format", "json"]):
            self.assert_works_like(product(), own)


class PackageTest(Case):
    def assert_installs(self, source):
        target = tempfile.mkdtemp(dir=self.folder)
        output(sys.executable, "-m", "pip", "install", "--no-index", "--root-user-action=ignore",
               "--target", target, source)
        self.assertEqual(Path(target, "iglp_triton.py").read_bytes(),
                         Path(iglp_triton.__file__).read_bytes())

    def test_from_the_checkout(self):
        self.assert_installs(ROOT / "utils")
        self.assertEqual(output(TOOL, "--version").split()[1], iglp_triton.__version__)

    def test_from_the_installed_tree(self):
        output("cmake", "--install", Path(TOOL).parents[1], "--prefix", self.folder,
               "--component", "triton")
        self.assert_installs(self.folder / "share/iglp")

    def test_from_a_source_archive(self):
        import iglp_wheel
        self.assert_installs(self.folder / iglp_wheel.build_sdist(str(self.folder)))


if __name__ == "__main__":
    unittest.main()

"""The Manifold adapters, as references of `kerf bench`, which refuses a wrong volume."""

import os
import shlex

from benchmarks import CUT, NESTED, BenchTest
from harness import ROOT, SAMPLE, SHARED, needs_shared

# The native one is there only where CMake found Manifold.
ADAPTERS = {"manifold-3d": ROOT / "bench/manifold/adapter.mjs",
            "manifold": os.environ.get("KERF_MANIFOLD")}


class Manifold(BenchTest):
    def each_adapter(self, *arguments):
        """Yields each adapter's own records."""
        for kernel, path in ADAPTERS.items():
            if path:
                records = self.bench(*arguments, "--reference", shlex.quote(str(path)))
                yield [record for record in records if record["kernel"] == kernel]

    def assert_healthy(self, *arguments):
        for records in self.each_adapter(*arguments, "--health"):
            self.assertEqual([record["status"] for record in records], ["ok"])

    def test_builds_and_edits_are_timed(self):
        for arguments, brushes in ((CUT, 2), (("--level", self.scene("nested.json", NESTED)), 7),
                                   (("--level", self.scene("one.json", NESTED[:1])), 1)):
            for records in self.each_adapter(*arguments):
                self.assertEqual([record["mode"] for record in records],
                                 ["dirty", "incremental_dirty", "incremental_middle"])
                for record in records:
                    self.assert_timed(record)
                    self.assertEqual(record["brushes"], brushes)

    def test_an_edit_keeps_the_order_where_it_matters(self):
        refilled = self.scene("refilled.json", [
            {"box": [4, 4, 4]}, {"box": [1, 1, 1], "position": [9, 0, 0]},
            {"op": "subtract", "box": [2, 2, 2]}, {"box": [1, 1, 1]},
            {"box": [1, 1, 1], "position": [-9, 0, 0]}])
        for (record,) in self.each_adapter("--level", refilled, "--mode", "incremental_middle"):
            self.assert_near(record["volume"], 64 + 1 - 8 + 1 + 1, 1e-9, "volume")

    def test_each_strategy_gives_the_right_solid(self):
        for name in ("room_grid_8x8_doors", "rotated_cut_stack_64", "common_box_chain_64",
                     "perforated_slab_1024"):
            with self.subTest(name):
                self.assert_healthy("--scenario", name)

    def test_models_are_handed_over_as_meshes(self):
        ring = {"torus": {"radius": 2, "tube": 1, "sides": 8, "tube_sides": 6}}
        level = self.scene("rings.json", [ring, {"rotation": [30, 0, 0], "scale": [1, -1, 1],
                                                 "op": "subtract", "group": [ring]}])
        for records in self.each_adapter("--level", level):
            self.assertEqual([record["mode"] for record in records],
                             ["dirty", "incremental_dirty", "incremental_middle"])
        self.assert_healthy("--scenario", "torus_sweep_50")

    def test_a_mode_that_it_lacks_is_said_to_be(self):
        for (record,) in self.each_adapter(*CUT, "--mode", "stable"):
            self.assertEqual(record["status"], "unsupported")

    def test_the_sample(self):
        self.assert_healthy("--level", SAMPLE)

    @needs_shared
    def test_a_real_level(self):
        self.assert_healthy("--level", SHARED / "levels/id_dm1.map")

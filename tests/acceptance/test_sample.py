"""The sample level and its edit stream, which `make run` shows."""

import sys

from harness import SAMPLE, SANITIZED, SIEGE, KerfTest, meshcheck, needs_shared, run


class Sample(KerfTest):
    def test_files_are_what_the_script_writes(self):
        run(sys.executable, SAMPLE.with_suffix(".py"), self.folder)
        for path in (SAMPLE, SIEGE):
            same = (self.folder / path.name).read_text() == path.read_text()
            self.assertTrue(same, f"{path.name} is stale: run examples/levels/castle.py")

    def test_edits_knock_holes_without_a_warning(self):
        _, before = self.build(SAMPLE, "before.glb")
        mesh, after = self.build(SAMPLE, "after.glb", "--edits", SIEGE)
        self.assertEqual((before["warnings"], after["warnings"]), (0, 0))
        self.assertEqual(after["edits"], len(SIEGE.read_text().splitlines()))
        self.assertLess(after["volume"], before["volume"] - 50)
        self.assert_valid_glb(mesh)

    def test_edits_give_the_full_build_of_their_result(self):
        scene = self.folder / "saved.json"
        edited, _ = self.build(SAMPLE, "edited.stl", "--edits", SIEGE, "--save", scene)
        rebuilt, _ = self.build(scene, "rebuilt.stl")
        self.assert_same_mesh(edited, rebuilt)

    @needs_shared
    def test_closed_before_and_after_the_edits(self):
        for options in ((), ("--edits", SIEGE)):
            mesh, report = self.build(SAMPLE, "castle.glb", *options)
            self.assertGreater(report["volume"], 0)
            if not SANITIZED:
                measured = meshcheck(mesh)
                self.assertEqual(measured["open_edges"], 0)
                self.assert_near(measured["volume"], report["volume"], 1e-6, "volume")

"""`kerf build --save OUT.map --bake-cuts`, as a user runs it."""

import json
import subprocess

from harness import KERF, SAMPLE, KerfTest, run

WALL = {"box": [4, 0.5, 3], "material": "brick"}
WINDOW = {"op": "subtract", "box": [1, 2, 1], "material": "frame"}
CURVE = """{
patchDef2
{
arch
( 3 3 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 32 0 0 1 ) ( 0 64 0 0 2 ) )
( ( 32 0 16 1 0 ) ( 32 32 16 1 1 ) ( 32 64 16 1 2 ) )
( ( 64 0 0 2 0 ) ( 64 32 0 2 1 ) ( 64 64 0 2 2 ) )
)
}
}
"""


class BakeCuts(KerfTest):
    def scene(self, *brushes, **more):
        path = self.folder / "a.json"
        path.write_text(json.dumps({"kerf": 1, "brushes": brushes, **more}))
        return path

    def save(self, level, *options):
        return subprocess.run([KERF, "build", level, "--save", self.folder / "b.map", *options],
                              capture_output=True, text=True)

    def saved_volume(self):
        return self.build(self.folder / "b.map", "b.glb")[1]["volume"] / 32**3

    def test_it_says_what_it_baked(self):
        done = self.save(self.scene(WALL, WINDOW), "--bake-cuts")
        self.assertIn("Baked 1 cutter: 1 brush became 4\n", done.stdout)
        self.assertIn("b.map: 4 brushes\n", done.stdout)
        self.assertEqual(done.stderr, "")
        self.assertNotIn("kerf", (self.folder / "b.map").read_text())
        self.assertEqual(self.saved_volume(), 5.5)

    def test_a_plug_stays_flush_with_its_hole_in_a_group_that_is_moved(self):
        plug = {"cylinder": {"radius": 1, "height": 1}}
        well = {"group": [{"box": [4, 4, 1]}, {**plug, "op": "subtract"}, plug],
                "position": [0.3, -3, 0]}
        report = json.loads(self.save(self.scene(well), "--bake-cuts", "--json").stdout)
        self.assertEqual(report["baked_cutters"], 1)
        self.assertEqual(report["baked_brushes"], 1)
        self.assertGreaterEqual(report["baked_pieces"], 16)
        area = self.build(self.folder / "b.map", "b.glb")[1]["area"]
        self.assert_near(area / 32**2, 48, 1e-6, "area")

    def test_a_scene_can_be_baked_too(self):
        saved = self.folder / "b.json"
        run(KERF, "build", self.scene(WALL, WINDOW), "--save", saved, "--bake-cuts")
        self.assertEqual(len(json.loads(saved.read_text())["brushes"]), 4)

    def test_a_cut_in_an_entity_is_baked_unasked(self):
        door = {"classname": "func_door", "brushes": [WALL, WINDOW]}
        done = self.save(self.scene({"box": [1, 1, 1], "position": [9, 0, 0]}, entities=[door]))
        self.assertIn("baked into 4 plain brushes", done.stderr)
        self.assertEqual((self.folder / "b.map").read_text().split("func_door")[1].count("{"), 4)
        self.assertEqual(self.saved_volume(), 6.5)

    def test_a_cut_curve_is_warned_of(self):
        level, edits = self.folder / "a.map", self.folder / "edits.jsonl"
        level.write_text(f'{{\n"classname" "worldspawn"\n{CURVE}}}\n')
        edits.write_text(json.dumps({"insert": {"op": "subtract", "box": [20, 20, 99]}}))
        done = self.save(level, "--edits", edits, "--bake-cuts")
        self.assertIn("1 cut curve is whole again", done.stderr)
        self.assertEqual((self.folder / "b.map").read_text(), level.read_text())

    def test_it_needs_a_level_to_save(self):
        done = subprocess.run([KERF, "build", SAMPLE, "-o", self.folder / "a.glb", "--bake-cuts"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("--bake-cuts needs --save", done.stderr)

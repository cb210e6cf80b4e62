"""Smoothing by a .map's keys, and curves that are cut."""

import json
import math

from levels import LevelTest, box, entity, patch, scene

# Two walls that meet along x = 32, y = 0, where their normals are (1, 0, 0) and 45 degrees from it.
WALLS = [[(0, -32), (32, -32), (32, 0), (0, 0)], [(0, 0), (32, 0), (0, 32)]]
BETWEEN = (round(math.cos(math.pi / 8), 3), round(math.sin(math.pi / 8), 3))
FLAT = {(1, 0), (0.707, 0.707)}


def prism(outline):
    faces = [((0, 0, 0), (1, 0, 0), (0, 1, 0)), ((0, 0, 64), (0, 1, 64), (1, 0, 64))]
    faces += [((*a, 0), (*a, 1), (*b, 0)) for a, b in zip(outline, outline[1:] + outline[:1])]
    return "{\n" + "".join(" ".join("( %d %d %d )" % point for point in face) + " a 0 0 0 1 1\n"
                           for face in faces) + "}\n"


def group(**keys):
    return entity("worldspawn") + entity("func_group", *map(prism, WALLS), **keys)


class Smoothing(LevelTest):
    def normals(self, level, *options):
        """Of the walls, where they meet."""
        return {(round(v[3], 3), round(-v[5], 3))
                for v in self.unvalidated_glb(level, *options).vertices("worldspawn")
                if (v[0], v[2]) == (32, 0) and abs(v[4]) < 0.5}

    def test_phong_smooths_across_the_brushes_of_an_entity(self):
        for keys, normals in (({}, FLAT), ({"_phong": 0}, FLAT), ({"_phong": 1}, {BETWEEN}),
                              ({"_phong_angle": 45}, {BETWEEN}),
                              ({"_phong": 1, "_phong_angle": 44}, FLAT)):
            with self.subTest(keys):
                self.assertEqual(self.normals(group(**keys)), normals)

    def test_it_is_saved_in_either_format(self):
        for name in "b.map", "b.json":
            self.normals(group(_phong=1), "--save", self.folder / name)
            self.assertEqual(self.report["warnings"], 0)
            self.assertEqual(self.normals((self.folder / name).read_text()), {BETWEEN})
        self.assertEqual((self.folder / "b.map").read_text(), group(_phong=1))

    def test_a_map_that_loses_smoothing_says_so(self):
        self.file("a.json", scene({"cylinder": {"radius": 1, "height": 1}, "smooth": 30}))
        done = self.kerf("build", "a.json", "--save", "a.map")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("1 smooth brush will be flat", done.stderr)


class Curves(LevelTest):
    CURVE = entity("worldspawn", patch())
    HOLE = {"op": "subtract", "box": [8, 8, 8], "position": [20, 8, 0]}

    def edits(self, *edits):
        return "--edits", self.file("a.jsonl", "".join(json.dumps(e) + "\n" for e in edits))

    def assert_area(self, area):
        self.assert_near(self.report["area"], area, 1e-6, "area")

    def test_a_cutting_entity_cuts_them(self):
        made = self.glb(self.CURVE + entity("func_kerf", box((48, -8, -8), (80, 32, 8))),
                        "--collision")
        self.assert_area(48 * 16)
        self.assertEqual(self.report["volume"], 0)
        self.assertEqual(made.bounds("worldspawn_curves"), ((0, 0, 0), (48, 16, 0)))
        self.assertIn("worldspawn_curve_collider-colonly", made.nodes)

    def test_edits_cut_them_and_a_scene_keeps_the_cut(self):
        saved = self.folder / "saved.json"
        wider = {**self.HOLE, "box": [16, 8, 8]}
        self.glb(self.CURVE, "--save", saved,
                 *self.edits({"insert": self.HOLE}, {"replace": 0, "with": wider}))
        self.assert_area(64 * 16 - 16 * 8)
        self.assertEqual(self.build(saved, "b.glb")[0].read_bytes(),
                         (self.folder / "a.glb").read_bytes())

    def test_what_no_cutter_reaches_is_as_it_was(self):
        rows = [[[x / 3, y / 7, x % 2 * 0.0007, x, y] for y in range(3)] for x in range(3)]
        level = scene(entities=[{"classname": "worldspawn", "curves": [{"points": rows}]}])
        whole = sorted(self.glb(level).vertices("worldspawn_curves"))
        for edits in ([{"insert": self.HOLE}],
                      [{"insert": {**self.HOLE, "position": [0, 0, 0]}}, {"remove": 0}]):
            made = self.glb(level, *self.edits(*edits))
            self.assertEqual(sorted(made.vertices("worldspawn_curves")), whole)

    def test_a_cutter_keeps_to_its_entity_and_a_solid_hides_nothing(self):
        self.glb(entity("worldspawn") + entity("func_wall", patch(), box((0, 0, -1), (8, 8, 1))),
                 *self.edits({"insert": self.HOLE}))
        self.assert_area(64 * 16 + 2 * 64 + 4 * 16)

"""`kerf build --inside-only`, chunks and the sky."""

import json

from harness import SHARED, needs_shared
from levels import Glb, LevelTest, box, entity

START = entity("info_player_start", origin="64 64 40")
INSIDE_AREA = 6 * 128 ** 2


def walls(ceiling="wall", gap=0):
    """Around a cube of 128 units. They meet only along their edges."""
    return [box((-16, 0, 0), (0, 128, 128)), box((128, 0, 0), (144, 128 - gap, 128)),
            box((0, -16, 0), (128, 0, 128)), box((0, 128, 0), (128, 144, 128)),
            box((0, 0, -16), (128, 128, 0)), box((0, 0, 128), (128, 128, 144), ceiling)]


def crossings(points, axis, height):
    """Where a path passes through a plane."""
    for a, b in zip(points, points[1:]):
        if (a[axis] < height) != (b[axis] < height):
            share = (height - a[axis]) / (b[axis] - a[axis])
            yield [p + (q - p) * share for p, q in zip(a, b)]


class Inside(LevelTest):
    def inside(self, *entities, mesh="a.glb"):
        self.file("a.map", "".join(entities))
        done = self.kerf("build", "a.map", "-o", mesh, "--inside-only", "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), done.stderr

    def path(self):
        lines = (self.folder / "a.pts").read_text().splitlines()
        return [[float(word) for word in line.split()] for line in lines]

    def test_a_sealed_room_keeps_six_faces_in_every_format(self):
        for mesh in ("a.glb", "a.obj", "a.stl"):
            report, warnings = self.inside(entity("worldspawn", *walls()), START, mesh=mesh)
            self.assertEqual(report["area"], INSIDE_AREA)
            self.assertEqual(report["triangles"], 12)
            self.assertEqual(warnings, "")
            self.assertFalse((self.folder / "a.pts").exists())

    def test_the_sky_and_details_seal(self):
        *others, ceiling = walls("sky1")
        report, _ = self.inside(entity("worldspawn", *others[1:], ceiling), START,
                                entity("func_group", others[0]))
        self.assertFalse(report["leaks"])

    def test_glass_water_and_doors_do_not_seal(self):
        for lid in (entity("func_group", walls("glass")[5]), entity("func_door", walls()[5]),
                    entity("func_group", walls("*water")[5])):
            report, _ = self.inside(entity("worldspawn", *walls()[:5]), START, lid)
            self.assertTrue(report["leaks"])

    def test_a_door_keeps_the_faces_that_it_will_show_when_it_opens(self):
        door = entity("func_door", box((0, 0, 0), (8, 8, 8)))
        report, _ = self.inside(entity("worldspawn", *walls()), START, door)
        self.assertEqual(report["area"], INSIDE_AREA + 6 * 64)

    def test_a_prop_in_the_void_is_no_leak(self):
        report, _ = self.inside(entity("worldspawn", *walls()), START,
                                entity("misc_model", model="tree.md3", origin="500 0 0"),
                                entity("info_null", _nofill="1", origin="500 0 0"))
        self.assertEqual(report["area"], INSIDE_AREA)

    def test_a_leak_is_named_and_its_path_goes_through_the_gap(self):
        for gap in (128, 8, 0.125):
            brushes = [wall for i, wall in enumerate(walls(gap=gap % 128)) if i != 1 or gap < 128]
            report, warnings = self.inside(entity("worldspawn", *brushes), START)
            self.assertTrue(report["leaks"])
            self.assertEqual(report["outside_area"], 0)
            self.assertRegex(warnings, r"a.map:\d+: warning: the level leaks.*"
                                       r"info_player_start at \(64 64 40\).* a.pts ")
            self.assertEqual(self.path()[0], [64, 64, 40])
            ((_, y, z),) = crossings(self.path(), 0, 128.001)
            self.assertTrue(128 - gap <= y <= 128, y)
            self.assertTrue(0 <= z <= 128, z)

    def test_a_hairline_crack_is_named_and_counts_as_shut(self):
        report, warnings = self.inside(entity("worldspawn", *walls(gap=0.002)), START)
        self.assertIn("leaks, but only through hairline cracks", warnings)
        self.assertGreater(len(self.path()), 2)
        self.assertLess(report["area"], INSIDE_AREA + 10)

    def test_with_no_entity_every_face_is_kept(self):
        report, warnings = self.inside(entity("worldspawn", *walls()))
        self.assertIn("no entity stands in the open", warnings)
        self.assertEqual(report["outside_area"], 0)

    def test_the_point_file_may_not_replace_an_input(self):
        self.file("a.map", entity("worldspawn", *walls()))
        self.file("a.pts", "")
        done = self.kerf("build", "a.map", "-o", "a.glb", "--inside-only", "--edits", "a.pts")
        self.assertIn("which is an input", done.stderr)

    @needs_shared
    def test_a_hole_in_a_real_level_is_found(self):
        hole = {"op": "subtract", "box": [64, 64, 400], "position": [480, -352, -150]}
        edits = self.file("hole.jsonl", json.dumps({"insert": hole}))
        _, report = self.build(SHARED / "levels/id_e1m1.map", "a.glb", "--inside-only",
                               "--edits", edits)
        self.assertTrue(report["leaks"])
        x, y, _ = next(crossings(self.path(), 2, 40))
        self.assertLessEqual(abs(x - 480), 32)
        self.assertLessEqual(abs(y + 352), 32)


class Sky(LevelTest):
    def test_it_is_masked_out_in_a_node_of_its_own_and_still_collides(self):
        glb = self.glb(entity("worldspawn", *walls("sky1")), "--collision")
        self.assertEqual(glb.looks(), {"wall": ("OPAQUE", 1), "sky1": ("MASK", 0)})
        self.assertEqual(glb.bounds("worldspawn_sky"), ((0, 0, 128), (128, 128, 144)))
        self.assertEqual(self.report["colliders"], 6)

    def test_it_can_be_drawn(self):
        for option in ("--draw-sky", "--all-solid"):
            glb = self.unvalidated_glb(entity("worldspawn", *walls("sky1")), option)
            self.assertEqual(glb.looks()["sky1"], ("OPAQUE", 1))
            self.assertEqual(list(glb.nodes), ["worldspawn"])


class Chunks(LevelTest):
    def test_static_faces_go_to_the_cube_that_holds_them(self):
        level = (entity("worldspawn", box((8, 8, 8), (24, 24, 24)), box((-60, 8, 70), (-40, 9, 80)))
                 + entity("func_door", box((0, 0, 0), (500, 8, 8))))
        glb = self.glb(level, "--scale", "0.5", "--chunk-size", "32")
        self.assertEqual(set(glb.nodes), {"worldspawn", "worldspawn_chunk_0_0_0",
                                          "worldspawn_chunk_-1_0_1", "func_door"})
        self.assertEqual(glb.bounds("worldspawn_chunk_-1_0_1"), ((-30, 4, 35), (-20, 4.5, 40)))
        self.assertEqual(self.report["triangles"], 36)

    def test_triangles_are_ordered_for_a_vertex_cache(self):
        self.unvalidated_glb(json.dumps({"kerf": 1, "brushes": [
            {"torus": {"radius": 4, "tube": 1, "sides": 96, "tube_sides": 48}, "smooth": 60}]}))
        glb = Glb(self.folder / "a.glb")
        (primitive,) = glb.json["meshes"][0]["primitives"]
        indices = glb.read(primitive["indices"])
        cache, misses = [], 0
        for (index,) in indices:
            if index not in cache:
                cache, misses = cache[-15:] + [index], misses + 1
        self.assertLess(misses, 1.5 * len(set(indices)))

    def test_options_that_a_format_cannot_hold_are_refused(self):
        self.file("a.map", entity("worldspawn", *walls()))
        for mesh, options, cause in (("a.obj", ["--lights"], "can hold lights"),
                                     ("a.obj", ["--lightmap"], "can hold lightmap"),
                                     ("a.stl", ["--chunk-size", "8"], "split into chunks"),
                                     ("a.glb", ["--chunk-size", "-8"], "above 0"),
                                     ("a.glb", ["--lightmap-size", "-1"], "16 to 16384")):
            done = self.kerf("build", "a.map", "-o", mesh, *options)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

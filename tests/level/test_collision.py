"""`kerf build --collision`: convex colliders in a GLB."""

import struct
from collections import Counter

from harness import SAMPLE, SHARED, SIEGE, needs_shared
from levels import Glb, LevelTest, box, entity, scene

SUFFIX = "-convcolonly"


def colliders(glb, owner, suffix=SUFFIX):
    """The triangles of each, in the owner's frame."""
    for child in glb.nodes[owner].get("children", ()):
        node = glb.json["nodes"][child]
        if node["name"].endswith(suffix):
            (primitive,) = glb.json["meshes"][node["mesh"]]["primitives"]
            points, indices = (glb.view(glb.json["accessors"][accessor]["bufferView"]) for accessor
                               in (primitive["attributes"]["POSITION"], primitive["indices"]))
            points = list(struct.iter_unpack("<3f", points))
            yield [[points[i] for i in corners] for corners in struct.iter_unpack("<3I", indices)]


def cone_volume(triangle, apex):
    """Positive when the apex is behind the triangle."""
    a, b, c = ([p - q for p, q in zip(corner, apex)] for corner in triangle)
    return sum(a[k] * (b[k - 2] * c[k - 1] - b[k - 1] * c[k - 2]) for k in range(3)) / 6


def volume(triangles):
    return sum(cone_volume(triangle, triangles[0][0]) for triangle in triangles)


class Collision(LevelTest):
    def volumes(self, level, *options):
        """By the name of each node that has colliders."""
        glb = self.glb(level, "--collision", *options)
        found = {name: sum(map(volume, colliders(glb, name))) for name in glb.nodes}
        return {name: round(total, 6) for name, total in found.items() if total}

    def check_fill(self, level, *options):
        mesh, report = self.build(level, "a.glb", "--collision", *options)
        self.assert_valid_glb(mesh)
        glb = Glb(mesh)
        pieces = list(colliders(glb, "worldspawn"))
        unsplit = [each for name in glb.nodes for each in colliders(glb, name, "_collider-colonly")]
        self.assertEqual(len(unsplit), report.get("triangle_colliders", 0))
        self.assertEqual(len(pieces), report["colliders"])
        self.assert_near(sum(map(volume, pieces + unsplit)), report["volume"], 1e-5, "volume")
        for triangles in pieces:
            edges = Counter((t[k - 1], t[k]) for t in triangles for k in range(3))
            self.assertEqual(edges, Counter((b, a) for a, b in edges.elements()))
            self.assertGreater(volume(triangles), 0)
        return pieces

    def test_colliders_are_convex_and_fill_the_solid(self):
        level = self.file("a.json", scene(
            {"box": [4, 4, 4]}, {"box": [4, 4, 4], "position": [1, 1, 1]},
            {"op": "subtract", "box": [1, 1, 9], "rotation": [10, 20, 30]}))
        for triangles in self.check_fill(level, "--scale", 2):
            corners = {corner for triangle in triangles for corner in triangle}
            self.assertGreater(min(cone_volume(t, c) for t in triangles for c in corners), -1e-4)

    def test_the_sample_is_filled_after_its_edits(self):
        self.check_fill(SAMPLE, "--edits", SIEGE)

    @needs_shared
    def test_a_real_level_is_filled(self):
        self.check_fill(SHARED / "levels/id_dm1.map", "--all-solid")

    def test_what_blocks_a_player_collides(self):
        textures = ("wall", "clip", "glass", "caulk", "*water", "trigger", "hint")
        brushes = [box((0, 2 * i, 0), (2 ** i, 2 * i + 1, 1), name)
                   for i, name in enumerate(textures)]
        self.assertEqual(self.volumes(entity("worldspawn", *brushes)
                                      + entity("trigger_once", brushes[0])
                                      + entity("func_illusionary", brushes[0])
                                      + entity("func_door", brushes[1], targetname="gate")),
                         {"worldspawn": 1 + 2 + 4 + 8, "gate": 2})

    def test_a_level_of_clip_alone_draws_nothing_and_is_cut(self):
        level = scene({"box": [2, 2, 2], "contents": "clip"}, {"op": "subtract", "box": [1, 1, 9]})
        self.assertEqual(self.volumes(level), {"worldspawn": 6})
        self.assertEqual(self.report["triangles"], 0)

    def test_colliders_are_children_in_their_entitys_frame(self):
        points = [[[i, j, i % 2, i, j] for j in range(3)] for i in range(3)]
        door = {"name": "door", "origin": [10, 0, 0], "curves": [{"points": points}],
                "brushes": [{"box": [2, 4, 6], "position": [11, 2, 3]}]}
        glb = self.glb(scene(entities=[door]), "--collision")
        self.assertEqual([glb.json["nodes"][i]["name"] for i in glb.nodes["door"]["children"]],
                         ["door_curves", "door_1" + SUFFIX, "door_curve_collider-colonly"])
        (triangles,) = colliders(glb, "door")
        self.assertEqual({corner for triangle in triangles for corner in triangle},
                         {(x, y, z) for x in (0, 2) for y in (0, 6) for z in (0, -4)})

    def test_curves_collide_as_brushes_do(self):
        def floor(material, z):
            rows = "".join("( " + "".join(f"( {i} {j} {z} 0 0 ) " for j in range(3)) + ")\n"
                           for i in range(3))
            return f"{{\npatchDef2\n{{\n{material}\n( 3 3 0 0 0 )\n(\n{rows})\n}}\n}}\n"

        level = self.file("a.map", entity("worldspawn", floor("base/floor", 1),
                                          floor("common/clip", 2), floor("liquids/water", 3))
                          + entity("func_illusionary", floor("base/floor", 4)))
        saved = self.folder / "saved.json"
        self.build(level, "a.obj", "--save", saved)
        for source in level, saved:
            glb = Glb(self.build(source, "a.glb", "--collision")[0])
            (triangles,) = colliders(glb, "worldspawn", "-colonly")
            self.assertEqual({corner[1] for triangle in triangles for corner in triangle}, {1, 2})
            self.assertEqual(list(colliders(glb, "func_illusionary", "-colonly")), [])

    def test_a_sliver_that_rounds_flat_is_left_out(self):
        level = scene({"box": [1, 1, 1]}, {"box": [0.00025, 1, 1], "position": [60000, 0, 0]})
        self.assertEqual(self.volumes(level), {"worldspawn": 1})
        self.assertEqual(self.report["colliders"], 1)

    def test_the_file_does_not_depend_on_the_edits_or_threads(self):
        saved = self.folder / "saved.json"
        edited, _ = self.build(SAMPLE, "edited.glb", "--collision", "--edits", SIEGE,
                               "--save", saved, "--threads", 2)
        rebuilt, _ = self.build(saved, "rebuilt.glb", "--collision", "--threads", 1)
        self.assertTrue(edited.read_bytes() == rebuilt.read_bytes())

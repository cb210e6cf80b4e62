"""No exported triangle is flat or flipped, wherever rounding to floats would make it so."""

import json
import math
import random
import struct
from collections import Counter

from levels import Glb, LevelTest, scene

FAR = (5000, -30000, 60000)  # floats there are 62 times as coarse as the grid


def minus(a, b):
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def normal(corners):
    u, v = minus(corners[1], corners[0]), minus(corners[2], corners[0])
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


def glb_primitives(path):
    """Each one's material and triangles. A corner has a position, and unless it is a collider's, a
    normal and texture coordinates."""
    glb = Glb(path)
    for mesh in glb.json.get("meshes", []):
        for primitive in mesh["primitives"]:
            views = [glb.view(glb.json["accessors"][index]["bufferView"])
                     for index in (primitive["attributes"]["POSITION"], primitive["indices"])]
            material = primitive.get("material")
            vertices = list(struct.iter_unpack("<3f" if material is None else "<8f", views[0]))
            yield (None if material is None else glb.json["materials"][material]["name"],
                   [[vertices[i] for i in three] for three in struct.iter_unpack("<3I", views[1])])


def read_triangles(path):
    if path.suffix == ".glb":
        return [triangle for _, triangles in glb_primitives(path) for triangle in triangles]
    if path.suffix == ".stl":
        return [(facet[3:6], facet[6:9], facet[9:12])
                for facet in struct.iter_unpack("<12fH", path.read_bytes()[84:])]
    lines = [line.split() for line in path.read_text().splitlines()]
    lists = {key: [tuple(map(float, words[1:])) for words in lines if words[0] == key]
             for key in ("v", "vn")}
    return [[lists["v"][int(v) - 1] + lists["vn"][int(vn) - 1]
             for v, _, vn in (word.split("/") for word in words[1:])]
            for words in lines if words[0] == "f"]


def count_faults(triangles):
    """A triangle is flipped here if it points against the normal of any of its corners."""
    edges, faults = Counter(), Counter()
    for corners in triangles:
        a, b, c = (corner[:3] for corner in corners)
        edges.update([(a, b), (b, c), (c, a)])
        facing = normal(corners)
        if not any(facing):
            faults["flat"] += 1
        elif len(a) < len(corners[0]) and any(dot(facing, each[3:]) <= 0 for each in corners):
            faults["flipped"] += 1
    faults["open"] = sum(max(0, count - edges[b, a]) for (a, b), count in edges.items())
    return dict(+faults)


def random_brushes(seed, centre, count=14):
    """Turned boxes and round shapes, which cut one another."""
    chance = random.Random(seed)
    brushes = []
    for i in range(count):
        size = [chance.uniform(0.5, 2) for _ in range(3)]
        shape = chance.choice([{"box": size}, {"sphere": {"radius": size[0] / 2, "sides": 16}},
                               {"cylinder": {"radius": size[0] / 2, "height": 2, "sides": 24}}])
        brushes.append({**shape, "op": "subtract" if i % 3 == 2 else "add", "material": f"m{i}",
                        "position": [at + chance.uniform(-1, 1) for at in centre],
                        "rotation": [chance.uniform(0, 360) for _ in range(3)]})
    return brushes


class Slivers(LevelTest):
    def export(self, level, name, *options):
        mesh, self.report = self.build(self.file("a.json", level), name, *options)
        self.assertNotIn("flawed_triangles", self.report)
        return mesh

    def test_every_format_is_clean_and_closed(self):
        for seed, name in enumerate(("a.glb", "a.obj", "a.stl") * 2):
            for centre, scale in (((0, 0, 0), 1), ((900, 40, 7), 0.3), (FAR, 1), (FAR, 1e-3 / 3)):
                with self.subTest(seed=seed, name=name, centre=centre, scale=scale):
                    level = scene(*random_brushes(seed, centre))
                    triangles = read_triangles(self.export(level, name, "--scale", scale))
                    self.assertEqual(count_faults(triangles), {})
                    self.assertEqual(len(triangles), self.report["triangles"])

    def test_volume_and_area_stay(self):
        triangles = read_triangles(self.export(scene(*random_brushes(1, FAR)), "a.stl"))
        area = sum(math.hypot(*normal(corners)) for corners in triangles) / 2
        volume = sum(dot(normal(corners), minus(corners[0], FAR)) for corners in triangles) / 6
        self.assert_near(area, self.report["area"], 2e-3, "area")
        self.assert_near(volume, self.report["volume"], 5e-4, "volume")

    def test_every_format_has_the_same_triangles(self):
        level = scene(*random_brushes(2, FAR))
        stl = read_triangles(self.export(level, "a.stl"))
        glb = [[(each[0], -each[2], each[1]) for each in corners]
               for corners in read_triangles(self.export(level, "a.glb"))]
        self.assertEqual(sorted(map(sorted, glb)), sorted(map(sorted, stl)))

    def test_each_triangle_keeps_its_own_surface(self):
        """Every side has a material of its own, and a texture whose u is the box's own x."""
        chance = random.Random(3)
        turns = [chance.uniform(0, 360) for _ in range(40)]
        brushes = [{"box": [3, 0.5, 1 + i / 40], "position": FAR, "rotation": [0, 0, turn],
                    "sides": [{"material": f"{i} {side}", "u": [1, 0, 0, 0], "v": [0, 1, 1, 0]}
                              for side in range(6)]} for i, turn in enumerate(turns)]
        mesh = self.export(scene(*brushes), "a.glb")
        for name, triangles in glb_primitives(mesh):
            turn = math.radians(turns[int(name.split()[0])])
            corners = [corner for triangle in triangles for corner in triangle]
            errors = [abs((x - FAR[0]) * math.cos(turn) + (-z - FAR[1]) * math.sin(turn) - u)
                      for x, _, z, _, _, _, u, _ in corners]
            self.assertLess(max(errors), 0.004, name)
            self.assertEqual(len({corner[3:6] for corner in corners}), 1, name)

    def test_edits_leave_no_trace(self):
        brushes = random_brushes(4, FAR, 20)
        expected = self.export(scene(*brushes), "a.glb").read_bytes()
        edits = self.file("a.jsonl", "".join(json.dumps({"insert": brush, "at": 0}) + "\n"
                                             for brush in reversed(brushes)))
        self.assertTrue(self.export(scene(), "b.glb", "--edits", edits).read_bytes() == expected)

    def test_edges_that_four_triangles_share_stay_closed(self):
        cubes = [{"box": [1, 1, 2], "position": [FAR[0] + x, FAR[1] + y, FAR[2]]}
                 for x in (-1, 0, 1) for y in (-1, 0, 1) if (x + y) % 2 == 0]
        cutters = [{**brush, "op": "subtract", "scale": [0.5] * 3}
                   for brush in random_brushes(5, FAR, 30)]
        mesh = self.export(scene(*cubes, *cutters), "a.glb")
        self.assertEqual(count_faults(read_triangles(mesh)), {})

    def test_a_node_with_its_own_origin_is_clean(self):
        door = {"classname": "func_door", "origin": FAR, "brushes": random_brushes(6, FAR)}
        mesh = self.export(scene(entities=[door]), "a.glb", "--scale", 0.7)
        self.assertEqual(count_faults(read_triangles(mesh)), {})

    def test_colliders_are_clean(self):
        mesh = self.export(scene(*random_brushes(7, FAR, 6)), "a.glb", "--collision")
        self.assertGreater(self.report["colliders"], 0)
        self.assertEqual(count_faults(read_triangles(mesh)), {})

"""`kerf build --lights` and `--lightmap`."""

import itertools
import math

from levels import LevelTest, box, cubes, doom_box, entity

WORLD = entity("worldspawn", box((0, 0, 0), (64, 64, 64)))
EXTENSION = "KHR_lights_punctual"


def rotate(quaternion, vector):
    *axis, w = quaternion

    def cross(a, b):
        return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]

    twice = [2 * part for part in cross(axis, vector)]
    return [v + w * t + c for v, t, c in zip(vector, twice, cross(axis, twice))]


class Lights(LevelTest):
    def lights(self, level, *options):
        """Each with its `position` and `direction` in the level's axes."""
        gltf = self.glb(level, "--lights", *options).json
        found = []
        for parent in gltf["nodes"]:
            for node in (gltf["nodes"][child] for child in parent.get("children", ())):
                if "extensions" in node:
                    x, y, z = rotate(parent.get("rotation", (0, 0, 0, 1)),
                                     rotate(node.get("rotation", (0, 0, 0, 1)), (0, 0, -1)))
                    at = parent.get("translation", (0, 0, 0))
                    number = node["extensions"][EXTENSION]["light"]
                    found.append({**gltf["extensions"][EXTENSION]["lights"][number],
                                  "position": [at[0], -at[2], at[1]],
                                  "direction": [round(part, 4) for part in (x, -z, y)]})
        self.assertEqual(self.report["lights"], len(found))
        return found

    def test_a_point_light_has_its_place_colour_and_range(self):
        (light,) = self.lights(WORLD + entity("light", origin="32 64 96", light="384",
                                              _color="255 127.5 0"))
        self.assertEqual(light["type"], "point")
        self.assertEqual(light["position"], [32, 64, 96])
        self.assertEqual(light["color"], [1, 0.25, 0])
        self.assertEqual(light["range"], 384)
        # Quake gives 384 - 128 there, which is full brightness.
        self.assertAlmostEqual(light["intensity"] / 128 ** 2, 1)

    def test_surfaces_are_as_bright_at_any_scale(self):
        level = WORLD + entity("light", origin="0 0 96")
        (large,), (small,) = self.lights(level), self.lights(level, "--scale", "0.03125")
        self.assertAlmostEqual(small["intensity"], large["intensity"] / 32 ** 2)
        self.assertAlmostEqual(small["range"], large["range"] / 32)

    def test_a_spot_points_at_its_target_or_by_its_angles(self):
        aimed, turned = self.lights(
            WORLD + entity("light", origin="0 0 96", target="t", angle="60")
            + entity("info_null", targetname="t", origin="0 72 0")
            + entity("light", origin="0 0 96", mangle="180 0 0"))
        self.assertEqual(aimed["direction"], [0, 0.6, -0.8])
        self.assertAlmostEqual(aimed["spot"]["outerConeAngle"], math.radians(30))
        self.assertEqual(turned["type"], "spot")
        self.assertEqual(turned["direction"], [-1, 0, 0])

    def test_the_world_and_an_environment_light_are_suns(self):
        (sun,) = self.lights(entity("worldspawn", cubes("a"), _sunlight="128",
                                    _sunlight_mangle="90 -30 0"), "--scale", "0.5")
        self.assertEqual(sun["type"], "directional")
        self.assertEqual(sun["intensity"], 0.5)
        self.assertEqual(sun["direction"], [0, 0.866, -0.5])
        (sun,) = self.lights(WORLD + entity("light_environment", origin="0 0 96", pitch="-90",
                                            _light="255 255 0 256"))
        self.assertEqual(sun["color"], [1, 1, 0])
        self.assertEqual(sun["direction"], [0, 0, -1])

    def test_a_doom_light_reaches_as_far_as_its_box(self):
        (light,) = self.lights("Version 2\n" + entity("worldspawn", doom_box((0, 0, 0), (8, 8, 8)))
                               + entity("light", origin="0 0 96", light_radius="100 200 300"))
        self.assertEqual(light["range"], 200)

    def test_absurd_keys_give_a_valid_file(self):
        values = ("nan", "1e999", "-5", "0", "1e-300", "x", "1e30 1e30 1e30", "0 0 0")
        keys = ("light", "_light", "_color", "wait", "delay", "angle", "mangle", "light_radius")
        found = self.lights(WORLD + "".join(
            entity("light_spot", origin="0 0 96", **{key: value})
            for key, value in itertools.product(keys, values)))
        self.assertGreater(len(found), 40)

    def test_a_level_with_no_light_names_no_extension(self):
        self.assertNotIn("extensionsUsed", self.glb(WORLD, "--lights").json)


class Lightmap(LevelTest):
    def test_charts_are_two_texels_apart(self):
        glb = self.glb(entity("worldspawn", cubes(*"abcde")), "--lightmap-size", "64")
        charts = {}
        for primitive in glb.json["meshes"][0]["primitives"]:
            normals, places = (glb.read(primitive["attributes"][name])
                               for name in ("NORMAL", "TEXCOORD_1"))
            for normal, place in zip(normals, places):
                charts.setdefault((primitive["material"], normal), []).append(place)
        self.assertEqual(len(charts), 30)
        for a, b in itertools.permutations(charts.values(), 2):
            gaps = [min(p[k] for p in one) - max(p[k] for p in other)
                    for k in (0, 1) for one, other in ((a, b), (b, a))]
            self.assertGreaterEqual(max(gaps) * 64, 1.999)

    def test_an_atlas_that_is_too_small_is_refused(self):
        message = self.refusal(entity("worldspawn", cubes(*"a" * 40)), "--lightmap-size", "16")
        self.assertIn("has no room for 240 charts", message)

    def test_a_level_with_no_face_has_an_empty_one(self):
        self.glb(entity("worldspawn"), "--lightmap", "--inside-only")
        self.assertEqual(self.report["triangles"], 0)

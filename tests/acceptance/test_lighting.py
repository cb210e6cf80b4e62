"""Real levels with every option that makes them ready to light."""

import json

from harness import HERE, SANITIZED, SHARED, KerfTest, levels, needs_shared, run

E1M1 = SHARED / "levels/id_e1m1.map"


def inspect(*arguments):
    return json.loads(run("node", HERE / "inspect_glb.js", *arguments))


@needs_shared
class Lighting(KerfTest):
    def test_every_option_gives_valid_gltf_and_a_sound_lightmap(self):
        meshes = []
        for level in [E1M1] if SANITIZED else levels():
            mesh, report = self.build(level, f"{level.stem}.glb", "--scale", "0.03125", "--lights",
                                      "--inside-only", "--lightmap", "--chunk-size", "64",
                                      "--collision")
            meshes.append(mesh)
            lightmap = inspect("lightmap", mesh, report["lightmap_size"])
            with self.subTest(level.name):
                self.assertEqual(lightmap["overlaps"], 0)
                self.assertEqual(lightmap["outside"], 0)
                self.assertGreaterEqual(lightmap["used"], 0.6)
                self.assertAlmostEqual(lightmap["used"], report["lightmap_used"], delta=0.001)
                self.assertGreater(lightmap["evenness"], 0.9)
        self.assert_valid_glb(*meshes)

    def test_the_inside_is_all_that_the_entities_see(self):
        whole, before = self.build(E1M1, "whole.glb")
        inside, after = self.build(E1M1, "inside.glb", "--inside-only")
        self.assertFalse(after["leaks"])
        self.assertLess(after["area"], before["area"] * 2 / 3)
        self.assert_near(after["area"] + after["outside_area"], before["area"], 1e-9, "area")
        if not SANITIZED:
            rays = inspect("rays", whole, inside)
            self.assertGreater(rays["entities"], 300)
            self.assertEqual(rays["differing"], [])
            self.assertLess(len(rays["buried"]), rays["entities"] / 10)

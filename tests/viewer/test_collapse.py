"""What a cut severs falls, lands, keeps its look, and can be cut again."""

import json
import struct

from harness import SAMPLE
from playing import PlayTest

SAW, BLAST = 2, 0
FLOOR = {"box": [60, 60, 1], "position": [0, 0, -0.5], "material": "paving"}


def pillar(x, y=0):
    return {"box": [0.5, 0.5, 5], "position": [x, y, 2.5], "material": "brick"}


def leg(steps, yaw=0, pitch=0, tool=SAW, fires=0):
    return [steps, 0, 0, 0, yaw, pitch, tool, fires, 0, 0]


def sideways_stroke(yaw=0):
    return [leg(7, yaw - 1), leg(1, yaw, fires=1)]


def flat_image(red, green, blue):
    """A TGA file of one pixel."""
    return struct.pack("<3B5x4H2B3B", 0, 0, 2, 0, 0, 1, 1, 24, 0, blue, green, red)


class Collapse(PlayTest):

    def level(self, *brushes):
        path = self.folder / "pillars.json"
        start = {"classname": "info_player_start", "origin": "0 0 0.6"}
        path.write_text(json.dumps({"kerf": 1, "brushes": [FLOOR, *brushes], "entities": [start]}))
        return path

    def replay(self, level, legs, *options):
        path = self.folder / "route.json"
        path.write_text(json.dumps({"kerf_route": 1, "legs": legs}))
        return self.play("--route", path, *options, level=level, quality="low", shadows="off")

    def test_a_sawn_pillar_lands_and_the_scene_then_sleeps(self):
        result = self.replay(self.level(pillar(6)), sideways_stroke(), "--frames", "3000")
        self.assertEqual((result["parts_severed"], result["parts_alive"], result["bodies_awake"]),
                         (1, 1, 0))
        self.assertLess(result["frames_drawn"], 600)

    def test_a_cut_that_severs_nothing_drops_nothing(self):
        wall = {"box": [0.5, 9, 5], "position": [6, 0, 2.5]}
        result = self.replay(self.level(wall), [*sideways_stroke(), leg(20)])
        self.assertEqual((result["cuts"], result["parts_severed"]), (1, 0))
        self.assertGreater(result["objects_alive"], 0, "there were no chips")

    def test_the_part_has_the_images_of_its_own_materials(self):
        """Only the top of the pillar is of gold, so that image can show only on the part."""
        level = self.level(pillar(6), {"box": [0.7, 0.7, 1], "position": [6, 0, 4.6],
                                       "material": "gold"})
        pictures = set()
        for colour in (255, 0, 0), (0, 0, 255):
            (self.folder / "gold.tga").write_bytes(flat_image(*colour))
            result = self.replay(level, [*sideways_stroke(), leg(120, yaw=20)], "--textures",
                                 self.folder)
            self.assertEqual(result["parts_alive"], 1)
            pictures.add(result["picture"])
        self.assertEqual(len(pictures), 2)

    def test_the_oldest_parts_go_when_there_are_too_many(self):
        """One blast takes the foot from under a comb of 30 teeth."""
        teeth = [{"box": [0.08, 0.08, 5], "position": [6 + i % 5 * 0.1, i // 5 * 0.1 - 0.25, 3.9]}
                 for i in range(30)]
        foot = {"box": [0.6, 0.7, 0.1], "position": [6.2, 0, 1.4]}
        post = {"box": [0.3, 0.3, 1.4], "position": [6.2, 0, 0.7]}
        result = self.replay(self.level(post, foot, *teeth, pillar(0, 6)),
                             [leg(1, tool=BLAST, fires=1), leg(30), *sideways_stroke(90), leg(9)])
        self.assertGreater(result["parts_severed"], 24)
        self.assertEqual(result["parts_alive"], 24)

    def test_the_scenario_cuts_the_fallen_pillar_again_and_alike_every_time(self):
        first, second = (self.play("--scenario", "collapse", "--frames", "340", "--cycles", "2",
                                   level=self.level(pillar(7)), quality="low", shadows="off")
                         for _ in range(2))
        self.assertGreater(first["part_cuts"], 1)
        self.assertGreater(first["parts_severed"], 1)
        self.assertEqual(set(first["leaks"].values()), {0})
        self.assertEqual(first["counters"], second["counters"])
        self.assertTrue(first["picture"] == second["picture"])

    def test_the_scenario_ends_and_the_scene_then_sleeps(self):
        result = self.play("--scenario", "collapse", "--frames", "6000", "--size", "32x18",
                           level=self.level(pillar(7)), quality="low", shadows="off")
        self.assertEqual(result["bodies_awake"], 0)
        self.assertLess(result["frames_drawn"], 1200)

    def test_the_sample_s_monument_falls(self):
        result = self.play("--scenario", "collapse", "--frames", "70", level=SAMPLE, quality="low",
                           shadows="off")
        self.assertEqual((result["parts_severed"], result["parts_alive"]), (1, 1))

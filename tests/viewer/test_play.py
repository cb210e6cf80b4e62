"""The game, with no window."""

import json
import shutil

from harness import KERF, run
from playing import PlayTest


def leg(steps, forward=0, up=0, pitch=0, tool=0, fires=0, walks=0):
    return [steps, forward, 0, up, 0, pitch, tool, fires, walks, 0]


class Play(PlayTest):

    def route(self, *legs):
        path = self.folder / "route.json"
        path.write_text(json.dumps({"kerf_route": 1, "legs": legs}))
        return ["--route", path]

    def test_nothing_is_left_behind(self):
        for streaming in "off", "on":
            result = self.play("--cycles", "4", "--scenario", "mixed", "--frames", "45",
                               streaming=streaming, hud="on")
            self.assertGreater(result["objects_peak"], 0)
            self.assertEqual(result["leaks"],
                             {"objects": 0, "gl_objects": 0, "subscriptions": 0, "heap_bytes": 0})

    def test_a_wall_stops_a_walker_until_it_is_blown_open(self):
        walk = leg(120, forward=1, walks=1)
        x, _, z = self.play(*self.route(walk), shadows="off")["eye"]
        self.assertAlmostEqual(x, 7.6, delta=0.1)
        self.assertAlmostEqual(z, 1.55, delta=0.01)
        breach = [leg(1, pitch=-6, tool=3, fires=1), leg(260)] * 2
        self.assertGreater(
            self.play(*self.route(*breach, leg(110, forward=1, walks=1)), shadows="off")["eye"][0],
            8.5)

    def test_a_walker_climbs_stairs_but_no_high_ledge_and_fits_under_no_low_beam(self):
        stairs = [{"box": [12 - step * 0.6, 4, 0.25], "position": [8, 0, step * 0.25 + 0.125]}
                  for step in range(6)]
        floor = {"box": [40, 40, 1], "position": [0, 0, -0.5]}
        for height, z in (0.8, 1.9), (0.1, 3):
            level = self.folder / "stairs.json"
            level.write_text(json.dumps({
                "kerf": 1,
                "brushes": [floor, *stairs, {"box": [2, 4, height], "position": [9, 0, z]}],
                "entities": [{"classname": "info_player_start", "origin": "0 0 1"}]}))
            eye = self.play(*self.route(leg(120, forward=1, walks=1)), level=level,
                            shadows="off")["eye"]
            self.assertAlmostEqual(eye[0], 7.66, delta=0.05)
            self.assertAlmostEqual(eye[2], 1.5 + 1.55, delta=0.01)

    def test_a_charge_goes_off_in_other_hands_and_the_scene_then_sleeps(self):
        result = self.play(*self.route(leg(1, tool=3, fires=1), leg(1, tool=1)), "--frames", "6000",
                           shadows="off")
        self.assertEqual((result["cuts"], result["cuts_rejected"], result["bodies_awake"]),
                         (4, 0, 0))
        self.assertGreater(result["objects_alive"], 0)
        self.assertLess(result["frames_drawn"], 900)
        self.assertGreater(result["steps"] - result["frames_drawn"], 120, "the fuse was drawn")

    def test_a_texture_is_shown(self):
        plain = self.play()["picture"]
        shutil.copy(self.picture, self.folder / "brick.png")
        self.assertNotEqual(self.play("--textures", self.folder)["picture"], plain)

    def test_damaged_pages_are_counted(self):
        pages = self.folder / "yard.pages"
        run(KERF, "build", self.yard, "--pages", pages)
        whole = pages.read_bytes()
        pages.write_bytes(whole[:len(whole) // 2])
        self.assertGreater(self.play(level=pages)["page_failures"], 0)
        pages.write_bytes(whole[:100])
        self.assert_refused([pages], "index is damaged")
        pages.write_bytes(whole[:8] + b"\2" + whole[9:])
        self.assert_refused([pages], "needs a later version")

    def test_pages_and_a_mesh_are_written_together_or_not_at_all(self):
        nowhere = self.folder / "none"
        for mesh, pages in (self.folder, nowhere), (nowhere, self.folder):
            before = set(self.folder.iterdir())
            with self.assertRaisesRegex(AssertionError, "none/yard"):
                run(KERF, "build", self.yard, "-o", mesh / "yard.glb", "--pages",
                    pages / "yard.pages")
            self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_broken_level_s_journal_is_pointed_out(self):
        base = self.yard.read_text()
        header = json.dumps({"kerf_journal": 1, "format": "json", "level_bytes": len(base)})
        (self.folder / "torn.json.journal").write_text(f'{header}\n{base}\n[{{"item":2}}]\n')
        (self.folder / "torn.json").write_text("<<<<<<< HEAD\n" + base)
        self.assert_refused([self.folder / "torn.json"], "journal has unsaved edits")

    def test_mistakes_are_named(self):
        self.assert_refused([self.folder / "none.map"], "none.map")
        self.assert_refused([self.yard, *self.route(leg(1, tool=9))], "number 7 of leg 1")
        for option in "--record-route", "--screenshot":  # before the level is even read
            self.assert_refused(["none.map", option, self.folder / "no" / "a.png"], "cannot write")
        for words in ["--frames", "0"], ["--cycles", "0"], ["--film", ""]:
            self.assert_refused([self.yard, *words], words[0], status=2)
        for words, cause in ((["--set", "hud=1"], "on or off"), (["--set", "fog=on"], "retained"),
                             (["--scenario", "x"], "mixed"), (["--size", "9x9"], "WIDTHxHEIGHT")):
            self.assert_refused([self.yard, *words], cause, status=2)

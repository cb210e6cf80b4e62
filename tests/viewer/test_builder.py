"""What Builder costs, in counts, with no window."""

import json

from harness import KERF, SANITIZED, needs_shared, run
from playing import PlayTest

PANELS = ("--mode", "builder", "--size", "640x300")


class Builder(PlayTest):

    def build_mode(self, scenario, frames, *options, level=None, **settings):
        return self.play(*PANELS, "--scenario", scenario, "--frames", frames, *options, level=level,
                         quality="low", shadows="off", **settings)

    def boxes(self, count):
        level = self.folder / f"{count}.json"
        brushes = [{"box": [1, 1, 1], "position": [i % 60 * 2, i // 60 * 2, 0]}
                   for i in range(count)]
        level.write_text(json.dumps({"kerf": 1, "brushes": brushes}))
        return level

    def test_a_moving_camera_costs_no_index_kernel_or_heap(self):
        short, long = (self.play("--mode", "builder", "--size", "320x240", "--scenario", "route",
                                 "--frames", frames, quality="low", shadows="off", diagnostics="on")
                       for frames in (12, 60))
        self.assertEqual(long["scenes_drawn"], 60)
        self.assertGreater(long["rows_laid_out"], short["rows_laid_out"])
        self.assertEqual([long[name] for name in ("edits", "mesh_updates", "picks")], [0, 0, 0])
        self.assertEqual(long["index_rebuilds"], 1)
        for name in ("allocations", "triangles_rebuilt", "catalogue_patches"):
            self.assertEqual(long[name], short[name], name)

    def test_at_rest_there_is_no_frame(self):
        rested = self.build_mode("idle", 600, diagnostics="on")
        self.assertLessEqual(rested["frames_drawn"], 8)
        self.assertEqual(rested["scenes_drawn"], 1)

    def test_only_the_rows_in_sight_are_laid_out(self):
        few, many = (self.build_mode("browse", 8, level=self.boxes(n)) for n in (100, 3000))
        self.assertEqual(few["rows_laid_out"], many["rows_laid_out"])
        self.assertIn(many["rows_laid_out"], range(8, 8 * 12))
        self.assertEqual((many["index_rebuilds"], many["scenes_drawn"]), (1, 1))

    def test_keeping_the_picture_changes_no_pixel(self):
        kept, drawn = (self.build_mode("browse", 4, reuse=reuse) for reuse in ("on", "off"))
        self.assertEqual((kept["scenes_drawn"], drawn["scenes_drawn"]), (1, 4))
        self.assertEqual(kept["picture"], drawn["picture"])

    @needs_shared
    def test_a_dragged_door_shows_in_the_frame_of_its_input(self):
        level = self.yard if SANITIZED else self.scenario("room_grid_64x64_doors")
        pressed, moved, dragged = (self.build_mode("drag", n, level=level) for n in (2, 3, 12))
        self.assertEqual([(each["edits"], each["mesh_updates"], each["scenes_drawn"])
                          for each in (pressed, moved, dragged)],
                         [(0, 0, 1), (1, 1, 2), (10, 10, 11)])
        self.assertGreater(moved["upload_bytes"], pressed["upload_bytes"])
        self.assertLess(moved["triangles_rebuilt"] - pressed["triangles_rebuilt"], 500)
        self.assertEqual(dragged["index_rebuilds"], 1)
        self.assertEqual(list(self.folder.glob("*.journal")), [])

    def test_each_panel_has_a_zone_and_an_edit_a_span(self):
        capture = self.folder / "drag.kerf"
        for diagnostics in ("on", "off"):
            run(KERF, "record", "-o", capture, "--", KERF, "play", self.yard, "--headless", *PANELS,
                "--quality", "low", "--scenario", "drag", "--frames", 6, "--set",
                f"diagnostics={diagnostics}")
            report = json.loads(run(KERF, "report", capture, "--all", "--json"))
            zones = {zone["name"] for zone in report["zones"] if zone["owner"] == "ui"}
            self.assertLessEqual({"ui.hierarchy", "ui.inspector", "ui.palette", "ui.menus"}, zones)
            self.assertEqual(len(zones & {"ui.warnings", "ui.governor", "ui.telemetry"}),
                             3 if diagnostics == "on" else 0)
            self.assertEqual([(span["name"], span["count"]) for span in report["spans"]],
                             [("edit_to_screen", 3)])  # and the first, which is apart

    def test_nothing_is_left_behind(self):
        played = self.build_mode("drag", 4, "--cycles", 2, diagnostics="on")
        self.assertEqual(set(played["leaks"].values()), {0})

    def test_what_builder_cannot_do_is_refused(self):
        self.assert_refused([self.yard, "--mode", "edit"], "view or builder", 2)
        self.assert_refused([self.yard, "--scenario", "drag"], "needs --mode builder", 2)
        self.assert_refused([self.yard, *PANELS, "--scenario", "blast"], "Builder's scenarios", 2)
        self.assert_refused([self.yard, *PANELS, "--set", "streaming=on"], "does not stream", 2)

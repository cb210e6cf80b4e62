"""The HTML pages, in headless Chromium."""

import json
import shutil
import unittest
from pathlib import Path

from harness import KERF, SANITIZED, run
from made import GAUGE, Capture, LogTest

NAME = "</script><img src=x><!--"


class Page(LogTest):

    def page(self, log, name):
        run(KERF, "report", log, "-o", self.folder / name)
        return self.folder / name

    def browse(self, task, *pages):
        if SANITIZED:
            raise unittest.SkipTest("the plain build's pages are the same")
        seen = json.loads(run("node", Path(__file__).with_name("browse.mjs"),
                              shutil.which("chromium"), task, *pages))
        self.assert_has(seen, problems=[], images=0)
        return seen

    def game(self, ms=10, name="<i>run.kerf"):
        made = Capture()
        for frame in range(2000):
            made.worker("bake", 3)
            made.zone(NAME, {500: 60, 1500: 40}.get(frame, ms), NAME[:20])
            made.counter(GAUGE, NAME, frame % 7)
            made.gpu(NAME, frame, 7)
            if frame == 1500:
                made.span(NAME, 0, "note")
            made.frame()
        return made.save(self.folder / name)

    def test_a_long_log_keeps_its_spike_in_a_small_page(self):
        log = self.file("long.csv", "frame_ms\n" + "4\n" * 300001 + "77\n" + "4\n" * 10)
        text = self.page(log, "long.html").read_text()
        frames = json.loads(text.split("application/json>")[1].split("</script>")[0])["frames"]
        self.assertEqual((frames["stride"], max(frames["intervalUs"])), (2, 77000))

    def test_with_the_mouse(self):
        trace = ('[{"ph": "X", "ts": 0, "dur": 9}, '
                 '{"ph": "C", "ts": 1, "name": "n", "args": {"a": -1}}]')
        pages = [
            self.page(self.game(), "game.html"),
            self.page(self.file("t.json", trace), "trace.html"),
            self.page(self.file("one.csv", "frame_ms\n0\n"), "one.html")
        ]
        seen = self.browse("mouse", *pages)
        self.assert_has(seen, whole="0-2000", zoomed="500-1500", reset="0-2000", first="500",
                        clicked="1500", picked="500", passMs=7)
        self.assertIn(f"because of {NAME}", seen["causes"])
        self.assertIn(f"Note: {NAME}", seen["noted"])
        self.assertRegex(seen["range"], r"^Frames (59|60)\d to 1,(19|20)\d:")
        for key in "dragged", "scrolled":
            start, end = map(int, seen[key].split("-"))
            self.assertTrue(0 < start < end < 2000, seen)

    @unittest.skipIf(SANITIZED, "it is slow there")
    def test_an_hour_with_the_keyboard(self):
        made = Capture()
        for frame in range(216000):
            with made.within("update"):
                made.zone("physics", 3 + frame % 10 / 10)
                for _ in range(5):
                    made.zone("agent", 0.05)
            made.zone("draw", 13)
            if frame in (1000, 200000):
                made.zone("save", 1500)
            made.frame()
        page = self.page(made.save(self.folder / "hour.kerf"), "hour.html")
        self.assertLess(page.stat().st_size, 25e6)
        seen = self.browse("keyboard", page)
        self.assert_has(seen, opened=["123457", 16.95], inFrame="1 in view", inRun="2 in view",
                        byWorst=["save", "draw", "update", "physics", "agent"])
        self.assertAlmostEqual(seen["magnifiedMs"], 16.95 / 2, delta=0.01)
        self.assertEqual(seen["byLeast"], seen["byWorst"][::-1])
        self.assertRegex(seen["found"], r"^Frames 199,9\d\d to 200,0\d\d:")
        self.assertRegex(seen["range"], r"^Frames 54,000 to 161,999:")
        self.assertRegex(seen["omissions"], r"of 1,728,002 zones: those under 56.3 us")

    def test_a_comparison(self):
        page = self.folder / "compare.html"
        base, new = ([self.game(ms + i / 100, f"{ms}-{i}.kerf") for i in range(3)]
                     for ms in (10, 12))
        self.json("compare", "--base", *base, "--new", *new, "-o", page, status=3)
        self.assert_has(self.browse("comparison", page), title="Result: slower", plots=2,
                        zones=[NAME])

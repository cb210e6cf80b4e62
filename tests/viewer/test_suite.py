"""The suite, short and on counts alone, and the reel."""

import json
import sys

from harness import KERF, ROOT, run
from playing import PlayTest


class Scripts(PlayTest):

    def script(self, name, *options):
        run("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", sys.executable,
            ROOT / "scripts" / name, "--kerf", KERF, "--level", self.yard, "-o", self.folder,
            "--size", "64x36", "--quality", "low", *options)

    def test_the_budgets_on_counts_hold(self):
        self.script("suite.py", "--assert", "--counts-only", "--frames", "240")
        runs = json.loads((self.folder / "suite.json").read_text())["runs"]
        counters = {row["scenario"]: row["play"]["counters"] for row in runs}
        self.assertEqual(len(runs), 11)
        for tool in "blast", "drill", "saw", "charge", "flame":
            self.assertGreater(counters[tool]["triangles_rebuilt"],
                               counters["idle"]["triangles_rebuilt"], tool)

    def test_the_reel_has_every_tool(self):
        self.script("reel.py", "--frames", "6")
        self.assertEqual((self.folder / "index.html").read_text().count("<img"), 15)
        self.assertEqual(len(list(self.folder.glob("*.png"))), 15)

"""Plays as a user would, with small pictures."""

import json
import os
import shutil
import subprocess
import unittest

from harness import KERF, KerfTest, run

# A closed room, with pillars that cast shadows, rooms far off, and lamps in each.
YARD = {
    "kerf": 1,
    "brushes": [
        brush for x in range(-60, 61, 30) for y in range(-60, 61, 30) for brush in (
            {"box": [20, 20, 8], "position": [x, y, 3], "material": "stone"},
            {"op": "subtract", "box": [16, 16, 6], "position": [x, y, 3], "material": "brick"},
            {"cylinder": {"radius": 0.5, "height": 6, "sides": 64}, "position": [x + 3, y + 3, 3]})
    ],
    "entities": [{"classname": "info_player_start", "origin": "0 0 1"},
                 {"classname": "info_player_coop", "origin": "30 30 1",
                  "angle": "90"}, *({"classname": "light", "origin": f"{x} {y} 3"}
                                    for x in (-5, 5, 27) for y in (-5, 6, 28))],
}


class PlayTest(KerfTest):

    def setUp(self):
        super().setUp()
        self.yard = self.folder / "yard.json"
        self.yard.write_text(json.dumps(YARD))
        self.picture = self.folder / "last.png"

    def play(self, *options, level=None, quality="high", **settings):
        """The result also has each counter, and the last frame's PNG as `picture`."""
        words = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
        result = json.loads(
            run(KERF, "play", level or self.yard, "--headless", "--json", "--size", "96x54",
                "--quality", quality, "--screenshot", self.picture, *words, *options))
        return {**result, **result["counters"], "picture": self.picture.read_bytes()}

    def assert_refused(self, words, cause, status=1):
        done = subprocess.run([KERF, "play", "--headless", *words], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(cause, done.stderr)


@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "it needs Xvfb and xdotool")
class WindowTest(PlayTest):
    """Under a virtual display of its own."""

    def start(self, *command):
        process = self.enterContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.variables))
        self.addCleanup(process.terminate if command[0] == "Xvfb" else process.kill)
        return process

    def setUp(self):
        super().setUp()
        self.variables = {**os.environ, "SDL_VIDEODRIVER": "x11"}
        display = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0",
                             "900x560x24")
        self.variables["DISPLAY"] = ":" + display.stdout.readline().strip()

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *words], env=self.variables, check=True, timeout=60,
                              capture_output=True, text=True).stdout

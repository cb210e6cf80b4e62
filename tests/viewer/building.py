"""Works Builder's real window as a designer would. Set KERF_SHOTS to a folder for pictures."""

import json
import os
import time

from harness import KERF
from playing import WindowTest

# In a window of 900x560.
ADD_BOX, CUT_BOX, SIZE = (60, 66), (174, 66), (710, 162)
MIDDLE = (450, 280)


def row(number):
    """Of the hierarchy."""
    return 120, 214 + 18 * number


class BuilderTest(WindowTest):

    def setUp(self):
        super().setUp()
        self.level = self.folder / "room.json"
        self.journal = self.folder / "room.json.journal"

    def open(self, *options):
        shot = os.path.join(os.environ.get("KERF_SHOTS", self.folder), f"{self.id()}.png")
        self.viewer = self.start(KERF, "play", self.level, "--size", "900x560", "--json",
                                 "--screenshot", shot, *options)
        self.xdotool("windowfocus", "--sync", self.await_title("Kerf Builder"))

    def await_title(self, pattern):
        return self.xdotool("search", "--sync", "--onlyvisible", "--name", pattern).split()[0]

    def await_lines(self, ending, count):
        """Until the journal has that many. The deadline is only for a run that has gone wrong."""
        deadline = time.monotonic() + 120
        while not self.journal.exists() or self.journal.read_text().count(ending) < count:
            self.assertLess(time.monotonic(), deadline, f"line {count} of {ending!r} never came")
            time.sleep(0.02)

    def await_steps(self, count):
        self.await_lines("}]\n", count)

    def click(self, at):
        self.xdotool("mousemove", *map(str, at), "click", "1")

    def fill(self, at, *numbers):
        self.click(at)
        self.xdotool("type", "--", "\t".join(map(str, numbers)) + "\r")

    def drag(self, start, end):
        self.xdotool("mousemove", *map(str, start), "mousedown", "1", "mousemove", *map(str, end),
                     "mouseup", "1")

    def finish(self, *keys):
        self.xdotool("key", *keys)
        played = json.loads(self.viewer.communicate(timeout=60)[0])
        self.assertEqual(self.viewer.returncode, 0)
        return played

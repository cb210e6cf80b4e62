import re
import shutil
import unittest
from os import environ
from subprocess import DEVNULL, PIPE

from captures import KERF, CaptureTest
from harness import SANITIZED


@unittest.skipIf(SANITIZED, "a sanitized build has no library to preload")
@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("glxgears"), "needs Xvfb and glxgears")
class Preload(CaptureTest):
    def test_glxgears_agrees(self):
        server = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                            "-screen", "0", "320x240x24", stdout=PIPE, stderr=DEVNULL)
        display = ":" + server.stdout.readline().strip()
        recorder = self.start(KERF, "record", "-o", self.capture, "--preload", "--", "glxgears",
                              stdout=PIPE, env={**environ, "DISPLAY": display})
        own = int(re.match(r"(\d+) frames in", recorder.stdout.readline())[1])
        recorder.terminate()
        recorder.wait(30)
        rows = self.rows()
        # It reports after the first frame to end five seconds or more from its start.
        counted = sum(float(row["time_s"]) < 5 for row in rows)
        self.assert_near(counted, own, 0.05, "frames")
        self.assertGreaterEqual(len(rows), own)
        self.assertGreater(int(rows[0]["per_frame.allocations"]), 0)

import re
import shutil
import sys
import unittest
from os import environ
from subprocess import DEVNULL, PIPE

from captures import KERF, CaptureTest
from harness import SANITIZED

LOADER = """
import sys
from ctypes import CDLL, CFUNCTYPE, c_int, c_void_p
library = CDLL(sys.argv[1])
library.eglGetProcAddress.restype = CFUNCTYPE(c_int, c_void_p, c_void_p)
print(library.eglGetProcAddress(b"eglSwapBuffers")(None, None),
      library.eglSwapBuffers(None, None), library.SDL_GL_SwapWindow(None))
"""


@unittest.skipIf(SANITIZED, "a sanitized build has no library to preload")
class Preload(CaptureTest):
    def test_swaps_that_are_looked_up_count_once(self):
        done = self.record(sys.executable, "-c", LOADER, environ["KERF_MOCK_GRAPHICS"],
                           flags=["--preload"])
        self.assertEqual((done.stdout, len(self.rows())), ("1 1 1\n", 3), done.stderr)

    @unittest.skipUnless(shutil.which("Xvfb") and shutil.which("glxgears"), "no Xvfb or glxgears")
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

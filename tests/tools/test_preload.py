"""kerf record --preload, on the programs in preload/, which draw with a mock of SDL and EGL."""

import json
import platform
import re
import shutil
import statistics
import subprocess
import sys
import unittest
from os import environ
from pathlib import Path
from subprocess import DEVNULL, PIPE

from captures import KERF, CaptureTest, kerf

BUILT = Path(environ["KERF_PRELOADED"])
GAME, HOST, GRAPHICS = BUILT / "game", BUILT / "host", BUILT / "libmock_graphics_1.so"
# Elsewhere a plug-in's lazy imports are left as they are.
LAZY_FRAMES = 10 if platform.machine() == "x86_64" else 0

LOADER = """
import sys
from ctypes import CDLL, CFUNCTYPE, c_int, c_void_p
library = CDLL(sys.argv[1])
library.eglGetProcAddress.restype = CFUNCTYPE(c_int, c_void_p, c_void_p)
print(library.eglGetProcAddress(b"eglSwapBuffers")(None, 8),
      library.eglSwapBuffers(None, c_void_p(8)), library.SDL_GL_SwapWindow(c_void_p(8)))
"""


class PreloadTest(CaptureTest):
    def preload(self, *command, **options):
        done = self.record(*command, flags=["--preload"], **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def frames_by_window(self):
        windows = [int(row["window"]) for row in self.rows()]
        return {window: windows.count(window) for window in windows}

    def report(self):
        return json.loads(kerf("report", self.capture, "--all", "--json").stdout)


class GpuTime(PreloadTest):
    def times(self, version, renderer="a card"):
        self.preload(BUILT / "preloaded_timed",
                     env={**environ, "MOCK_VERSION": version, "MOCK_RENDERER": renderer})
        return self.report()["streams"][0]["gpu"]

    def test_each_frame_gets_its_own_without_waiting(self):
        times = self.times("4.6 (Core Profile)")
        self.assertEqual((times["mean_ms"], times["max_ms"]), (14, 27))

    def test_an_old_driver_or_a_software_renderer_has_none(self):
        for driver in ("2.1", "a card"), ("OpenGL ES 3.0", "a card"), ("4.5", "llvmpipe (LLVM)"):
            self.assertIsNone(self.times(*driver))
            self.assertIn("GPU time is unavailable", kerf("report", self.capture).stdout)


class ItChangesNothing(PreloadTest):
    def assert_unchanged(self, *command, frames, **options):
        """Returns what the command prints, which is the same with and without --preload."""
        alone = subprocess.run(command, capture_output=True, text=True, check=True, **options)
        self.assertEqual(self.preload(*command, **options), alone.stdout)
        self.assertEqual(len(self.rows()), frames)
        return alone.stdout

    def test_a_plugin_draws_however_it_is_loaded_and_linked(self):
        for scope in "local", "global", "deep":
            for name, frames in ("lazy", LAZY_FRAMES), ("now", 10), ("no_plt", 10):
                with self.subTest(scope=scope, plugin=name):
                    plugin = BUILT / f"plugin_{name}.so"
                    printed = self.assert_unchanged(HOST, scope, plugin, frames=frames)
                    self.assertIn("weak: absent\nown scope: found\nno window: -1\n1 1 1", printed)

    def test_each_plugin_gets_the_copy_of_sdl_that_the_loader_gives_it(self):
        plugins = BUILT / "plugin_now.so", BUILT / "plugin_other_copy.so"
        for scope, copy in ("local", 2), ("global", 1), ("deep", 2):
            with self.subTest(scope):
                printed = self.assert_unchanged(HOST, scope, *plugins, frames=10 + LAZY_FRAMES)
                self.assertTrue(printed.endswith(f"{copy} and {copy}\n"), printed)

    def test_dlsym_dlerror_and_errno_say_the_same(self):
        printed = self.assert_unchanged(BUILT / "lookups", GRAPHICS, frames=3)
        self.assertIn("weak absent\nglXGetProcAddress absent", printed)
        self.assertIn("dlopen: no such library", printed)
        self.assertIn("the same function: 1, 1", printed)

    def test_swaps_that_are_looked_up_count_once(self):
        printed = self.assert_unchanged(sys.executable, "-c", LOADER, GRAPHICS, frames=3)
        self.assertEqual(printed, "1 1 1\n")

    def test_every_call_is_a_frame_and_keeps_its_result(self):
        self.assertEqual(self.assert_unchanged(GAME, "calls", frames=4), "1 1 1 1 0\n")
        self.assertEqual(self.frames_by_window(), {1: 4})

    @unittest.skipIf([int(part) for part in platform.libc_ver()[1].split(".")] < [2, 34],
                     "the mock overlay needs glibc 2.34")
    def test_an_overlay_that_is_preloaded_too_still_works(self):
        env = {**environ, "LD_PRELOAD": str(BUILT / "overlay.so")}
        self.assertEqual(self.assert_unchanged(GAME, "few", frames=10, env=env), "overlay " * 10)
        printed = self.assert_unchanged(HOST, "local", BUILT / "plugin_now.so", frames=10, env=env)
        self.assertIn("the overlay saw a lookup", printed)

    def test_a_programs_own_meter_and_capture_stay_its_own(self):
        own = self.folder / "own.kerf"
        printed = self.assert_unchanged(GAME, "meter", frames=21,
                                        env={**environ, "KERF_CAPTURE": str(own)})
        self.assertEqual(printed, "started: 1\nframes: 10, figures: 0\n")
        self.assertEqual(sorted(self.folder.glob("own*")), [own])
        self.capture = own
        self.assertEqual(len(self.rows()), 10)

    def test_a_child_is_measured_after_fork_and_after_exec(self):
        self.assert_unchanged(GAME, "fork", frames=15)
        meters = [row["meter"] for row in self.rows()]
        self.assertEqual(sorted(meters.count(meter) for meter in set(meters)), [2, 3, 10])


class Windows(PreloadTest):
    def test_each_has_its_own_frames_and_allocations(self):
        self.preload(GAME, "two")
        self.assertEqual(self.frames_by_window(), {1: 100, 2: 100})
        later = [row for row in self.rows() if int(row["frame"]) > 1]
        self.assertEqual({row["per_frame.allocated_bytes"] for row in later}, {"1000"})

    def test_each_is_a_stream_of_the_same_name_in_every_form(self):
        self.preload(GAME, "two")
        pid = self.rows()[0]["pid"]
        self.trace()
        for log in self.capture, self.folder / "frames.csv", self.folder / "trace.json":
            report = json.loads(kerf("report", log, "--all", "--json").stdout)
            self.assertEqual({stream["name"]: stream["frames"] for stream in report["streams"]},
                             {f"{pid}/window1": 100, f"{pid}/window2": 100})
            report = json.loads(kerf("report", log, "--stream", "window2", "--json").stdout)
            self.assertEqual([stream["name"] for stream in report["streams"]], [f"{pid}/window2"])

    def test_threads_lose_no_frame_and_do_not_decide_the_numbers(self):
        self.preload(GAME, "threads")
        self.assertEqual(self.frames_by_window(), {1: 1000, 2: 1001})

    def test_a_replacement_carries_on(self):
        self.preload(GAME, "replace")
        self.assertEqual(self.frames_by_window(), {1: 40})

    def test_the_time_that_one_is_closed_is_no_frame_of_its(self):
        self.preload(GAME, "reopen")
        self.assertEqual(self.frames_by_window(), {1: 2, 2: 20})
        rows = self.rows()
        pause, reopened = rows[11], rows[12]
        self.assertGreaterEqual(float(pause["frame_ms"]), 299)
        began_s = float(reopened["time_s"]) - float(reopened["frame_ms"]) / 1000
        self.assertAlmostEqual(began_s, float(pause["time_s"]), 6)

    def test_sdl_1_has_one(self):
        self.preload(GAME, "sdl1")
        self.assertEqual(self.frames_by_window(), {1: 2})


class Times(PreloadTest):
    def test_cpu_time_is_work_and_neither_sleep_nor_the_drivers_spinning(self):
        """The work is measured out on the thread's own clock, so other load does not change it."""
        for own, drawing, spinning in (5, 0, 0), (20, 0, 0), (5, 0, 15), (2, 8, 15):
            with self.subTest(own=own, drawing=drawing, spinning=spinning):
                self.preload(GAME, "capped", str(own), str(drawing), str(spinning))
                cpu_ms = statistics.median(float(row["cpu_ms"]) for row in self.rows())
                self.assertGreater(cpu_ms, own + drawing - 0.5)
                self.assertLess(cpu_ms, own + drawing + 5)

    def test_the_first_frame_is_all_of_start_up_and_is_not_marked(self):
        self.preload(GAME, "slow")
        rows = self.rows()
        self.assertGreaterEqual(float(rows[0]["frame_ms"]), 299)
        self.assertEqual({row["ends_start_up"] for row in rows}, {"0"})
        self.assertNotIn("marked", kerf("report", self.capture).stdout)

    def start_display(self):
        server = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                            "-screen", "0", "320x240x24", stdout=PIPE, stderr=DEVNULL)
        return {**environ, "DISPLAY": ":" + server.stdout.readline().strip()}

    @unittest.skipUnless(shutil.which("Xvfb") and shutil.which("vkcube"), "no Xvfb or vkcube")
    def test_vkcube_has_its_frames_and_the_validation_layer_is_silent(self):
        variables = {**self.start_display(), "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
                     "VK_LOADER_DEBUG": "layer"}
        done = self.record("vkcube", "--c", "40", "--width", "64", "--height", "64",
                           flags=["--preload"], env=variables)
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertRegex(done.stderr, '(?i)insert.* device layer "VK_LAYER_KHRONOS_validation"')
        self.assertNotRegex(done.stderr, "VUID|Validation (Error|Warning)")
        self.assertEqual(self.frames_by_window(), {1: 40})
        self.assertGreater(self.report()["streams"][0]["gpu"]["p50_ms"], 0)
        self.assertEqual(self.report()["gpu_passes"][0]["count"], 40)

    @unittest.skipUnless(shutil.which("Xvfb") and shutil.which("glxgears"), "no Xvfb or glxgears")
    def test_glxgears_agrees(self):
        recorder = self.start(KERF, "record", "-o", self.capture, "--preload", "--", "glxgears",
                              stdout=PIPE, env=self.start_display())
        own = int(re.match(r"(\d+) frames in", recorder.stdout.readline())[1])
        recorder.terminate()
        recorder.wait(30)
        rows = self.rows()
        # It reports after the first frame to end five seconds or more from its first.
        counted = sum(float(row["time_s"]) < float(rows[0]["time_s"]) + 5 for row in rows)
        self.assert_near(counted, own, 0.05, "frames")
        self.assertGreaterEqual(len(rows), own)
        self.assertGreater(int(rows[0]["per_frame.allocations"]), 0)

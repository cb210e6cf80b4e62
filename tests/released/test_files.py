"""The commands read a released version's files whole, and answer with that version's keys."""

import json
import subprocess
from pathlib import Path

from harness import KERF, VIEWER_VARIABLES, KerfTest, needs_viewer

SAMPLES = Path(__file__).resolve().parent / "0.1"

# The floor, the wall, the eight other solids in their order, the water and the gate.
YARD_VOLUME = 400 + 8 + 1 + 4 + 2 + 4 + 1 + 4.5 + 4.5 + 1 + 4 + 0.5


def times(usual, worst, **more):
    return {"p50_ms": usual, "p95_ms": usual, "p99_ms": worst, "max_ms": worst, **more}


def zone(name, owner, total, own):
    return {"name": name, "owner": owner, "count": 20, "total_ms": total, "self_ms": own}


# After one frame of start-up, 20 of 10 ms: 1 in `step`, 2 in `physics` within that, and 7 in
# `swap`. In frame 12 `physics` takes 42. Odd frames are active, and allocate three times.
RUN = {
    "verdict": "unknown", "complete": True, "sampled": False, "notes": [], "bench": [],
    "run": {"level": "release", "setting.scene": "yard"},
    "budget_ms": 1000 / 60, "stream": ..., "no_zone_ms": 0,
    "streams": [times(10, 50, name=..., frames=20, mean_ms=12, late_frames=1, budget_held=False,
                      low_1_percent_fps=20, low_0_1_percent_fps=20, cpu=times(3, 43, mean_ms=5),
                      gpu=times(4, 4), start_up={"origin": "marked", "frames": 1, "ms": 10})],
    "owners": [{"name": name, "frame_thread_ms": ms, "workers_ms": 0}
               for name, ms in [("wait", 140), ("physics", 80), ("simulation", 20)]],
    "zones": [zone("swap", "wait", 140, 140),
              {**zone("physics", "physics", 80, 80), "start_up_ms": 2, "workers": None,
               "frame_thread": times(2, 42), "quiet": {"count": 10, "self_ms": 60}},
              zone("step", "simulation", 100, 20)],
    "spans": [{"name": "load", "first_ms": 30}],
    "gpu_passes": [times(4, 4, name="shadows", count=20, mean_ms=4)],
    "counters": [
        {"name": "bodies", "kind": "gauge", "unit": "", "availability": "collected", "start_up": 0,
         "change": 20, "last": 20, "mean": 10.5, "peak": 20, "resets": 0, "saturated": False},
        {"name": "draws", "kind": "per_frame", "change": 100, "last": 5},
        {"name": "allocations", "kind": "cumulative", "change": 30, "peak": 3}],
    "hitch_count": 1,
    "hitches": [{"frame": 12, "time_s": 0.12, "ms": 50, "typical_ms": 10, "machine": False,
                 "zones": [{"name": "physics", "value": 42, "typical": 2}], "counters": []}],
    "events": [{"time_s": 0.17, "text": "a blast"}],
}


class Released(KerfTest):
    def kerf(self, *words, status=0, **options):
        done = subprocess.run([KERF, *words, "--json"], cwd=SAMPLES, capture_output=True,
                              text=True, timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn(": warning: ", done.stderr)
        return json.loads(done.stdout)

    def assert_holds(self, found, wanted, path="the answer"):
        """An object may have gained keys. `...` stands for any value."""
        if isinstance(wanted, dict):
            for key, value in wanted.items():
                self.assertIn(key, found, path)
                self.assert_holds(found[key], value, f"{path}.{key}")
        elif isinstance(wanted, list):
            self.assertEqual(len(found), len(wanted), path)
            for i, value in enumerate(wanted):
                self.assert_holds(found[i], value, f"{path}[{i}]")
        elif isinstance(wanted, float):
            self.assertAlmostEqual(found, wanted, delta=1e-3, msg=path)
        elif wanted is not ...:
            self.assertEqual(found, wanted, path)

    def test_the_scene(self):
        built = self.kerf("build", "yard.json", "-o", self.folder / "yard.obj")
        self.assert_holds(built, {"brushes": 15, "volume": YARD_VOLUME, "area": 1013.2916,
                                  "warnings": 0, "triangles": ..., "build_ns": ...})
        lines = [line.split() for line in (self.folder / "yard.obj").read_text().splitlines()]
        self.assertEqual({words[1] for words in lines if words[:1] in (["o"], ["usemtl"])},
                         {"worldspawn", "worldspawn_curves", "gate",
                          "default", "brick", "grass", "sign", "stone", "water", "cloth"})

    def test_the_edit_stream(self):
        """A pit, a crate and a window are made, the door cuts no more, and the ramp goes."""
        built = self.kerf("build", "yard.json", "--edits", "edits.jsonl",
                          "-o", self.folder / "yard.stl")
        self.assert_holds(built, {"brushes": 17, "volume": YARD_VOLUME - 4 + 8 - 0.5 + 1 - 1,
                                  "edits": 6, "edit_p50_ns": ..., "edit_p99_ns": ...,
                                  "edit_max_ns": ...})

    def test_the_captures_and_the_dump(self):
        for name in ["plain.kerf", "packed.kerf", "game.dump"]:
            with self.subTest(name):
                report = self.kerf("report", name)
                kind = "dump" if name.endswith(".dump") else "capture"
                self.assert_holds(report, {**RUN, "format": kind})
                self.assert_holds(report["findings"][0], {
                    "kind": "quiet_zone", "name": "physics", "follows": None, "cost_ms": 60,
                    "text": ...})

    def test_the_budgets(self):
        def check(figure, of, value, **more):
            return {"figure": figure, "of": of, "value": value, "baseline": None, "passed": True,
                    "result": "passed", "reason": None, **more}
        gate = self.kerf("gate", "packed.kerf", "--budgets", "budgets.json",
                         "--baseline", "plain.kerf", status=3)
        self.assert_holds(gate, {"passed": False, "result": "failed", "notes": ..., "checks": [
            check("frame.p95_ms", None, 10, max=16.7),
            check("frame.count", None, 20, min=10),
            check("zone.self_ms", "physics", 4, max_increase_percent=5, baseline=4),
            check("quiet.count", "allocations", 0, max=0),
            check("counter.peak", "bodies", 20, max=15, passed=False, result="failed", reason=...)
        ]})

    def test_a_comparison(self):
        compared = self.kerf("compare", "--base", "plain.kerf", "--new", "packed.kerf", status=4)
        self.assert_holds(compared, {"result": "inconclusive", "reasons": ..., "notes": ...,
                                     "base_runs": 1, "new_runs": 1, "min_change_percent": 3,
                                     "zones": ..., "counters": ...})
        self.assert_holds(compared["figures"][0], {
            "figure": "frame.mean_ms", "name": None, "base": 12, "new": 12, "change_percent": 0,
            "low_percent": None, "high_percent": None, "clear": False})

    def play(self, *words):
        return self.kerf("play", *words, "--headless", "--size", "64x36", "--quality", "low",
                         env=VIEWER_VARIABLES)

    @needs_viewer
    def test_the_route(self):
        self.assert_holds(self.play("yard.json", "--route", "route.json"), {
            "frames_drawn": 21, "tier": 2, "tier_name": "low", "reason": ..., "own_p99_ms": ...,
            "eye": [-7.0641, -13.6306, 14.4659], "counters": {"steps": 20, "cuts": 1}})

    @needs_viewer
    def test_the_pages(self):
        self.assert_holds(self.play("yard.pages", "--frames", "5")["counters"],
                          {"page_reads": 8, "page_failures": 0, "triangles_dropped": 0})

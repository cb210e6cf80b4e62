"""Runs `kerf bench` as a user would."""

import json
import os
import pty
import subprocess

from harness import KERF, KerfTest

MODES = ["stable", "dirty", "incremental_dirty", "incremental_middle", "fragments"]
MISSING = {"kernel": "reference", "status": "missing"}
CUT = ("--scenario", "single_center_cut")
TIMES = ["min_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns"]
FIELDS = {"kernel", "mode", "scenario", "brushes", "iterations", "warmup_iterations", "mean_ns",
          *TIMES, "triangles", "volume", "fragments", "warnings"}

# Every shape and operation, within turned, scaled and mirrored groups.
NESTED = [
    {"box": [8, 8, 2], "rotation": [0, 0, 20]},
    {"position": [1, 0, 1], "rotation": [10, 0, 30], "scale": [1, -2, 1], "group": [
        {"sphere": {"radius": 2, "sides": 6}},
        {"group": []},
        {"op": "subtract", "cone": {"radius": 1, "height": 5, "sides": 5}},
        {"op": "intersect", "position": [0.1, 0, 0], "group": [{"box": [3, 3, 3]}]}]},
    {"op": "subtract", "box": [1, 1, 9], "rotation": [0, 0.6, 0, 0.8]},
    {"wedge": [2, 2, 2], "position": [-3, 0, 1.5]},
    {"op": "intersect", "cylinder": {"radius": 4.5, "height": 9, "sides": 7}}]


class BenchTest(KerfTest):
    def scene(self, name, brushes):
        path = self.folder / name
        path.write_text(json.dumps({"kerf": 1, "brushes": brushes}))
        return path

    def launch(self, *arguments, stderr=subprocess.PIPE, **variables):
        inherited = {key: value for key, value in os.environ.items() if "KERF_BENCH" not in key}
        return subprocess.run([KERF, "bench", *map(str, arguments)], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=stderr, timeout=300,
                              env={**inherited, **variables})

    def bench(self, *arguments, **variables):
        done = self.launch(*arguments, **variables)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def table(self, *arguments):
        """The words of each line that a terminal shows."""
        screen, terminal = pty.openpty()
        with open(screen, errors="replace") as reader, open(terminal, "w") as writer:
            self.assertEqual(self.launch(*arguments, stderr=writer).returncode, 0)
            print("END", file=writer, flush=True)
            return [line.split() for line in iter(reader.readline, "END\n") if line.strip()]

    def assert_timed(self, record):
        self.assertLessEqual(FIELDS, set(record))
        times = [record[key] for key in TIMES]
        self.assertEqual(times, sorted(times))
        self.assertTrue(times[0] <= record["mean_ns"] <= times[-1])
        self.assertEqual({type(time) for time in (*times, record["mean_ns"])}, {int})

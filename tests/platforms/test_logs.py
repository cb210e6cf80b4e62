"""What game.c records on another platform, this machine's kerf reports and gates.

usage: KERF=PATH KERF_PROCESSOR=NAME test_logs.py EMULATOR... GAME
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GAME = sys.argv[1:]


class Logs(unittest.TestCase):

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def play(self, *words, **variables):
        subprocess.run([*GAME, *words], cwd=self.folder, env={**os.environ, **variables},
                       check=True, timeout=60)

    def kerf(self, *words, status=0):
        done = subprocess.run([os.environ["KERF"], *words, "--all", "--json"], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def check_counts(self, log):
        report = self.kerf("report", log)
        zones, counters = ({row["name"]: row for row in report[table]}
                           for table in ("zones", "counters"))
        self.assertEqual(report["run"]["setting.scene"], "doorway")
        self.assertEqual(report["streams"][0]["frames"], 20)
        self.assertEqual((zones["door"]["count"], zones["door"]["owner"]), (20, "ui"))
        self.assertEqual(counters["faces"]["last"], 28)
        self.assertEqual(counters["distance"]["last"], 20 << 33)
        self.check_gate(log, "counter.peak:faces", 28)
        self.check_gate(log, "zone.calls:door", 1)
        return report

    def check_gate(self, log, figure, value):
        self.assertTrue(self.kerf("gate", log, "--max", f"{figure}={value}")["passed"])
        missed = self.kerf("gate", log, "--max", f"{figure}={value * 0.99}", status=3)
        self.assertEqual(missed["checks"][0]["value"], value)

    def test_a_capture(self):
        self.play(KERF_CAPTURE="run.kerf")
        report = self.check_counts("run.kerf")
        self.assertGreater(report["streams"][0]["mean_ms"], 0)

    def test_a_memory_dump(self):
        self.play("memory.bin")
        magic = b"RTM-FREK" if os.environ["KERF_PROCESSOR"] == "mips" else b"KERF-MTR"
        self.assertEqual((self.folder / "memory.bin").read_bytes()[:8], magic)
        self.check_counts("memory.bin")
        self.check_gate("memory.bin", "frame.max_ms", 5)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

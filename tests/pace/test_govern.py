"""kerf govern on real logs, against a schedule that knows the future."""

import csv
import json
import statistics
import subprocess
from itertools import cycle, islice

from harness import KERF, SHARED, KerfTest, needs_shared, run

COSTS, BUDGET_MS, FRAMES, WINDOW = (1, 0.7, 0.4), 1000 / 60, 36000, 300


def foresight(times):
    """The share missed and the mean tier, if each 5 s has the highest tier that misses under 1%."""
    missed = tiers = 0
    for start in range(0, len(times), WINDOW):
        misses = [
            sum(ms * cost > BUDGET_MS for ms in times[start:start + WINDOW]) for cost in COSTS
        ]
        tier = next((i for i, count in enumerate(misses) if count < WINDOW / 100), len(COSTS) - 1)
        missed += misses[tier]
        tiers += tier * WINDOW
    return missed / len(times), tiers / len(times)


class Govern(KerfTest):

    def govern(self, times, *flags):
        log = self.folder / "log.csv"
        log.write_text("frame_ms\n" + "".join(f"{ms}\n" for ms in times))
        return json.loads(run(KERF, "govern", log, "--json", *flags))

    @needs_shared
    def test_it_keeps_up_with_foresight(self):
        for name in "ocat-metro.csv", "presentmon-1.x-farcry.csv":
            with open(SHARED / "logs" / name, errors="replace") as file:
                rows = csv.DictReader(line.lower() for line in file if not line.startswith("//"))
                real = [float(row["msbetweenpresents"]) for row in rows]
            for load in 0.6, 1.0, 1.6:
                scale = load * BUDGET_MS / statistics.median(real)
                times = [ms * scale for ms in islice(cycle(real), FRAMES)]
                report, (missed, tier) = self.govern(times), foresight(times)
                print(f"| `{name}` | {load} | {report['missed_share']:.2%} | {missed:.2%} | "
                      f"{report['mean_tier']:.2f} | {tier:.2f} | {len(report['decisions']) - 1} |")
                with self.subTest(name, load=load):
                    self.assertLessEqual(report["missed_share"], missed + 0.02)
                    self.assertLessEqual(report["mean_tier"], tier + 0.25)

    def test_decisions_begin_with_the_start(self):
        report = self.govern([10] * 1000, "--refresh", "144", "--tier-costs", "1,0.5")
        start, capped = report["decisions"]
        self.assertEqual((start["time_s"], start["tier"], start["target_fps"]), (0, 0, 144))
        self.assertEqual((capped["tier"], capped["target_fps"]), (0, 60))
        self.assertEqual(report["missed_share"], capped["frame"] / 1000)

    def test_wrong_costs_are_refused(self):
        for costs in "", "1,", "1,0", "1;2", "1," * 8 + "1":
            done = subprocess.run([KERF, "govern", "x", "--tier-costs", costs], capture_output=True)
            self.assertEqual(done.returncode, 2)

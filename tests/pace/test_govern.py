"""kerf govern on real logs, against a schedule that knows the future."""

import csv
import json
import random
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


def vsynced(frames, jitter_ms, hz=60):
    """Frames that are all on time, with time stamps that are off by up to `jitter_ms`."""
    rng = random.Random(frames)
    stamps = [1000 * i / hz + rng.uniform(0, jitter_ms) for i in range(frames + 1)]
    return [end - start for start, end in zip(stamps, stamps[1:])]


def tiers_of(report):
    return [decision["tier"] for decision in report["decisions"]]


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

    def test_a_game_that_holds_its_rate_under_vsync_stays_at_the_top(self):
        rng = random.Random(1)
        logs = {"noise": [BUDGET_MS + rng.uniform(-0.1, 0.1) for _ in range(1800)],
                "jitter": vsynced(1800, 4),
                "59.94 Hz": vsynced(1800, 0.01, 59.94),
                "rounded": [17, 17, 16] * 600}
        for name, times in logs.items():
            with self.subTest(name):
                report = self.govern(times, "--refresh", "60")
                self.assertEqual(tiers_of(report), [0])
                self.assertEqual(report["missed_share"], 0)
                self.assertEqual(set(tiers_of(self.govern(times, "--refresh", "144"))), {0})
        self.assertEqual(tiers_of(self.govern(vsynced(3000, 1, 144), "--refresh", "144")), [0])

    def test_a_game_that_misses_its_frames_drops(self):
        def every_tenth(slow_ms):
            return [ms if i % 10 else slow_ms for i, ms in enumerate(vsynced(1800, 0.2))]
        logs = {"half rate": vsynced(900, 0.2, 30), "a little slow": vsynced(1800, 0.2, 58),
                "missed refreshes": every_tenth(33.3), "torn frames": every_tenth(20)}
        for name, times in logs.items():
            with self.subTest(name):
                self.assertGreater(tiers_of(self.govern(times))[-1], 0)

    def test_it_comes_back_after_a_slow_stretch(self):
        report = self.govern(vsynced(600, 1) + vsynced(300, 1, 30) + vsynced(1200, 1))
        self.assertGreater(max(tiers_of(report)), 0)
        self.assertEqual(tiers_of(report)[-1], 0)
        self.assertGreater(report["decisions"][1]["frame"], 600)

    def test_a_blocked_thread_costs_only_within_a_zone_of_work(self):
        for owner, drops in ("storage", True), ("wait", False), (None, False):
            events = [{"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 0, "dur": 1}]
            for i in range(300):
                events += [{"ph": "X", "name": "block", "cat": owner, "pid": 1, "tid": 1,
                            "ts": 25000 * i + 100, "dur": 24000}] if owner else []
                events += [{"ph": "i", "name": "frame", "pid": 1, "tid": 1, "ts": 25000 * (i + 1),
                            "args": {"frame_ms": 25, "cpu_ms": 1}}]
            trace = self.folder / "trace.json"
            trace.write_text(json.dumps(events))
            report = json.loads(run(KERF, "govern", trace, "--json"))
            self.assertEqual(report["mean_tier"] > 0, drops, owner)

    def test_decisions_begin_with_the_start(self):
        report = self.govern([10] * 1000, "--refresh", "144", "--tier-costs", "1,0.5")
        start, capped = report["decisions"]
        self.assertEqual((start["time_s"], start["tier"], start["target_fps"]), (0, 0, 144))
        self.assertEqual((capped["tier"], capped["target_fps"]), (0, 72))
        self.assertEqual(report["missed_share"], capped["frame"] / 1000)

    def test_wrong_costs_are_refused(self):
        for costs in "", "1,", "1,0", "1;2", "1," * 8 + "1":
            done = subprocess.run([KERF, "govern", "x", "--tier-costs", costs], capture_output=True)
            self.assertEqual(done.returncode, 2)

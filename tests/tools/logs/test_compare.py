"""kerf compare, on runs whose difference is known."""

import json
import random
import struct
import zlib
from collections import Counter

from harness import SANITIZED
from made import GAUGE, MAIN, PER_FRAME, ZONE, Capture, LogTest, ns

COSTS = {"render": 6, "physics": 2.5, "ui": 1.5}


def png(pixels):

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    return (b"\x89PNG\r\n\x1a\n" +
            chunk(b"IHDR", struct.pack(">IIBBBBB", len(pixels), 1, 8, 0, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(bytes([0, *pixels]))) + chunk(b"IEND", b""))


class Compare(LogTest):

    def setUp(self):
        super().setUp()
        self.random = random.Random(5)

    def runs(self, side, count=3, noise=0.001, extra=(), counters=(), **facts):
        paths = []
        for run in range(count):
            made, speed = Capture(**facts), self.random.gauss(1, noise)
            for _ in range(20):
                for zone, ms in COSTS.items():
                    made.zone(zone,
                              (ms + dict(extra).get(zone, 0)) * speed * self.random.gauss(1, noise))
                for counter in counters:
                    made.counter(*counter)
                made.frame()
            paths.append(made.save(self.folder / f"{side}{run}.kerf"))
        return [f"--{side}", *paths]

    def test_error_rates(self):
        trials, same, slow = 20 if SANITIZED else 200, Counter(), Counter()
        for trial in range(trials):
            guilty = list(COSTS)[trial % 3]
            base = self.runs("base", 5, 0.03)
            same[self.compare(base, self.runs("new", 5, 0.03))["result"]] += 1
            report = self.compare(base, self.runs("new", 5, 0.03, {guilty: 1}))
            slow[report["result"], report["zones"][0]["name"] == guilty] += 1
        print(f"identical: {dict(same)}; slowed: {dict(slow)}")
        self.assertLessEqual(same["slower"] + same["faster"], 0.05 * trials)
        self.assertGreaterEqual(slow["slower", True], 0.85 * trials)

    def test_the_interval_is_students(self):

        def side(name, times):
            return [
                f"--{name}", *(self.file(f"{name}{ms}.csv", f"frame_ms\n{ms}\n") for ms in times)
            ]

        report = self.compare(side("base", [9, 10, 11]), side("new", [19, 20, 21]))
        margin = 100 * 4.6041 * (2 / 3)**0.5 / 10
        self.assertAlmostEqual(report["figures"][0]["low_percent"], 100 - margin, delta=0.01)
        self.assertEqual(report["result"], "slower")
        self.assertIn("not measured", report["notes"][0])

    def test_no_time_falls_by_more_than_all_of_it(self):
        report = self.compare(self.runs("base", noise=0.1), self.runs("new", extra={"render": -6}))
        self.assert_has(report["zones"][0], name="render", change_percent=-100, low_percent=-100)

    def limited(self, name, work_ms, **meter):
        made = Capture(meter=meter)
        for _ in range(60):
            made.spend(work_ms)
            made.sleep(33.33 - work_ms)
            made.frame()
        return [f"--{name}", *[made.save(self.folder / name)] * 3]

    def test_work_that_a_limiter_hides_is_slower(self):
        report = self.compare(self.limited("base", 5), self.limited("new", 20))
        self.assertEqual(report["result"], "slower")

    def test_cpu_time_with_sleep_is_not_set_against_cpu_time_without(self):
        base, new = self.limited("base", 33), self.limited("new", 5, meter_version=2)
        self.assertEqual(self.compare(base, new)["result"], "same")
        self.json("gate", *new[1:], "--baseline", *base[1:], "--max-increase", "cpu.mean_ms=5",
                  status=4)

    def test_a_small_change_does_not_matter(self):
        base, new = self.runs("base"), self.runs("new", extra={"ui": -0.2})
        self.assertEqual(self.compare(base, new)["result"], "same")
        self.assertEqual(self.compare(base, new, "--min-change", "1%")["result"], "faster")

    def test_no_verdict_says_why(self):
        for changes, reason in (({"count": 2}, "too few"), ({"noise": 0.1}, "vary too much"),
                                ({"run": {"verdict": "contended"}}, "new0.kerf is contended"),
                                ({"meter": {"instrumented": "true"}}, "is instrumented"),
                                ({"meter": {"level": "detail"}}, "differ in level"),
                                ({"run": {"machine.cpu": "two"}}, "machine.cpu: one against two"),
                                ({"run": {"throttle": 4}}, "throttle"),
                                ({"meter": {"setting.mode": "builder"}}, "--vary mode")):
            report = self.compare(self.runs("base"), self.runs("new", **changes))
            self.assertEqual(report["result"], "inconclusive")
            self.assertIn(reason, " ".join(report["reasons"]))

    def test_only_a_slowdown_that_contention_cannot_explain_is_slower(self):
        def side(name, lost, added_ms, version):
            run = {"verdict": "contended" if lost else "clean", "contention.elapsed_ns": 100,
                   "contention.lost_ns": lost}
            return self.runs(name, extra={"ui": added_ms}, run=run,
                             meter={"meter_version": version})

        cases = [(60, 60, 5, 2, "time on a processor"), (60, 60, 0.5, 2, None),
                 (0, 60, 5, 2, None), (0, 60, 7, 2, "time on a processor"), (60, 60, -1, 2, None),
                 (60, 60, 5, 1, None), (60, 60, 200, 1, "frame time")]
        for base_lost, new_lost, added_ms, version, measure in cases:
            with self.subTest(base=base_lost, new=new_lost, added=added_ms, version=version):
                report = self.compare(side("base", base_lost, 0, version),
                                      side("new", new_lost, added_ms, version))
                self.assertEqual(report["result"], "slower" if measure else "inconclusive")
                self.assertIn(measure or "is contended",
                              " ".join(report["notes" if measure else "reasons"]))

    def test_a_workers_time_on_a_processor_decides_on_a_busy_machine(self):
        def side(name, work_ms, off_ms, spins):
            for i in range(5):
                made = Capture(run={"verdict": "contended", "contention.elapsed_ns": 100,
                                    "contention.lost_ns": 90}, meter={"meter_version": 2})
                for _ in range(50):
                    with made.within("update"):
                        made.zone("join", 0.01, "wait" if spins else "other")
                    made.spend(off_ms / 500)
                    made.worker("bake", work_ms + off_ms + i / 100)
                    made.sleep(work_ms + off_ms + i / 100)
                    made.put(MAIN + 1, 4, [made.slot(ZONE, "bake", "other")], made.now, ns(off_ms))
                    made.frame()
                yield made.save(self.folder / f"{name}{i}.kerf")

        for work_ms, off_ms, spins, result in ((6, 8, False, "slower"),
                                               (6, 8, True, "inconclusive"),
                                               (4, 14, False, "inconclusive")):
            report = self.compare(["--base", *side("base", 4, 8, spins)],
                                  ["--new", *side("new", work_ms, off_ms, spins)])
            self.assertEqual(report["result"], result)

    def test_an_unstated_preload_is_none(self):
        for preload, result in ("false", "same"), ("true", "inconclusive"):
            report = self.compare(self.runs("base"), self.runs("new", run={"preload": preload}))
            self.assertEqual(report["result"], result)

    def test_presentmons_two_times_are_not_mixed(self):
        base, new = ([self.file(f"{column}{i}.csv", f"Application,ProcessID,{column}\na,1,10\n")
                      for i in range(3)] for column in ("MsBetweenPresents", "FrameTime"))
        self.assertIn("column", self.compare(["--base", *base], ["--new", *new])["reasons"][0])

    def test_vary_names_the_point(self):
        base = self.runs("base", meter={"setting.mode": "view"})
        new = self.runs("new", meter={"setting.mode": "builder"})
        self.assertEqual(self.compare(base, new, "--vary", "mode")["result"], "same")
        self.assertIn("within one side",
                      self.compare(base + new[1:2], new, "--vary", "mode")["reasons"][0])

    def test_less_work_is_never_faster(self):
        for counters, tier, result in (([], "high", "faster"), ([], "low", "inconclusive"), ([
            (PER_FRAME, "dropped steps", 1)
        ], "high", "inconclusive"), ([(GAUGE, "quality.tier", 1)], "high", "inconclusive")):
            base = self.runs("base", counters=[(GAUGE, "quality.tier", 0)],
                             meter={"setting.tier": "high"})
            new = self.runs("new", extra={"render": -2}, counters=counters,
                            meter={"setting.tier": tier})
            self.assertEqual(self.compare(base, new, "--vary", "tier")["result"], result)

    def test_bench_records(self):

        def side(name, time):
            record = {"kernel": "kerf", "mode": "dirty", "scenario": "wall"}
            return [
                f"--{name}",
                *(self.file(f"{name}{i}.jsonl", json.dumps({**record, "p50_ns": time + i}))
                  for i in range(3))
            ]

        self.assertEqual(self.compare(side("base", 1000), side("new", 1200))["result"], "slower")

    def test_a_noisy_record_is_not_the_same(self):

        def side(name, times):
            paths = []
            for time in times:
                lines = (json.dumps({"kernel": "kerf", "mode": "m", "scenario": key, "p50_ns": ns})
                         for key, ns in (("steady", 1000), ("noisy", time)))
                paths.append(self.file(f"{time}.jsonl", "\n".join(lines)))
            return [f"--{name}", *paths]

        report = self.compare(side("base", [990, 1000, 1010]), side("new", [1500, 2000, 2300]))
        self.assertEqual(report["result"], "inconclusive")
        self.assertIn("of noisy/m/kerf", report["reasons"][0])

    def test_a_run_that_ended_early_has_no_verdict(self):
        base = self.runs("base")
        cut = self.file("cut.kerf", base[1].read_bytes()[:-5])
        self.assertIn("incomplete", self.compare(base, self.runs("new") + [cut])["reasons"][0])

    def test_pictures(self):
        words = [
            "compare", "--base",
            self.file("a.png", png([0, 100, 200])), "--new",
            self.file("b.png", png([0, 102, 150]))
        ]
        output = self.folder / "difference.png"
        self.assert_has(self.json(*words, "--tolerance", "2", "-o", output, status=3),
                        result="different", different_pixels=1, largest_difference=50)
        self.assert_has(self.json(*words, "--tolerance", "50"), result="same")
        self.assert_has(self.json("compare", "--base", output, "--new", output), width=3)
        self.assert_refused([*words[:4], self.file("c.png", png([0]))], "1 by 1")

    def test_a_command_that_fails_is_named(self):
        report = self.compare(["--run", "sh -c 'echo noise; exit 7'"], ["true"])
        self.assertEqual(report["result"], "failed")
        self.assertIn("base-1.kerf: the program failed with status 7", report["reasons"][0])
        self.assert_refused(["compare", "--run", "true"], "two commands", status=2)

"""kerf gate, on runs whose every figure is known."""

import json
from xml.etree import ElementTree

from captures import kerf
from made import CUMULATIVE, GAUGE, PER_FRAME, Capture, LogTest


class Gate(LogTest):

    def run_of(self, name="run.kerf", physics=2, **facts):
        made = Capture(**facts)
        for frame in range(11):
            made.zone("physics", physics, "physics")
            made.zone("vsync", 8 + (frame == 10), "wait")
            made.span("edit", 30)
            made.gpu("scene", frame, 4)
            made.counter(GAUGE, "heap", 1000 + 8 * frame, "bytes")
            made.counter(GAUGE, "bodies", 5 + frame % 2 + (frame == 10) * 3)
            made.counter(CUMULATIVE, "uploads", 3 * frame)
            made.counter(PER_FRAME, "allocations", 2)
            made.frame(active=frame % 2, started=frame == 0)
        return made.save(self.folder / name)

    def budgets(self, *limits):
        return [
            "--budgets",
            self.file("budgets.json", json.dumps({"kerf_budgets": 1, "limits": limits}))
        ]

    def test_every_figure_holds_at_its_value_and_fails_below(self):
        sized = str(self.file("game", "x" * 5000))
        figures = [("frame.p90_ms", None, 10), ("frame.p99.9_ms", None, 11),
                   ("frame.count", None, 10), ("cpu.max_ms", None, 2), ("gpu.mean_ms", None, 4),
                   ("zone.self_ms", "physics", 2), ("zone.p95_ms", "physics", 2),
                   ("zone.calls", "physics", 1), ("owner.self_ms", "physics", 2),
                   ("span.first_ms", "edit", 30), ("pass.p50_ms", "scene", 4),
                   ("counter.total", "uploads", 30), ("counter.peak", "bodies", 8),
                   ("quiet.self_ms", None, 2), ("quiet.calls", "physics", 5),
                   ("quiet.count", "allocations", 10), ("heap.growth_bytes", None, 80),
                   ("objects.alive", "bodies", 3), ("file.bytes", sized, 5000)]
        for share, status in (1, 0), (0.99, 3):
            limits = [{"figure": figure, "max": share * value, **({"of": of} if of else {})}
                      for figure, of, value in figures]
            report = self.json("gate", self.run_of(), *self.budgets(*limits), status=status)
            self.assertEqual([(check["value"], check["passed"]) for check in report["checks"]],
                             [(value, status == 0) for _, _, value in figures])
            self.assertEqual(report["passed"], status == 0)
        self.assertTrue(self.json("gate", "--max", f"file.compressed_bytes:{sized}=50")["passed"])

    def test_increases_and_overrides(self):
        words = [
            "gate",
            self.run_of(physics=2.2),
            *self.budgets({"figure": "zone.self_ms", "of": "physics", "max_increase_percent": 5})
        ]
        baseline = ["--baseline", *(self.run_of(f"{ms}.kerf", ms) for ms in (1.9, 2, 9))]
        self.assert_has(self.json(*words, *baseline, status=3)["checks"][0], value=2.2, baseline=2)
        self.assertTrue(
            self.json(*words, *baseline, "--max-increase", "zone.self_ms:physics=10")["passed"])
        self.assertIn("--baseline", self.json(*words, status=4)["checks"][0]["reason"])
        elsewhere = self.run_of("elsewhere.kerf", run={"machine.cpu": "two"})
        self.assertIn("machine.cpu",
                      self.json(*words, "--baseline", elsewhere, status=4)["checks"][0]["reason"])

    def test_contention_spoils_times_but_not_counts(self):
        words = ["gate", self.run_of(run={"verdict": "contended"})]
        self.assertTrue(self.json(*words, "--max", "counter.total:uploads=30")["passed"])
        self.assertFalse(self.json(*words, "--max", "frame.max_ms=1", status=4)["passed"])
        self.json(*words, "--max", "frame.max_ms=99", "--max", "counter.total:uploads=29", status=3)

    def test_a_limit_that_held_in_spite_of_contention_has_passed(self):
        words = ["gate", self.run_of(run={"verdict": "contended"})]
        self.assertTrue(self.json(*words, "--max", "frame.max_ms=99")["passed"])
        self.assertTrue(self.json(*words, "--min", "frame.low_1_percent_fps=30")["passed"])
        self.json(*words, "--min", "frame.max_ms=1", status=4)  # contention may be why it held
        self.json("gate", self.run_of(meter={"instrumented": "true"}), "--max", "frame.max_ms=99",
                  status=4)

    def test_what_is_absent_fails(self):
        for figure in "zone.self_ms", "counter.peak", "file.bytes", "bench.p50_ns":
            limit = f"{figure}:ghost=1e9"
            self.assert_has(
                self.json("gate", self.run_of(), "--max", limit, status=3)["checks"][0],
                value=None, result="failed")

    def test_a_cut_capture_cannot_pass(self):
        cut = self.file("cut.kerf", self.run_of().read_bytes()[:-5])
        self.json("gate", cut, "--max", "counter.total:uploads=30", status=4)
        kerf("export", cut, "-o", self.folder / "cut.json")
        self.json("gate", self.folder / "cut.json", "--max", "frame.max_ms=99", status=4)

    def test_a_thread_that_found_no_room_could_have_broken_a_limit(self):
        run = self.run_of(meter={"refused_threads": 1})
        self.json("gate", run, "--max", "zone.max_ms:physics=9", status=4)
        self.json("gate", run, "--max", "frame.max_ms=99")

    def test_a_crash_cannot_pass(self):
        for signal, status in (11, 3), (9, 3), (2, 0), (15, 0):
            self.json("gate", self.run_of(run={"signal": signal}), "--max", "frame.count=10",
                      status=status)

    def test_freeing_at_exit_hides_no_growth(self):
        made = Capture()
        for frame in range(11):
            made.spend(1)
            made.counter(GAUGE, "heap", 1000 + 8 * frame, "bytes")
            made.frame()
        made.spend(1)
        made.counter(GAUGE, "heap", 0, "bytes")
        check = self.json("gate", made.save(self.folder / "run.kerf"), "--max",
                          "heap.growth_bytes=79", status=3)["checks"][0]
        self.assertEqual(check["value"], 80)
        self.assertIn("1 over the limit", check["reason"])

    def test_a_gauge_that_was_read_once_has_no_change(self):
        made = Capture()
        made.zone("work", 1)
        made.counter(GAUGE, "heap", 8000, "bytes")
        run = made.save(self.folder / "run.kerf")
        for figure in "heap.growth_bytes", "objects.alive:heap", "counter.change:heap":
            check = self.json("gate", run, "--max", f"{figure}=0", status=3)["checks"][0]
            self.assertIn("read only once", check["reason"])
        self.json("gate", run, "--max", "counter.last:heap=8000")

    def test_a_counter_of_the_wrong_kind_fails(self):
        for limit in "quiet.count:heap", "objects.alive:uploads", "heap.growth_bytes:uploads":
            report = self.json("gate", self.run_of(), "--max", limit + "=1e9", status=3)
            self.assertIn("gauge", report["checks"][0]["reason"])

    def test_a_guess_at_start_up_is_told(self):
        path = self.file("log.csv", "frame_ms\n10\n10\n500\n" + "10\n" * 50)
        self.assertIn("start-up, which the figures leave out: 3",
                      self.json("gate", path, "--max", "frame.p50_ms=20")["notes"][-1])

    def test_it_never_replaces_a_file_that_it_measures(self):
        sized = self.file("level.json", "{}")
        self.assert_refused(["gate", "--max", f"file.bytes:{sized}=9", "-o", sized],
                            "would replace", status=2)

    def test_bench_records(self):
        path = self.file("bench.jsonl", kerf("bench", "--scenario", "single_center_cut").stdout)
        report = self.json("gate", path, "--max", "bench.patches_kept:single_center_cut/dirty=0",
                           "--min", "bench.reused_mesh:single_center_cut/stable=1", "--max",
                           "bench.triangles:single_center_cut=1e9", status=3)
        self.assertEqual([check["passed"] for check in report["checks"]], [True, False, True])

    def test_junit(self):
        output = self.folder / "gate.xml"
        kerf("gate", self.run_of(), "--max", 'zone.calls:<"&\1>=1', "--max", "frame.count=10", "-o",
             output)
        suite = ElementTree.parse(output).find("testsuite")
        self.assert_has(suite.attrib, tests="2", failures="1")
        self.assertIn('<"& >', suite.find("testcase[failure]").get("name"))

    def test_bad_budgets_are_refused(self):
        limit = {"figure": "frame.p95_ms", "max": 1}
        for limits, cause in (([{**limit, "figure": "frame.p101_ms"}], "no such figure"),
                              ([], "no limit"), ([{**limit, "maximum": 1}],
                                                 "maximum"), ([{**limit, "max": "1"}], "number"),
                              ([{**limit, "figure": "zone.self_ms"}], "what it is of"),
                              ([limit, limit], "twice"), ([{"figure": "frame.p95_ms"}], "needs")):
            self.assert_refused(["gate", self.run_of(), *self.budgets(*limits)], cause)

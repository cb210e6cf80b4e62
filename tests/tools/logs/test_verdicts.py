"""A guess never decides a verdict: one example of each way in which a log can mislead."""

import json
import os
import subprocess
import time
from itertools import accumulate

from captures import kerf
from harness import KERF
from made import INPUTS, MAIN, ZONE, Capture, LogTest

GAME = os.environ.get("KERF_GAME")


def column(times):
    return "frame_ms\n" + "".join(f"{ms}\n" for ms in times)


class VerdictTest(LogTest):

    def check(self, log, limit, *flags):
        done = kerf("gate", log, "--max", limit, *flags, "--json")
        check = json.loads(done.stdout)["checks"][0]
        self.assertEqual(done.returncode,
                         {"passed": 0, "failed": 3, "inconclusive": 4}[check["result"]])
        return check

    def assert_gate(self, log, limit, result, reason="", flags=()):
        check = self.check(log, limit, *flags)
        self.assertEqual(check["result"], result, check["reason"])
        self.assertIn(reason, check["reason"] or "")

    def assert_compared(self, base, new, result, reason="", flags=()):
        report = self.compare(["--base", *base], ["--new", *new], *flags)
        self.assertEqual(report["result"], result, report["reasons"])
        self.assertIn(reason, " ".join(report["reasons"]))

    def side(self, name, times):
        """Three runs that differ by a thousandth."""
        return [self.file(f"{name}{run}.csv", column(ms * (1 + run / 1000) for ms in times))
                for run in range(3)]


class StartUp(VerdictTest):

    def test_a_slow_phase_is_no_start_up(self):
        self.assert_compared(INPUTS.glob("head_base-*"), INPUTS.glob("head_new-*"), "slower")
        self.assert_gate(INPUTS / "head_new-1.csv", "frame.p95_ms=17", "failed")
        self.assert_has(self.report(INPUTS / "head_new-1.csv")["streams"][0],
                        budget_result="missed")

    def test_a_guess_decides_no_limit(self):
        log = self.file("log.csv", column([10, 10, 500] + [10] * 97))
        self.assert_gate(log, "frame.p95_ms=17", "passed")
        self.assert_gate(log, "frame.p95_ms=9", "failed")
        self.assert_gate(log, "frame.max_ms=17", "inconclusive", "3 frames (520 ms)")
        self.assert_gate(log, "frame.max_ms=17", "failed", flags=["--all"])
        self.assert_gate(log, "frame.max_ms=17", "passed", flags=["--from", "0.6"])

    def test_a_guess_decides_no_budget(self):
        log = self.file("log.csv", column([300, 90, 40] + [10] * 97))
        stream = self.report(log)["streams"][0]
        self.assert_has(stream, budget_held=False, budget_result="inconclusive")
        self.assert_has(stream["start_up"], frames=3, guessed_frames=3)

    def test_a_guess_decides_no_comparison(self):
        base, new = self.side("base", [10] * 1000), self.side("new", [40] * 90 + [9] * 910)
        self.assert_compared(base, new, "inconclusive", "start-up")
        self.assert_compared(new, base, "inconclusive", "start-up")
        self.assert_compared(base, new, "slower", flags=["--all"])
        self.assert_gate(new[0], "frame.count=1000", "passed", flags=["--baseline", *base])
        self.json("gate", *new, "--baseline", *base, "--max-increase", "frame.mean_ms=5", status=4)

    def test_a_like_start_up_hides_no_result(self):
        start = [300, 90, 40]
        base = self.side("base", start + [10] * 1000)
        for ms, result in (10, "same"), (9, "faster"), (11, "slower"):
            self.assert_compared(base, self.side("new", start + [ms] * 1000), result)

    def test_a_meter_s_first_frame_is_no_guess(self):
        made = Capture()
        for ms in [900] + [10] * 50:
            made.spend(ms)
            made.frame()
        capture = made.save(self.folder / "run.kerf")
        for name in "run.csv", "run.json":
            kerf("export", capture, "-o", self.folder / name)
        for name in "run.kerf", "run.csv", "run.json":
            self.assert_gate(self.folder / name, "frame.max_ms=17", "passed")


class Hitches(VerdictTest):

    def test_freezes_decide(self):
        base, new = list(INPUTS.glob("hitch_base-*")), list(INPUTS.glob("hitch_new-*"))
        self.assert_compared(base, new, "slower")
        self.assert_compared(new, base, "faster")

    def test_one_freeze_in_a_long_run_decides(self):
        times = [16] * 20000
        self.assert_compared(self.side("base", times), self.side("new", times + [120]), "slower")

    def test_freezes_outweigh_a_better_mean(self):
        self.assert_compared(self.side("base", [16] * 2000),
                             self.side("new", ([12] * 499 + [150]) * 4), "slower")

    def test_more_of_the_same_hitches_decide(self):
        self.assert_compared(self.side("base", ([16.7] * 59 + [33.4]) * 60),
                             self.side("new", ([16.7] * 24 + [33.4]) * 144), "slower")

    def test_freezes_in_some_runs_leave_doubt(self):
        base = self.side("base", [16] * 3000 + [50])
        new = self.side("new", [16] * 3000 + [300])
        self.assert_compared(base + base[:2], new + base[:2], "inconclusive", "vary too much")

    def test_a_slower_scene_is_no_hitch(self):
        log = self.file("log.csv", column([8] * 1130 + [14] * 870))
        self.assert_gate(log, "frame.hitches=0", "passed")

    def test_one_missed_refresh_does_not(self):
        times = [16.7] * 2000
        self.assert_compared(self.side("base", times), self.side("new", times + [33.4]), "same")

    def test_spikes_that_stay_as_they_were_are_no_slowdown(self):
        self.assert_compared(self.side("base", ([16] * 99 + [23]) * 10),
                             self.side("new", ([8] * 99 + [23]) * 10), "faster")


class Gaps(VerdictTest):

    def test_a_log_that_is_mostly_empty(self):
        self.assert_gate(INPUTS / "gaps.csv", "frame.p95_ms=17", "inconclusive", "3,000 of")
        self.assert_has(self.report(INPUTS / "gaps.csv")["streams"][0], missing_frames=3000,
                        budget_result="inconclusive")

    def test_each_way_of_being_empty(self):
        for nothing in "", '""', "NA", "NaN", "0":
            log = self.file("log.csv", column([16] * 20 + [nothing] * 300 + [16] * 20))
            self.assert_gate(log, "frame.p95_ms=17", "inconclusive", "missing")

    def test_a_stray_frame_could_have_been_the_slowest(self):
        log = self.file("log.csv", column([16] * 50 + ["NaN"] + [16] * 50))
        self.assert_gate(log, "frame.p95_ms=17", "passed")
        self.assert_gate(log, "frame.mean_ms=17", "passed")
        for limit in "frame.max_ms=17", "frame.hitches=0", "frame.slowest_1_percent_ms=17":
            self.assert_gate(log, limit, "inconclusive", "lack a time")
        self.json("gate", log, "--min", "frame.low_1_percent_fps=50", status=4)
        self.json("gate", log, "--baseline", self.file("base.csv", column([16] * 101)),
                  "--max-increase", "frame.max_ms=5", status=4)
        self.assert_gate(INPUTS / "nan_cell.csv", "frame.max_ms=17", "passed")

    def clocked(self, step_ms, ms, gone=(), decimals=6):
        ends = accumulate(500 if n in gone else step_ms for n in range(5000))
        rows = (f"{end / 1000:.{decimals}f},{ms}\n" for n, end in enumerate(ends) if n not in gone)
        return self.file("log.csv", "time_s,frame_ms\n" + "".join(rows))

    def test_a_clock_shows_a_row_that_is_gone(self):
        self.assert_gate(self.clocked(16, 16, [700]), "frame.p95_ms=17", "inconclusive", "31 of")

    def test_a_clock_that_drifts_or_is_coarse_shows_none(self):
        self.assert_gate(self.clocked(1000 / 144, 6.9), "frame.max_ms=17", "passed")
        self.assert_gate(self.clocked(1000 / 144, 6.9, decimals=0), "frame.max_ms=17", "passed")

    def test_scattered_numbers_that_are_gone_are_strays(self):
        rows = "".join(f"{n},16\n" for n in range(500) if n not in (100, 200, 400))
        self.assert_gate(self.file("log.csv", "frame,frame_ms\n" + rows), "frame.p95_ms=17",
                         "passed")

    def test_a_gap_outside_the_window_does_not_matter(self):
        log = self.file("log.csv", column([10] * 100 + ["NaN"] * 9 + [10] * 100))
        self.assert_gate(log, "frame.max_ms=17", "passed", flags=["--to", "0.5"])
        self.assert_gate(log, "frame.max_ms=17", "passed", flags=["--from", "1.5"])

    def test_a_column_that_is_mostly_empty(self):
        log = self.file("log.csv", "frame_ms,gpu_ms\n" + "16,3\n" * 80 + "16,\n" * 20)
        self.assert_gate(log, "frame.mean_ms=17", "passed")
        self.assert_gate(log, "gpu.mean_ms=5", "inconclusive", "too many frames")

    def test_a_sampled_log(self):
        log = INPUTS / "sampled.csv"
        self.assert_gate(log, "frame.p95_ms=17", "inconclusive", "sampled")
        self.assert_gate(log, "frame.p95_ms=15", "inconclusive", "sampled")
        self.assert_gate(log, "frame.max_ms=17", "inconclusive", "sampled")
        self.assert_gate(log, "frame.max_ms=15", "failed")
        self.assert_compared([log] * 3, [log] * 3, "inconclusive", "sampled")

    def test_a_trace_that_is_cut_short(self):
        log = INPUTS / "half.json"
        self.assert_gate(log, "zone.max_ms:physics=5", "inconclusive", "incomplete")
        self.assert_gate(log, "zone.max_ms:physics=1", "failed")
        self.assert_gate(log, "zone.max_ms:physics=5", "passed", flags=["--to", "0.5"])

    def test_a_number_that_is_cut_short(self):
        text = column(["16.25"] * 20)
        self.assert_gate(self.file("log.csv", text[:-1]), "frame.max_ms=17", "passed")
        self.assert_gate(self.file("log.csv", text[:-2]), "frame.max_ms=17", "inconclusive")

    def test_frames_that_a_full_ring_lost(self):
        made = Capture()
        for frame in range(100):
            made.spend(10)
            made.number += 40 * (frame == 50)
            made.frame()
        self.assert_gate(made.save(self.folder / "run.kerf"), "frame.p95_ms=17", "inconclusive",
                         "40 of its 139 frames")

    def test_a_bench_record_that_is_gone(self):
        def runs(*names):
            lines = (json.dumps({"kernel": "kerf", "mode": "m", "scenario": name, "p50_ns": 5})
                     for name in names)
            return [self.file(f"{len(names)}.jsonl", "\n".join(lines))] * 3

        self.assert_compared(runs("easy", "hard"), runs("easy"), "inconclusive", "hard/m/kerf")


class Hangs(VerdictTest):

    def test_an_open_zone_lasted_at_least_so_long(self):
        log = INPUTS / "hung.json"
        self.assert_has(self.check(log, "zone.max_ms:physics=5"), result="failed", value=59200.001)
        self.assert_gate(log, "zone.self_ms:physics=500", "failed")
        self.assert_gate(log, "zone.max_ms:other=5", "inconclusive", "may have hung")
        self.assertEqual(self.report(log)["open_zones"],
                         [{"name": "physics", "count": 1, "max_ms": 59200.001}])

    def test_a_zone_that_may_go_on(self):
        events = [{"ph": "X", "name": name, "ts": at, "dur": 2000}
                  for name, at in (("physics", 0), ("draw", 2000))]
        log = self.file("trace.json", json.dumps([*events, {"ph": "B", "name": "physics",
                                                            "ts": 4000}]))
        self.assert_gate(log, "zone.max_ms:physics=5", "inconclusive", "still open")
        self.assert_gate(log, "zone.p50_ms:physics=5", "passed")
        self.assert_gate(log, "zone.max_ms:draw=5", "passed")

    def ended(self, silent_s, open_zone=None, thread=MAIN, stopped="false", **run):
        made = Capture(run=run, meter={"silent_ns": round(silent_s * 1e9), "stopped": stopped})
        for _ in range(100):
            made.zone("physics", 2)
            made.frame()
        if open_zone:
            made.put(thread, 7, [made.slot(ZONE, *open_zone)], made.now, 0)
        return made.save(self.folder / "run.kerf")

    def test_a_game_that_draws_no_more(self):
        limit = "frame.p95_ms=17"
        self.assert_gate(self.ended(3, signal=15), limit, "failed", "hung")
        self.assert_gate(self.ended(3, ("jobs", "wait"), signal=2), limit, "failed", "hung")
        self.assert_gate(self.ended(60, exit_status=0), limit, "inconclusive", "may have hung")
        self.assert_gate(self.ended(1, ("physics", "other"), exit_status=0), limit, "inconclusive")
        self.assert_gate(self.ended(3, ("idle", "wait"), MAIN + 1, signal=2), limit, "failed")
        self.assert_gate(self.ended(3, signal=15), limit, "failed", flags=["--to", "2"])
        self.assert_gate(self.ended(3, signal=15), limit, "passed", flags=["--to", "0.1"])

    def test_a_wrapper_s_status_is_not_the_game_s(self):
        limit = "frame.p95_ms=17"
        self.assert_gate(self.ended(0, exit_status=0, root_pid=41), limit, "inconclusive", "crash")
        self.assert_gate(self.ended(0, exit_status=0, root_pid=42), limit, "passed")
        self.assert_gate(self.ended(0, exit_status=0, root_pid=41, stopped="true"), limit, "passed")

    def test_a_game_that_was_only_stopped(self):
        limit = "zone.max_ms:physics=5"
        self.assert_gate(self.ended(0, ("physics", "other"), signal=2), limit, "passed")
        self.assert_gate(self.ended(0, exit_status=130), limit, "passed")
        self.assert_gate(self.ended(1, exit_status=0), limit, "passed")
        self.assert_gate(self.ended(1, exit_status=130, stopped="true"), limit, "passed")
        self.assert_gate(self.ended(60, ("idle", "wait"), signal=2), limit, "passed")

    def test_the_idle_zone_s_owner_may_be_in_either_case(self):
        made = Capture(run={"exit_status": 0})
        for _ in range(100):
            made.zone("physics", 2)
            made.frame()
        made.zone("idle", 60000, "Wait")
        self.assert_gate(made.save(self.folder / "run.kerf"), "frame.p95_ms=17", "passed")

    def test_a_reason_keeps_the_case_of_a_file_s_name(self):
        self.ended(0, signal=11).rename(self.folder / "a run.kerf")
        done = subprocess.run([KERF, "compare", "--base", "a run.kerf", "--new", "a run.kerf",
                               "--json"], cwd=self.folder, capture_output=True, timeout=60)
        self.assertEqual(json.loads(done.stdout)["reasons"],
                         ["a run.kerf: the program died of signal 11."])

    def test_a_long_call_counts_wherever_it_ran(self):
        made = Capture()
        for frame in range(20):
            made.zone("physics", 2)
            made.frame()
        made.zone("physics", 300)
        self.assert_gate(made.save(self.folder / "run.kerf"), "zone.max_ms:physics=5", "failed")


class Recorded(VerdictTest):

    def record(self, *words):
        capture = self.folder / ("-".join(words) + ".kerf")
        kerf("record", "-o", capture, "--", GAME, *words)
        return capture

    def test_a_run_that_failed_is_never_compared(self):
        base = [self.record("600", "0")] * 3
        for ending, reason in ("1", "failed with status 1"), ("crash", "died of signal 9"):
            failed = self.record("100", ending)
            self.assert_gate(failed, "frame.count=600", "failed", reason)
            self.assert_gate(base[0], "frame.count=600", "failed", reason, ["--baseline", failed])
            self.assert_compared(base, [failed] * 3, "failed", reason)
            self.assert_compared([failed], base, "failed", reason)
            self.assertEqual(self.compare(["--base", *base], ["--new", failed])["figures"], [])
            self.assert_has(self.report(failed)["streams"][0], budget_held=False)

    def test_a_hang_that_was_ended_fails(self):
        capture = self.folder / "hung.kerf"
        with subprocess.Popen([KERF, "record", "-o", capture, "--", GAME, "50", "hang"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
            recorder.stdout.readline()
            time.sleep(2)
            recorder.terminate()
        self.assert_gate(capture, "frame.count=600", "failed", "hung")
        self.assertEqual(self.report(capture)["open_zones"][0]["name"], "work")


class Lengths(VerdictTest):

    def test_a_run_that_stopped_in_its_menu(self):
        base, new = self.side("base", [4] * 100 + [12] * 500), self.side("new", [4] * 100)
        self.assert_compared(base, new, "inconclusive", "differ greatly in length")
        self.assert_compared(base, new, "faster", flags=["--vary", "length"])
        self.assert_compared(base, new, "same", flags=["--to", "0.39"])
        self.assert_gate(new[0], "frame.p95_ms=17", "inconclusive", "length", ["--baseline", *base])

    def test_runs_that_all_stop_before_the_hard_part(self):
        self.assert_compared(self.side("base", [10] * 2000 + [20] * 600),
                             self.side("new", [11] * 2000), "inconclusive", "length")

    def test_fewer_calls_that_are_each_slower(self):
        def traces(ms, calls):
            events = [{"ph": "X", "name": "update", "ts": 1000 * ms * i, "dur": 1000 * ms}
                      for i in range(calls)]
            return [self.file(f"{ms}.json", json.dumps(events))] * 3

        base, new = traces(10, 1000), traces(20, 500)
        self.assert_compared(base, new, "inconclusive", "call update less often")
        self.assert_compared(base, traces(5, 1000), "faster")
        self.json("gate", *new, "--baseline", *base, "--max-increase", "zone.self_ms:update=5",
                  status=4)

    def test_a_fixed_count_or_a_fixed_time_is_one_length(self):
        base = self.side("base", [20] * 500)
        self.assert_compared(base, self.side("new", [5] * 500), "faster")
        self.assert_compared(base, self.side("new", [5] * 2000), "faster")

import json
import os
import shutil
import signal
from collections import Counter
from subprocess import PIPE

from captures import KERF, RECORDED, CaptureTest, kerf


class Record(CaptureTest):
    def start_waiting(self, *launcher):
        process = self.start(*launcher, RECORDED, "wait", stdin=PIPE, stdout=PIPE)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def test_every_zone_is_kept_in_six_bytes(self):
        self.assertEqual(self.record(RECORDED).returncode, 0)
        self.assertEqual(sum(e["name"] == "step" for e in self.trace()["traceEvents"]), 20000)
        self.assertLessEqual(self.capture.stat().st_size, 6 * 20000)

    def test_death_leaves_the_frames_and_the_open_zones(self):
        for ending, number in ("kill", signal.SIGKILL), ("segv", signal.SIGSEGV):
            self.assertEqual(self.record(RECORDED, ending).returncode, 128 + number)
            self.assertEqual([int(row["gauge.bodies"]) for row in self.rows()], list(range(100)))
            events = self.trace()["traceEvents"]
            self.assertEqual([e["name"] for e in events if "open_at_end" in e.get("args", {})],
                             ["outer", "inner"])

    def test_it_reads_its_children_and_not_another_recording(self):
        other = self.start_waiting(KERF, "record", "-o", self.folder / "other.kerf", "--")
        self.assertEqual(self.record("sh", "-c", '"$0"; "$0"; exit 7', RECORDED).returncode, 7)
        self.assertEqual(list(Counter(row["pid"] for row in self.rows()).values()), [100, 100])
        other.send_signal(signal.SIGINT)
        self.assertEqual(other.wait(30), 128 + signal.SIGINT)
        self.capture = self.folder / "other.kerf"
        self.assertEqual(len(self.rows()), 100)

    def test_throttle_and_detail_are_stated(self):
        self.assertEqual(self.record(RECORDED, "detail", flags=["--throttle", "3"]).returncode, 0)
        run = self.trace()["otherData"]["run"]
        self.assertEqual((run["throttle"], run["verdict"]), ("3", "instrumented"))

    def test_a_top_level_zone_knows_its_time_on_a_processor(self):
        self.record(RECORDED, "nap")
        report = json.loads(kerf("report", self.capture, "--all", "--json").stdout)
        zones = {zone["name"]: zone for zone in report["zones"]}
        (own_ns,) = (gauge["last"] for gauge in report["counters"] if gauge["name"] == "work")
        self.assertAlmostEqual(zones["work"]["cpu_ms"], own_ns / 1e6, delta=5)
        self.assertLess(zones["nap"]["cpu_ms"], zones["nap"]["total_ms"] / 2)
        self.assertEqual(report["spans"], [])
        self.assertEqual([e for e in self.trace()["traceEvents"] if e["ph"] in "be"], [])

    def test_a_duration_ends_the_program_and_what_it_started(self):
        scripts = ['exec "$0" wait', 'trap "" TERM; exec "$0" wait',
                   '(trap "" TERM; exec "$0" wait) <&0; exit 9']
        for script in scripts:
            with self.subTest(script):
                process = self.start(KERF, "record", "-o", self.capture, "--duration", "1.5", "--",
                                     "sh", "-c", script, RECORDED, stdin=PIPE, stdout=PIPE)
                self.assertEqual(process.stdout.read(), "ready\n")  # until all have let it go
                self.assertEqual(process.wait(30), 0)
                trace = self.trace()["otherData"]
                self.assertEqual((trace["complete"], trace["run"]["signal"]), (True, "15"))
                self.assertEqual(len(self.rows()), 100)

    def test_a_program_that_ends_before_its_duration_keeps_its_status(self):
        done = self.record("sh", "-c", "exit 7", flags=["--duration", "900"])
        self.assertEqual(done.returncode, 7)
        for wrong in "0", "-1", "nan", "1e30":
            self.assertEqual(self.record("true", flags=["--duration", wrong]).returncode, 2)

    def test_a_full_disk_does_not_harm_the_program(self):
        done = kerf("record", "-o", "/dev/full", "--", "sh", "-c", '"$0" && echo well', RECORDED)
        self.assertEqual((done.returncode, done.stdout), (1, "well\n"))
        self.assertIn("No space left", done.stderr)

    def test_a_missing_program_keeps_the_old_capture(self):
        self.capture.write_text("old")
        self.assertIn("cannot run it", self.record(self.folder / "absent").stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def assert_spared(self, output, *command, cause, **options):
        before = output.read_bytes()
        done = kerf("record", "-o", output, "--", *command, cwd=self.folder, **options)
        self.assertEqual(done.returncode, 1)
        self.assertIn("would replace " + cause, done.stderr)
        self.assertEqual(output.read_bytes(), before)

    def test_the_program_is_never_replaced(self):
        program = self.folder / "prog"
        shutil.copy(RECORDED, program)
        (self.folder / "soft").symlink_to(program)
        os.link(program, self.folder / "hard")
        for name in "prog", "soft", "hard":
            self.assert_spared(self.folder / name, "./prog", cause="the program")
        self.assert_spared(program, "prog", cause="the program", env={"PATH": f"/no:{self.folder}"})
        self.assert_spared(program, "sh", "-c", "./p*g", cause="a program")

    def test_a_file_that_the_command_reads_is_never_replaced(self):
        level = self.folder / "level.map"
        level.write_text("{}")
        for word in "level.map", "--level=./level.map", "-llevel.map", "cat <level.map; true":
            self.assert_spared(level, "true", word, cause="a file that the command names")
        with open(level) as file:
            self.assert_spared(level, "true", cause="the command's standard input", stdin=file)

    def test_an_earlier_capture_is_replaced_even_if_the_command_names_it(self):
        for _ in range(2):
            self.assertEqual(self.record(RECORDED, self.capture).returncode, 0)
            self.assertEqual(len(self.rows()), 100)

    def test_an_export_never_replaces_its_capture(self):
        self.capture = self.folder / "run.json"
        self.record(RECORDED)
        before = self.capture.read_bytes()
        (self.folder / "soft.csv").symlink_to(self.capture)
        for name in "run.json", "soft.csv":
            done = kerf("export", self.capture, "-o", self.folder / name)
            self.assertIn("would replace the capture", done.stderr)
            self.assertEqual(self.capture.read_bytes(), before)

    def test_top_takes_the_id_of_kerf_record_or_of_a_script(self):
        script = "sh", "-c", '"$@"; true', "sh"
        record = KERF, "record", "-o", self.capture, "--"
        for launcher in record, script, record + script:
            process = self.start_waiting(*launcher)
            self.assertIn("\nFrame 99:", kerf("top", str(process.pid)).stdout)
            process.communicate("\n")

    def test_top_prints_once(self):
        shown = kerf("top", str(self.start_waiting().pid)).stdout
        self.assertRegex(shown, r"\nstep +physics .* 200\.0\n")
        self.assertIn("runs no meter", kerf("top", str(self.start("sleep", "60").pid)).stderr)

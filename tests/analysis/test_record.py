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

    def test_a_full_disk_does_not_harm_the_program(self):
        done = kerf("record", "-o", "/dev/full", "--", "sh", "-c", '"$0" && echo well', RECORDED)
        self.assertEqual((done.returncode, done.stdout), (1, "well\n"))
        self.assertIn("No space left", done.stderr)

    def test_a_missing_program_keeps_the_old_capture(self):
        self.capture.write_text("old")
        self.assertIn("cannot run it", self.record(self.folder / "absent").stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_top_prints_once(self):
        shown = kerf("top", str(self.start_waiting().pid)).stdout
        self.assertRegex(shown, r"\nstep +physics .* 200\.0\n")
        self.assertIn("runs no meter", kerf("top", str(self.start("sleep", "60").pid)).stderr)

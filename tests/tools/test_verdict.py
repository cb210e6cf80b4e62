import os

from captures import RECORDED, CaptureTest


class Verdict(CaptureTest):
    def setUp(self):
        super().setUp()
        # On one CPU, two loops contend on a machine of any size.
        cpus = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cpus)})
        self.addCleanup(os.sched_setaffinity, 0, cpus)

    def judge(self, ending):
        self.assertEqual(self.record(RECORDED, ending).returncode, 0)
        return self.trace()["otherData"]["run"]

    def test_two_busy_loops_contend(self):
        for _ in range(2):
            self.start("sh", "-c", "while :; do :; done")
        run = self.judge("spin")
        self.assertEqual(run["verdict"], "contended", run)
        self.assertRegex(run["contention.cpu_users"], r"\bsh \(")

    def test_its_own_threads_do_not(self):
        run = self.judge("threads")
        elapsed, ran, waited, others, stolen, lost = (
            int(run[f"contention.{key}_ns"])
            for key in "elapsed run wait others stolen lost".split())
        self.assertGreater(waited, ran)
        # Whatever else the machine was doing, the program's own time is not counted as theirs.
        self.assertLessEqual(lost, others + stolen)
        self.assertLess(others, elapsed - ran / 2)
        if others + stolen < ran / 20:
            self.assertEqual(run["verdict"], "clean", run)

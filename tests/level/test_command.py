"""`kerf build`: its arguments, reports, exit codes and watch."""

import json
import os
import select
import signal
import subprocess

from harness import KERF
from levels import LevelTest, box, entity, scene

CUBE = {"box": [2, 2, 2]}
KEYS = {"brushes", "triangles", "volume", "area", "warnings", "build_ns", "prepare_ns"}


class Command(LevelTest):
    def setUp(self):
        super().setUp()
        self.level = self.file("a.json", scene(CUBE))

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_wrong_usage_exits_with_2(self):
        good = "build a.json -o a.glb"
        for line in ("", "carve", "build", "build a.json", "build -o a.glb", "build a.json -o",
                     "build a.json -o a.fbx", f"{good} b.json", f"{good} --fast",
                     f"{good} --threads 0", f"{good} --threads many", f"{good} --scale 0",
                     f"{good} --scale -1", f"{good} --scale nan", f"{good} --scale 1e30",
                     f"{good} --save a.txt", f"{good} --watch --edits -",
                     f"{good} --budget-us 2000",
                     *(f"{good} --edits a.jsonl --budget-us {budget}"
                       for budget in ("0", "-1", "1.5", "2ms", "1000000001", "9" * 30)),
                     f"{good} --watch --save ./a.json", "build a.json -o a.obj --collision",
                     "build a.json -o a.stl --collision", "build a.json --save b.json --collision"):
            with self.subTest(line):
                done = self.kerf(*line.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn("--help", done.stderr)
        self.assertEqual(self.names(), ["a.json"])

    def test_help_and_version(self):
        for line, word in (("--help", "build"), ("build -h", "--all-solid"), ("--version", "kerf")):
            done = self.kerf(*line.split())
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn(word, done.stdout)

    def test_report_is_of_the_scaled_mesh(self):
        _, report = self.build(self.level, "A.STL", "--scale", 0.5)
        self.assertEqual(set(report), KEYS)
        del report["build_ns"]
        self.assertEqual(report, {"brushes": 1, "triangles": 12, "volume": 1, "area": 6,
                                  "warnings": 0, "prepare_ns": 0})

    def test_text_report(self):
        done = self.kerf("build", "a.json", "-o", "a.glb")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("Wrote a.glb: 12 triangles, volume 8, area 24\n", done.stdout)

    def test_edits_from_standard_input(self):
        edits = '{"insert": {"op": "subtract", "box": [1, 1, 4]}}\n{"move": 0, "to": 0}\n'
        done = self.kerf("build", "a.json", "-o", "a.stl", "--edits", "-", "--json", input=edits)
        report = json.loads(done.stdout)
        times = ["edit_p50_ns", "edit_p99_ns", "edit_max_ns"]
        self.assertEqual(set(report), KEYS | {"edits", *times})
        self.assertEqual((report["edits"], report["brushes"], report["volume"]), (2, 2, 6))
        self.assertEqual([report[key] for key in times], sorted(report[key] for key in times))

    def test_a_budget_changes_no_triangle_and_adds_the_longest_call(self):
        cutter = {"op": "subtract", "sphere": {"radius": 1.2, "sides": 32}}
        edits = self.file("a.jsonl", json.dumps({"insert": cutter}))
        plain, _ = self.build(self.level, "plain.stl", "--edits", edits)
        mesh, report = self.build(self.level, "a.stl", "--edits", edits, "--budget-us", 1)
        self.assert_same_mesh(mesh, plain)
        self.assertLessEqual(report["call_max_ns"], report["edit_max_ns"])
        done = self.kerf("build", "a.json", "-o", "a.stl", "--edits", edits, "--budget-us", "2000")
        self.assertRegex(done.stdout, r"With a budget of 2(\.0*)? ms, the longest call took ")

    def test_warnings_give_their_line_and_are_counted(self):
        whole, flat = box((0, 0, 0), (1, 1, 1)), box((0, 0, 0), (0, 1, 1))
        self.file("a.map", entity("worldspawn", whole, flat))
        done = self.kerf("build", "a.map", "-o", "a.stl", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["warnings"]), (0, 1))
        self.assertRegex(done.stderr, r"^a\.map:11: warning: skipped a brush that is empty")

    def test_a_failure_exits_with_1_and_touches_no_file(self):
        outputs = [self.file(name, "old") for name in ("a.obj", "a.mtl", "saved.json")]
        self.file("bad.json", '{"kerf": 1,\n"brushes": [{"cube": 1}]}')
        self.file("bad.jsonl", '{"remove": 0}\n{"remove": 0}\n')
        (self.folder / "folder.stl").mkdir()
        names = self.names()
        for line, message in (("bad.json -o a.obj", 'bad.json:2: error: unknown key "cube"'),
                              ("none.map -o a.obj", "none.map: error: cannot read"),
                              ("none.map -o a.obj --watch", "none.map: error: cannot read"),
                              ("a.json -o a.obj --edits bad.jsonl", "bad.jsonl:2: error: "),
                              ("a.json -o a.obj --textures none", "none: error: cannot read"),
                              ("a.json -o none/a.obj", "none/a.obj: error: cannot write"),
                              ("a.json -o folder.stl", "folder.stl: error: cannot write")):
            with self.subTest(line):
                done = self.kerf("build", *line.split(), "--save", "saved.json", "--json")
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn(message, done.stderr)
                self.assertEqual([path.read_text() for path in outputs], ["old"] * 3)
                self.assertEqual(self.names(), names)

    def line_from(self, stream):
        self.assertTrue(select.select([stream], [], [], 60)[0], "the watch said nothing")
        return stream.readline().decode()

    def test_watch_builds_what_changed_and_outlasts_a_broken_save(self):
        def level(count):
            row = (box((4 * i, 0, 0), (4 * i + 2, 2, 2)) for i in range(count))
            return entity("worldspawn", *row)

        def save(contents):
            os.replace(self.file("saving", contents), self.folder / "a.map")

        def built():
            report = json.loads(self.line_from(watch.stdout))
            return [report[key] for key in ("brushes_added", "brushes_removed", "volume")]

        save(level(3))
        mesh = self.folder / "a.stl"
        with subprocess.Popen([KERF, "build", "a.map", "-o", mesh, "--watch", "--json"], bufsize=0,
                              cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as watch:
            try:
                self.assertEqual(built(), [3, 0, 24])
                save(level(4))
                self.assertEqual(built(), [1, 0, 32])
                good = mesh.read_bytes()
                save(level(5)[:-40])
                self.assertIn("Watching", self.line_from(watch.stderr))
                self.assertRegex(self.line_from(watch.stderr), r"^a\.map:\d+: error: ")
                self.assertEqual(mesh.read_bytes(), good)
                save(level(2))
                self.assertEqual(built(), [0, 2, 16])
                self.assertEqual(mesh.stat().st_size, 84 + 50 * 24)
                watch.send_signal(signal.SIGINT)
                self.assertEqual(watch.wait(60), 0)
            finally:
                watch.kill()

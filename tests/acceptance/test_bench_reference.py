"""The reference slot of `kerf bench`, filled by mocks."""

import json
import shlex
import sys

from benchmarks import CUT, MISSING, MODES, NESTED, BenchTest
from harness import needs_shared

GOOD = {"kernel": "mock", "mode": "dirty", "p50_ns": 5e9, "triangles": 24, "volume": 56, "own": []}

# Keeps what it was given, and prints its first argument.
MOCK = """
import json, os, shutil, sys
shutil.copy(sys.argv[-2], "handed.json")
with open("calls.jsonl", "a") as calls:
    print(json.dumps([os.environ.get("KERF_BENCH_MODE"), *sys.argv[2:]]), file=calls)
sys.stdout.buffer.write(sys.argv[1].encode())
"""


def python(*words):
    return shlex.join([sys.executable, *words])


def line(**changes):
    return json.dumps({**GOOD, **changes}) + "\n"


class Reference(BenchTest):
    def mock(self, output=line()):
        (self.folder / "a mock.py").write_text(MOCK)
        # popt, unlike a shell, reads a backslash within single quotes.
        return python("a mock.py", output.replace("\\", "\\\\"))

    def calls(self):
        return [json.loads(call) for call in (self.folder / "calls.jsonl").read_text().splitlines()]

    def test_its_records_follow_ours(self):
        output = "\ufeff" + line().replace("\n", "\r\n") + " \n" + line(mode="own").strip()
        records = self.bench(*CUT, "--reference", self.mock(output))
        self.assertEqual([record["mode"] for record in records[:-2]], MODES)
        self.assertEqual(records[-2:], [GOOD, {**GOOD, "mode": "own"}])
        (mode, _, name), = self.calls()
        self.assertEqual((mode, name), (None, "single_center_cut"))

    def test_the_option_overrules_the_variable(self):
        for variable, option, last in ((self.mock(), (), GOOD), ("", (), MISSING),
                                       ("false", ("--reference", self.mock()), GOOD),
                                       ("false", ("--reference", ""), MISSING)):
            self.assertEqual(self.bench(*CUT, *option, KERF_BENCH_REFERENCE=variable)[-1], last)

    def test_one_mode_is_asked_for_and_kept(self):
        reference = ("--reference", self.mock(line(mode="own") + line()))
        self.assertEqual(self.bench(*CUT, *reference, "--mode", "dirty")[1:], [GOOD])
        self.assertEqual(self.bench(*CUT, *reference, "--mode", "stable")[1:],
                         [{"kernel": "mock", "mode": "stable", "scenario": "single_center_cut",
                           "status": "unsupported"}])
        self.assertEqual([call[0] for call in self.calls()], ["dirty", "stable"])

    def test_health_times_nothing(self):
        self.assertEqual(self.bench(*CUT, "--health", "--reference", self.mock()),
                         [{"kernel": "mock", "mode": "health", "scenario": "single_center_cut",
                           "status": "ok"}])
        self.assertEqual(self.calls()[0][0], "health")
        done = self.launch("--health")
        self.assertEqual((done.returncode, json.loads(done.stdout)), (1, MISSING))

    def test_the_table_has_ratios_for_its_modes_alone(self):
        head, *rows = self.table(*CUT, "--reference", self.mock())
        self.assertEqual(head[-2:], ["reference", "ratio"])
        self.assertEqual([(row[1], *row[-3:-1]) for row in rows if row[-1].endswith("x")],
                         [("dirty", "5.00", "s")])

    def test_a_bad_reference_fails_the_run(self):
        for command, message in (
                (self.mock("\n"), "reference: error: no record"),
                (self.mock(line(triangles=0)), "reference:1: error: no geometry"),
                (self.mock(line() + line(volume=56.01)), "reference:2: error: the wrong volume"),
                (self.mock(line(volume=-56)), "the wrong volume"),
                (self.mock(line(volume=float("nan"))), "not valid JSON"),
                (self.mock(line(volume="56")), '"volume" needs a number'),
                (self.mock(line(p50_ns=-1)), '"p50_ns" needs'),
                (self.mock('{"kernel": "mock"}'), 'a record needs "mode"'),
                (self.mock("[]"), "a record is a JSON object"),
                (self.mock("Starting\n" + line()), "reference:1: error: not valid JSON"),
                (python("-c", f"print({line().strip()!r}); exit(7)"), "exited with 7"),
                (python("-c", "import os; os.kill(os.getpid(), 9)"), "signal 9"),
                ("./absent", "./absent: error: cannot run it")):
            for options in (("--mode", "dirty"), ("--health",)):
                with self.subTest(message, options=options):
                    done = self.launch(*CUT, *options, "--reference", command)
                    self.assertEqual(done.returncode, 1)
                    self.assertIn(message, done.stderr)
                    self.assertNotIn("mock", done.stdout)

    def test_names_stay_text_and_no_file_is_left(self):
        name = "a b; touch x $(touch y) '\".json"
        scratch = self.folder / "scratch $(touch z)"
        scratch.mkdir()
        self.scene(name, [{"box": [2, 4, 7]}])
        records = self.bench("--level", name, "--mode", "dirty", "--reference", self.mock(),
                             TMPDIR=str(scratch))
        (_, scene, given), = self.calls()
        self.assertEqual((records[0]["scenario"], given), (name, name))
        self.assertTrue(scene.startswith(str(scratch)))
        self.assertEqual({path.name for path in self.folder.rglob("*")},
                         {name, scratch.name, "a mock.py", "calls.jsonl", "handed.json"})

    def test_a_level_is_handed_over_as_the_same_solid(self):
        level = self.scene("nested.json", NESTED)
        _, given = self.build(level, "given.stl")
        self.bench("--level", level, "--health",
                   "--reference", self.mock(line(volume=given["volume"])))
        _, handed = self.build(self.folder / "handed.json", "handed.stl")
        self.assertEqual(handed["brushes"], given["brushes"])
        self.assert_near(handed["volume"], given["volume"], 1e-4, "volume")

    def test_random_cuts_are_not_handed_over(self):
        self.bench("--scenario", "room_grid_8x8_doors", "--mode", "random_cuts",
                   "--reference", self.mock(line(volume=631.808)))
        self.assertEqual(len(json.loads((self.folder / "handed.json").read_text())["brushes"]), 192)

    @needs_shared
    def test_a_scenario_is_handed_over_as_it_is_defined(self):
        name = "rotated_cut_stack_64"
        self.bench("--scenario", name, "--health", "--reference", self.mock(line(volume=3151.57)))
        handed, _ = self.build(self.folder / "handed.json", "handed.stl")
        self.assert_same_mesh(handed, self.build(self.scenario(name), "defined.stl")[0])

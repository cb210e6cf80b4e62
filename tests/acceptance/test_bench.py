"""`kerf bench` alone: its records, modes and arguments."""

from benchmarks import CUT, FIELDS, MISSING, MODES, NESTED, TIMES, BenchTest
from harness import SHARED, needs_shared, table

UPDATE = {"threads", "patches_rebuilt", "patches_kept", "candidate_pairs", "rejected_pairs",
          "reused_mesh", "direct_dirty_rebuild", "used_checkpoint", "checkpoint_rebuild_from"}
DECK = ("--scenario", "deck")


def untimed(record):
    return {key: value for key, value in record.items() if key not in (*TIMES, "mean_ns")}


class Bench(BenchTest):
    def by_mode(self, *arguments):
        *records, last = self.bench(*arguments)
        self.assertEqual(last, MISSING)
        return {record["mode"]: record for record in records}

    def test_each_mode_gives_a_whole_record(self):
        records = self.by_mode(*CUT)
        self.assertEqual(list(records), MODES)
        for mode, record in records.items():
            self.assertEqual(set(record), FIELDS | UPDATE)
            self.assert_timed(record)
            self.assertLessEqual({"kernel": "kerf", "scenario": "single_center_cut", "brushes": 2,
                                  "iterations": 64, "warmup_iterations": 8, "triangles": 24,
                                  "warnings": 0, "threads": 1}.items(), record.items())
            self.assert_near(record["volume"], 56, 1e-9, mode)
            self.assertEqual(record["fragments"] is not None, mode == "fragments")

    def test_records_say_what_the_update_did(self):
        records = self.by_mode("--scenario", "room_grid_8x8_doors")
        flags = {mode: (record["reused_mesh"], record["direct_dirty_rebuild"],
                        record["used_checkpoint"]) for mode, record in records.items()}
        stable, dirty, last, middle, _ = records.values()
        self.assertEqual(list(flags.values())[:4], [(True, False, True), (False, True, False),
                                                    (False, False, True), (False, False, True)])
        self.assertEqual((stable["patches_rebuilt"], stable["checkpoint_rebuild_from"]), (0, None))
        self.assertEqual((dirty["patches_kept"], dirty["checkpoint_rebuild_from"]), (0, 0))
        self.assertIn(last["checkpoint_rebuild_from"], (189, 190, 191))
        self.assertIn(middle["checkpoint_rebuild_from"], (96, 97, 98))
        for edit in (last, middle):
            self.assertIn(edit["patches_rebuilt"], range(1, 19))

    @needs_shared
    def test_the_ten_scenarios_run_by_default(self):
        *records, _ = self.bench("--mode", "stable")
        answers = table("scenarios.tsv")
        self.assertEqual([(record["scenario"], record["brushes"]) for record in records],
                         [(row["scenario"], int(row["brushes"])) for row in answers])
        for record, row in zip(records, answers):
            self.assert_near(record["volume"], float(row["volume"]), 1e-5, row["scenario"])

    def check_level(self, level, slivers=0):
        """`slivers` is how many triangles the export loses in mending them."""
        _, built = self.build(level, "all.stl", "--all-solid")
        records = self.by_mode("--level", level, "--threads", 2)
        self.assertEqual(list(records), MODES)
        for mode, record in records.items():
            self.assertEqual([record["scenario"], record["brushes"]],
                             [level.name, built["brushes"]])
            self.assertEqual(record["triangles"], built["triangles"] + slivers)
            self.assertEqual(record["threads"], 2)
            self.assert_near(record["volume"], built["volume"], 1e-6, mode)
            if mode.startswith("incremental"):
                self.assertGreater(record["patches_rebuilt"], 0)

    def test_a_scene_is_measured_whole(self):
        self.check_level(self.scene("nested.json", NESTED))

    @needs_shared
    def test_a_map_is_measured_whole(self):
        self.check_level(SHARED / "levels/qodot_groups.map", slivers=6)

    def test_random_cuts_are_seeded_and_leave_most_of_the_solid(self):
        arguments = ("--scenario", "room_grid_8x8_doors", "--mode", "random_cuts")
        first, second = (self.by_mode(*arguments)["random_cuts"] for _ in range(2))
        self.assert_timed(first)
        self.assertEqual(untimed(first), untimed(second))
        self.assertEqual((first["iterations"], first["brushes"]), (2000, 192 + 2000))
        self.assertTrue(0.5 < first["volume"] / 631.808 < 0.95)

    def test_a_fresh_build_does_all_the_work_of_a_rebuild(self):
        for subject in CUT, ("--level", self.scene("nested.json", NESTED), "--threads", 2):
            fresh, dirty = (self.by_mode(*subject, "--mode", mode)[mode]
                            for mode in ("fresh", "dirty"))
            self.assertEqual(set(fresh), FIELDS | UPDATE)
            self.assert_timed(fresh)
            self.assertEqual(fresh["patches_rebuilt"], dirty["patches_rebuilt"])
            self.assertEqual(fresh["patches_kept"], 0)
            self.assertEqual(fresh["checkpoint_rebuild_from"], 0)

    def test_a_hard_scene_is_built_and_then_edited(self):
        records = self.by_mode(*DECK)
        self.assertEqual(list(records), ["fresh", "edits"])
        edits = records["edits"]
        self.assertEqual(set(edits), FIELDS | UPDATE | {"calls", "call_max_ns", "budget_ns"})
        self.assert_timed(edits)
        self.assertEqual(edits["brushes"], 600)
        self.assertEqual(edits["iterations"], 9)
        self.assertEqual(edits["calls"], 2 * 9)
        self.assertEqual(edits["budget_ns"], 0)
        self.assertEqual(edits["checkpoint_rebuild_from"], 300)
        self.assert_near(edits["volume"], 97.2, 1e-5, "volume")

    def test_a_budget_leaves_the_same_solid(self):
        arguments = ("--scenario", "spinning_drill", "--mode", "edits", "--budget-us", 100)
        edits = self.by_mode(*arguments)["edits"]
        self.assertEqual(edits["brushes"], 61 + 20)
        self.assertEqual(edits["budget_ns"], 100000)
        self.assertGreaterEqual(edits["calls"], 2 * 20)
        self.assertLessEqual(edits["call_max_ns"], edits["max_ns"])
        self.assertAlmostEqual(edits["volume"], 26999.99937, delta=2e-5)

    def test_destruction_keeps_the_fragments_too(self):
        record = self.by_mode("--scenario", "drill", "--mode", "destruction")["destruction"]
        self.assertEqual(record["calls"], 1 + 4 * 20)
        self.assertLessEqual(record["fragments"], 2 * record["triangles"])
        self.assertAlmostEqual(record["volume"], 26999.99678, delta=2e-5)

    def test_a_terminal_gets_a_table(self):
        head, *rows = self.table(*CUT)
        self.assertEqual(head, ["scenario", "mode", "triangles", "median", "p99"])
        self.assertEqual([row[:3] for row in rows], [[CUT[1], mode, "24"] for mode in MODES])

    def test_wrong_usage_exits_with_2(self):
        for line in ("--scenario nothing", "--mode fast", "--threads 0", "--threads", "stray",
                     "--fast", "--scenario single_center_cut --level a.map", "--reference a\\",
                     "--hard --scenario deck", "--hard --level a.map", "--mode edits",
                     "--scenario terrain --mode edits", "--budget-us 5", "--hard --budget-us -1",
                     "--scenario deck --mode fresh --budget-us 5"):
            with self.subTest(line):
                done = self.launch(*line.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn("--help", done.stderr)

    def test_help_lists_the_names(self):
        words = self.launch("--help").stdout.split()
        self.assertLessEqual({*MODES, "random_cuts", "fresh", "edits", "perforated_slab_102400",
                              "turned_terrain"}, set(words))

    def test_a_bad_level_exits_with_1(self):
        self.scene("empty.json", [{"op": "subtract", "box": [1, 1, 1]}])
        for name, cause in (("empty.json", "no solid"), ("absent.map", "cannot read")):
            done = self.launch("--level", name)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertRegex(done.stderr, f"^{name}: error: .*{cause}")

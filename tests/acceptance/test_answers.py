"""Every level, scenario and case is closed, and has the volume and area known to be right."""

from harness import SANITIZED, SHARED, KerfTest, levels, meshcheck, needs_shared, table

# It is 64 copies of room_grid_8x8_doors, and csg_guardrails checks that its mesh is closed.
NOT_MEASURED_OUTSIDE = "room_grid_64x64_doors"


@needs_shared
class Answers(KerfTest):
    def check(self, level, expected, volume_tolerance, area_tolerance):
        """Holds both Kerf's own report and the outside measure of its file to the answers."""
        mesh, report = self.build(level, f"{level.stem}.glb", "--all-solid")
        measures = {"reported": report}
        if not SANITIZED and level.stem != NOT_MEASURED_OUTSIDE:
            measured = measures["measured"] = meshcheck(mesh)
            self.assertEqual(measured["open_edges"], 0)
            self.assertEqual(measured["collapsed_triangles"], 0)
            self.assertEqual(measured["flat_triangles"], 0)
            self.assertEqual(measured["triangles"], report["triangles"])
        for source, figures in measures.items():
            for key, tolerance in (("volume", volume_tolerance), ("area", area_tolerance)):
                self.assert_near(figures[key], float(expected[key]), tolerance, f"{source} {key}")
        if "manifold_triangles" in expected:
            self.assertLessEqual(report["triangles"], 1.3 * int(expected["manifold_triangles"]))

    def assert_all_valid(self):
        self.assert_valid_glb(*self.folder.glob("*.glb"))

    def test_levels(self):
        answers = {row["file"]: row for row in table("levels/expected.tsv")}
        for level in levels():
            with self.subTest(level.name):
                self.check(level, answers[level.name], 1e-5, 2e-3)
        self.assert_all_valid()

    def test_scenarios(self):
        for row in table("scenarios.tsv"):
            with self.subTest(row["scenario"]):
                self.check(self.scenario(row["scenario"]), row, 1e-5, 1e-5)
        self.assert_all_valid()

    def test_cases(self):
        for row in table("cases/expected.tsv"):
            with self.subTest(row["file"]):
                self.check(SHARED / "cases" / row["file"], row, 5e-4, 5e-4)
        self.assert_all_valid()

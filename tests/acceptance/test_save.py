"""A saved scene loads to the same mesh, bit for bit."""

from harness import SHARED, KerfTest, levels, needs_shared, table


@needs_shared
class Save(KerfTest):
    def check(self, level, *options):
        with self.subTest(level.name, options=options):
            scene = self.folder / "saved.json"
            first, _ = self.build(level, "first.stl", "--save", scene, *options)
            again, _ = self.build(scene, "again.stl")
            self.assert_same_mesh(first, again)

    def test_levels(self):
        for level in levels():
            self.check(level, "--all-solid")

    def test_levels_in_the_default_mode(self):
        for level in levels():
            self.check(level)

    def test_cases(self):
        for row in table("cases/expected.tsv"):
            self.check(SHARED / "cases" / row["file"])

    def test_turned_brushes(self):
        self.check(self.scenario("rotated_cut_stack_64"))

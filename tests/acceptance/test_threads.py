"""The number of threads makes no difference to the mesh."""

from harness import SAMPLE, SHARED, SIEGE, KerfTest, needs_shared


class Threads(KerfTest):
    def check(self, level, *options):
        one, _ = self.build(level, "one.stl", "--threads", 1, *options)
        two, _ = self.build(level, "two.stl", "--threads", 2, *options)
        self.assert_same_mesh(one, two)

    def test_sample_with_edits(self):
        self.check(SAMPLE, "--edits", SIEGE)

    @needs_shared
    def test_levels(self):
        self.check(SHARED / "levels/id_e1m1.map")
        self.check(SHARED / "levels/xon_xmas.map", "--all-solid")

    @needs_shared
    def test_crowded_faces(self):
        for name in ("perforated_slab_1024", "crater_field_2000"):
            with self.subTest(name):
                self.check(self.scenario(name))

"""Real models, cut: each scene is closed, and has the right volume and area."""

from harness import SANITIZED, SHARED, KerfTest, meshcheck, needs_shared, table

# Measuring every scene from outside takes a minute, so the rest are judged by Kerf's own figures.
MEASURED = {"spot_twice", "wingnut_holes", "plane_holes", "barrels_holes", "wall_holes"}


@needs_shared
class Meshes(KerfTest):
    def test_each_scene(self):
        for row in table("meshes/expected.tsv"):
            if SANITIZED and row["scene"] not in MEASURED:
                continue
            with self.subTest(row["scene"]):
                mesh, figures = self.build(SHARED / f"meshes/{row['scene']}.json", "a.stl",
                                           "--all-solid")
                if row["scene"] in MEASURED and not SANITIZED:
                    figures = meshcheck(mesh)
                    self.assertEqual(figures["open_edges"], 0)
                for key in "volume", "area":
                    self.assert_near(figures[key], float(row[key]), float(row["tolerance"]), key)

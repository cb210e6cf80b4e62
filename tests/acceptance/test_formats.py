"""GLB files are valid in the default mode too, and OBJ and STL hold the same solid."""

from harness import SAMPLE, SANITIZED, SHARED, KerfTest, levels, meshcheck, needs_shared


@needs_shared
class Formats(KerfTest):
    def test_default_mode_is_valid_gltf(self):
        self.assert_valid_glb(*(self.build(level, f"{level.stem}.glb")[0] for level in levels()))

    def check(self, level, *options):
        meshes = [self.build(level, f"mesh.{kind}", *options)[0] for kind in ("glb", "obj", "stl")]
        if SANITIZED:
            return
        glb, *others = map(meshcheck, meshes)
        for mesh, other in zip(meshes[1:], others):
            # Not the digest: the formats differ in their up axis, and OBJ holds decimals.
            for key in ("triangles", "open_edges", "shared_edges", "collapsed_triangles"):
                self.assertEqual(other[key], glb[key], f"{key} of {mesh.name}")
            for key in ("volume", "area"):
                self.assert_near(other[key], glb[key], 1e-7, f"{key} of {mesh.name}")

    def test_sample_agrees_in_every_format(self):
        self.check(SAMPLE, "--all-solid")

    def test_level_agrees_in_every_format(self):
        self.check(SHARED / "levels/id_dm1.map", "--all-solid")

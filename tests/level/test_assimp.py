"""Assimp is loaded only to read a model's file."""

import json
import os
import subprocess

from harness import KERF, KerfTest

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


class WithoutAssimp(KerfTest):
    def build_brush(self, brush):
        """The loader finds an empty file before it comes to the real library."""
        (self.folder / os.environ["KERF_ASSIMP_FILE"]).touch()
        (self.folder / "model.obj").write_text(TETRAHEDRON)
        (self.folder / "a.json").write_text(json.dumps({"kerf": 1, "brushes": [brush]}))
        return subprocess.run([KERF, "build", "a.json", "-o", "a.glb"], cwd=self.folder, text=True,
                              capture_output=True,
                              env={**os.environ, "LD_LIBRARY_PATH": str(self.folder)})

    def test_a_scene_with_no_model_file_builds(self):
        done = self.build_brush({"torus": {"radius": 2, "tube": 1}})
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_model_file_is_refused_with_the_reason(self):
        done = self.build_brush({"mesh": "model.obj"})
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"model\.obj: error: .*needs the Assimp library.*libassimp")

"""Runs `kerf build` as a user would, and judges its files with tools that share no code with it."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "examples/levels/castle.json"
SIEGE = ROOT / "examples/levels/castle_siege.jsonl"
KERF = os.environ.get("KERF", ROOT / "build/kerf")

# A sanitized build is there to watch the C code. Its files are those of the plain build, so the
# slow outside tools do not look at them again.
SANITIZED = bool(os.environ.get("KERF_SANITIZE"))

needs_shared = unittest.skipUnless(SHARED.is_dir(), "../shared is not there")
needs_viewer = unittest.skipUnless((Path(KERF).parent / "kerf-play").exists(), "no viewer is built")

# The graphics driver keeps memory to the end.
VIEWER_VARIABLES = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}


def run(*command):
    """Returns standard output. A failure carries the program's own messages."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=300)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(words)}: exit {done.returncode}\n"
                             f"{done.stdout}{done.stderr}")
    return done.stdout


def table(name):
    with open(SHARED / name, newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows, f"{name} is empty"
    return rows


def levels():
    paths = sorted((SHARED / "levels").glob("*.map"))
    assert paths, "../shared/levels has no level"
    return paths


def meshcheck(mesh):
    """Measures a closed mesh, and fails for an open one."""
    return json.loads(run(sys.executable, "-B", SHARED / "tools/meshcheck.py", mesh))


def triangles(stl):
    """A binary STL's triangles in a fixed order. Equal lists have equal meshcheck digests, and
    this is many times quicker."""
    data = stl.read_bytes()
    corners = [data[start + 12:start + 48] for start in range(84, len(data), 50)]
    return sorted(min(c, c[12:] + c[:12], c[24:] + c[:24]) for c in corners)


class KerfTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="kerf-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def build(self, level, name, *options):
        """Returns the mesh's path and the command's report."""
        mesh = self.folder / name
        return mesh, json.loads(run(KERF, "build", level, "-o", mesh, "--json", *options))

    def scenario(self, name):
        scene = self.folder / f"{name}.json"
        scene.write_text(run(sys.executable, "-B", SHARED / "tools/scenarios.py", name))
        return scene

    def assert_near(self, actual, expected, tolerance, what):
        self.assertAlmostEqual(actual, expected, delta=tolerance * abs(expected), msg=what)

    def assert_same_mesh(self, one, other):
        first, second = triangles(one), triangles(other)
        self.assertGreater(len(first), 0)
        # assertEqual would spend minutes on a diff of such long lists.
        self.assertTrue(first == second, f"{len(set(first) ^ set(second))} triangles differ")

    def assert_valid_glb(self, *meshes):
        if not SANITIZED:
            reports = json.loads(run("node", HERE / "validate_glb.js", *meshes))
            self.assertEqual(reports, {str(mesh): [] for mesh in meshes})

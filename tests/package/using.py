"""What the tests of the package share."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import KERF, SAMPLE, run

BUILD = Path(os.environ["KERF_BUILD"])
LIBDIR = os.environ["KERF_LIBDIR"]
HAS_VIEWER = os.environ["KERF_VIEWER"] == "1"
VERSION = run(KERF, "--version").split()[1]
DOORWAY = "volume 4, zones 1\n"


def defined(path, *options):
    """The global symbols that a program, library or object defines."""
    lines = run("nm", "--defined-only", "--extern-only", *options, path).splitlines()
    return {words[2] for words in map(str.split, lines) if len(words) == 3}


def triangles_by(kerf, level, folder):
    return json.loads(run(kerf, "build", level, "-o", folder / "level.glb", "--json"))["triangles"]


class OutsideTest(unittest.TestCase):
    """Works in a folder outside the checkout, which has a copy of the project in user/."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="kerf-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        cls.user = Path(shutil.copytree(Path(__file__).parent / "user", cls.folder / "user"))
        cls.addClassCleanup(os.chdir, os.getcwd())
        os.chdir(cls.folder)

    def build_user(self, name, *options):
        """Returns the build folder."""
        build = self.folder / name
        run("cmake", "-S", self.user, "-B", build, *options)
        run("cmake", "--build", build)
        return build

    def assert_builds_the_sample(self, prefix):
        self.assertEqual(
            triangles_by(prefix / "bin/kerf", prefix / "share/kerf/castle.json", self.folder),
            triangles_by(KERF, SAMPLE, self.folder))

    def assert_found_only(self, build, packages):
        self.assertEqual(set((build / "packages.txt").read_text().split(";")) - {""}, packages)

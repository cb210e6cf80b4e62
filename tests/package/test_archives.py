"""CPack's tarball and .deb, unpacked and run."""

import re
import unittest
from pathlib import Path

from harness import run
from using import BUILD, HAS_VIEWER, LIBDIR, VERSION, OutsideTest


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


class Archives(OutsideTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder)
        (tarball,) = cls.folder.glob(f"kerf-{VERSION}-*.tar.gz")
        run("tar", "-xf", tarball)
        cls.unpacked = cls.folder / tarball.name.replace(".tar.gz", "")

    def test_the_tarball(self):
        self.assert_builds_the_sample(self.unpacked)
        for name in "libkerf.a", "libkerf.so", "libkerf-io.so", "cmake/kerf", "pkgconfig/kerf.pc":
            self.assertTrue((self.unpacked / LIBDIR / name).exists(), name)

    @unittest.skipUnless(Path("/etc/debian_version").exists(), "this is not Debian")
    def test_the_deb(self):
        (deb,) = self.folder.glob(f"kerf_{VERSION}_*.deb")
        run("dpkg-deb", "--extract", deb, "root")
        self.assertEqual(files(self.folder / "root/usr"), files(self.unpacked))
        self.assert_builds_the_sample(self.folder / "root/usr")
        self.assertIn("ldconfig", run("dpkg-deb", "--info", deb, "triggers"))

        depends = run("dpkg-deb", "--field", deb, "Depends")
        wanted = ["libassimp", "libc6", "libcsv", "libdw", "libmeshoptimizer", "libpopt",
                  "libstb", "libwebp", "libyajl", "libzip", "libzstd", "zlib1g"]
        for name in wanted + ["libegl1", "libepoxy", "libode", "libsdl2"] * HAS_VIEWER:
            self.assertRegex(depends, rf"\b{name}")
        self.assertIsNone(re.search(r"kerf|-dev", depends), depends)

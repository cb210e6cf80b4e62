"""Installs Kerf, moves the tree elsewhere, and uses it in every way."""

import json
import os
import re
import unittest

from harness import KERF, ROOT, SAMPLE, run
from using import BUILD, DOORWAY, HAS_VIEWER, LIBDIR, VERSION, OutsideTest, defined, triangles_by

CC = os.environ["CC"]
ABI = VERSION.rpartition(".")[0]


def dynamic(path, tag):
    return re.findall(rf"\({tag}\).*\[(.*)\]", run("readelf", "-d", path))


class Installed(OutsideTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.lib = cls.prefix / LIBDIR
        cls.kerf = cls.prefix / "bin/kerf"
        cls.level = cls.prefix / "share/kerf/castle.json"
        cls.headers = sorted((cls.prefix / "include/kerf").iterdir())
        cls.loaded = f"{triangles_by(KERF, SAMPLE, cls.folder)} triangles, metered\n"

    def flags(self, *words):
        return run("env", f"PKG_CONFIG_PATH={self.lib}/pkgconfig", "pkg-config", *words).split()

    def assert_works(self, program, name, is_shared):
        output = run(program) if name == "kerf" else run(program, self.level)
        self.assertEqual(output, DOORWAY if name == "kerf" else self.loaded)
        self.assertEqual(f"libkerf.so.{ABI}" in dynamic(program, "NEEDED"), is_shared)

    def test_it_builds_the_sample(self):
        self.assert_builds_the_sample(self.prefix)

    @unittest.skipUnless(HAS_VIEWER, "the viewer is not built")
    def test_it_records_the_viewer_and_reports(self):
        run(self.kerf, "record", "-o", "run.kerf", "--", self.kerf, "play", self.level,
            "--headless", "--scenario", "blast", "--frames", 10, "--size", "160x90",
            "--quality", "low")
        report = json.loads(run(self.kerf, "report", "run.kerf", "--all", "--json"))
        self.assertGreaterEqual(report["streams"][0]["frames"], 10)
        self.assertIn("geometry", {zone["owner"] for zone in report["zones"]})

    def test_it_preloads_its_own_library(self):
        maps = run(self.kerf, "record", "-o", "cat.kerf", "--preload", "--", "cat",
                   "/proc/self/maps")
        self.assertIn(f"{self.lib}/kerf/libkerf-preload.so", maps)

    def test_it_has_the_manual_page_and_the_editor_s_definitions(self):
        for installed, source in (("man/man1/kerf.1", "docs/kerf.1"),
                                  ("kerf/kerf.fgd", "editor/kerf.fgd")):
            self.assertEqual((self.prefix / "share" / installed).read_bytes(),
                             (ROOT / source).read_bytes())

    def test_the_manual_s_links_lead_somewhere(self):
        links = [(page, link) for page in self.prefix.glob("share/doc/**/*.md")
                 for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
        self.assertGreater(len(links), 50)
        self.assertEqual([link for page, link in links if not (page.parent / link).exists()], [])

    def test_nothing_points_back_at_the_checkout(self):
        for path in [*self.lib.glob("cmake/kerf/*"), *self.lib.glob("pkgconfig/*"),
                     *self.lib.glob("kerf/*.json")]:
            for folder in ROOT, BUILD:
                self.assertNotRegex(path.read_text(), rf'[\s";=](-[IL])?{re.escape(str(folder))}\b')
        for path in [*self.lib.glob("*.so"), *self.lib.glob("kerf/*.so")]:
            self.assertLessEqual(set(dynamic(path, "R(?:UN)?PATH")), {"$ORIGIN"}, path)

    def test_the_shared_libraries_export_just_what_the_headers_declare(self):
        code = run(CC, "-E", "-P", f"-I{self.prefix}/include", *self.headers)
        declared = set(re.findall(r"\bkerf_\w+(?=\()", code))
        for name in "libkerf", "libkerf-io":
            public = defined(self.lib / f"{name}.a") & declared
            self.assertGreater(len(public), 5)
            self.assertEqual(defined(self.lib / f"{name}.so", "--dynamic"), public)
            self.assertEqual(dynamic(self.lib / f"{name}.so", "SONAME"), [f"{name}.so.{ABI}"])

    def test_the_shared_libkerf_io_has_no_copy_of_a_public_function(self):
        inside = set(run("nm", "--defined-only", self.lib / "libkerf-io.so").split())
        self.assertIn("kerf_level_load", inside)
        self.assertEqual(inside & defined(self.lib / "libkerf.so", "--dynamic"), set())

    def test_the_core_needs_only_the_c_library(self):
        for needed in dynamic(self.lib / "libkerf.so", "NEEDED"):
            self.assertRegex(needed, r"^(libc|libm|libpthread|librt|ld-[\w-]+)\.so")

    def test_each_header_stands_alone_in_c_and_in_cxx(self):
        self.assertEqual([path.name for path in self.headers],
                         sorted(os.listdir(ROOT / "include/kerf")))
        for language, standard in ("c", "c11"), ("c++", "c++11"), ("c++", "c++20"):
            run(CC, "-x", language, f"-std={standard}", "-fsyntax-only", "-Wall", "-Wextra",
                "-pedantic", "-Werror", *self.flags("--cflags", "kerf"), *self.headers)

    def test_cxx_links_every_function(self):
        names = sorted(defined(self.lib / "libkerf.so", "--dynamic") |
                       defined(self.lib / "libkerf-io.so", "--dynamic"))
        source = self.folder / "all.cpp"
        source.write_text("".join(f"#include <kerf/{path.name}>\n" for path in self.headers) +
                          "".join(f"auto *at_{name} = &{name};\n" for name in names) +
                          "int main() {}\n")
        run(CC, source, "-o", "all", *self.flags("--cflags", "--libs", "kerf-io"))
        self.assertLessEqual(set(names), set(run("nm", "--undefined-only", "all").split()))

    def test_find_package(self):
        build = self.build_user("found", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                                "-DWANTED=kerf;kerf-shared;io;io-shared")
        self.assert_found_only(build, {"kerf", "Threads"})
        for name in "kerf", "io":
            self.assert_works(build / f"uses_{name}", name, is_shared=False)
            self.assert_works(build / f"uses_{name}-shared", name, is_shared=True)

    def test_find_package_names_a_missing_component(self):
        with self.assertRaisesRegex(AssertionError, "has no kerf::audio"):
            self.build_user("missed", f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DWANTED=audio")

    def test_pkg_config_shared(self):
        for name, package in ("kerf", "kerf"), ("io", "kerf-io"):
            self.assertEqual(self.flags("--modversion", package), [VERSION])
            run(CC, self.user / f"uses_{name}.c", "-o", "shared", f"-Wl,-rpath,{self.lib}",
                *self.flags("--cflags", "--libs", package))
            self.assert_works("./shared", name, is_shared=True)

    def test_pkg_config_static(self):
        run(CC, self.user / "uses_kerf.c", "-o", "static", "-static",
            *self.flags("--static", "--cflags", "--libs", "kerf"))
        self.assert_works("./static", "kerf", is_shared=False)
        # Debian has no libyajl.a, so only Kerf's own libraries are static here.
        flags = [re.sub(r"^-l(kerf.*)", r"-l:lib\1.a", flag)
                 for flag in self.flags("--static", "--cflags", "--libs", "kerf-io")]
        run(CC, self.user / "uses_io.c", "-o", "static", *flags)
        self.assert_works("./static", "io", is_shared=False)

    def test_the_checkout_s_own_library_links_as_the_readme_says(self):
        run(CC, f"-I{ROOT}/include", self.user / "uses_kerf.c", BUILD / "libkerf.a", "-lm",
            "-lpthread")
        self.assert_works("./a.out", "kerf", is_shared=False)

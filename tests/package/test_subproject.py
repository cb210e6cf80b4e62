"""Kerf inside another project's build, by FetchContent."""

import json
import shutil

from harness import ROOT, run
from using import DOORWAY, OutsideTest


class Subproject(OutsideTest):
    def repository(self):
        """Has the working tree's files, committed or not."""
        copy = self.folder / "kerf"
        for name in "cmake", "include", "src":
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "CMakeLists.txt", copy)
        git = ["git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@example.com",
               "-c", "commit.gpgsign=false"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "-m", "Kerf")
        return copy.as_uri()

    def test_it_needs_no_package_and_leaks_nothing(self):
        build = self.build_user("fetched", f"-DKERF_URL={self.repository()}", "-DWANTED=kerf",
                                "-DCMAKE_C_FLAGS=", "-DCMAKE_BUILD_TYPE=")
        self.assertEqual(run(build / "uses_kerf"), DOORWAY)
        self.assert_found_only(build, {"Threads", "Git"})  # FetchContent itself finds git

        (command,) = json.loads((build / "compile_commands.json").read_text())
        flags = {word for word in command["command"].split() if word.startswith("-")}
        self.assertEqual(flags - {"-c", "-o", "-pthread"}, {f"-I{build}/_deps/kerf-src/include"})

        self.assertEqual([path.name for path in build.rglob("libkerf*")], ["libkerf.a"])
        self.assertEqual(list(build.rglob("CPack*")), [])
        run("cmake", "--install", build, "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())

"""Follows one page of the manual as a reader would. A block's language says what is done with it.

c      It is compiled. If the page says "Save this as `NAME`", it is also saved for the commands.
json   It is saved under the name that the page gives, and a command on the page must name it.
cmake  It becomes part of a project that uses Kerf.
sh     It is run, as shortcuts.py says, and must succeed.
text   It is compared with what the last commands printed.

A gdscript or js block is left to tests/godot or tests/js, which run it under the name given.
Any other block fails.
"""

import os
import re
import shutil
import subprocess

from harness import ROOT, run
from inputs import BUILD, HERE, REPLAY, write
from pages import blocks_of
from shortcuts import shortened

COMPILE = ["cc", "-std=c11", "-fsyntax-only", "-Wall", "-Werror", "-Wno-unused",
           f"-I{ROOT}/include", f"-I{HERE}"]
PROJECT = "cmake_minimum_required(VERSION 3.18)\nproject(game C)\nadd_executable(game main.c)\n"

# What depends on the machine's speed: a time, a share of the time, or a verdict on times.
TIMING = re.compile(r"[\d.]+ [num]?s\b|\w+ \d+%(?=[,.])|(?<=Verdict: )|(?<=Result: )")


class Reader:

    def __init__(self, inputs, folder):
        self.folder = shutil.copytree(inputs, folder, symlinks=True)
        self.prefix = folder / "prefix"
        self.variables = {"ROOT": str(ROOT), "PATH": f"{BUILD}:{os.environ['PATH']}"}
        self.assignments = ""  # of shell variables, which later blocks may use
        self.printed = None

    def install_kerf(self):
        run("cmake", "--install", BUILD, "--prefix", self.prefix)
        self.variables["PKG_CONFIG_PATH"] = f"{self.prefix}/{os.environ['KERF_LIBDIR']}/pkgconfig"

    def follow(self, markdown):
        self.blocks = blocks_of(markdown)
        actions = {"c": self.compile, "json": self.save, "cmake": self.configure,
                   "sh": self.execute, "text": self.compare, "gdscript": self.leave,
                   "js": self.leave}
        for block in self.blocks:
            assert block.language in actions, f"nothing exercises this block:\n{block.text}"
            actions[block.language](block)

    def compile(self, block):
        source = self.folder / (block.file or "example.c")
        is_program = "int main(" in block.text
        write(source, block.text if is_program else
              f'#include "surroundings.h"\nvoid fragment(void)\n{{\n{block.text}}}\n')
        run(*COMPILE, source)

    def save(self, block):
        assert block.file, f"say \"Save this as `NAME`\" before this block:\n{block.text}"
        write(self.folder / block.file, block.text)
        if block.file.endswith(".journal"):
            run(REPLAY, "--journal", self.folder / block.file)
            return
        later = self.blocks[self.blocks.index(block):]
        words = [word for each in later if each.language == "sh" for word in each.text.split()]
        assert block.file in words, f"no later command reads {block.file}"

    def leave(self, block):
        assert block.file, f"say \"Save this as `NAME`\" before this block:\n{block.text}"

    def configure(self, block):
        write(self.folder / "CMakeLists.txt", PROJECT + block.text)
        build = self.folder / f"cmake-{self.blocks.index(block)}"
        run("cmake", "-S", self.folder, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}",
            f"-DFETCHCONTENT_SOURCE_DIR_KERF={ROOT}")
        # That would compile all of libkerf again, which package_subproject already does.
        if "FetchContent" not in block.text:
            run("cmake", "--build", build)
            run(build / "game")

    def execute(self, block):
        commands = shortened(block.text)
        script = f". '{HERE}/prelude.sh'\n{self.assignments}{commands}"
        # `sh -e` overlooks a failure on the left of &&, so a line of that form gets a check.
        script = re.sub(r"^([^#|\n]* && [^#|\n]*?) *(?:#.*)?$", r"\1 || exit", script, flags=re.M)
        done = subprocess.run(["sh", "-ec", script], cwd=self.folder, stdin=subprocess.DEVNULL,
                              env={**os.environ, **self.variables}, capture_output=True, text=True,
                              timeout=300)
        assert done.returncode == 0, f"exit {done.returncode}\n{commands}{done.stdout}{done.stderr}"
        self.assignments += "".join(re.findall(r'^\w+=".*"\n', commands, flags=re.M))
        self.printed = done.stdout

    def compare(self, block):
        """Output with timings is an excerpt, whose lines are compared up to their first timing."""
        assert self.printed is not None, f"no command prints this:\n{block.text}"
        if not TIMING.search(block.text):
            assert block.text == self.printed, f"it printed:\n{self.printed}not:\n{block.text}"
            return
        printed = [line.split() for line in self.printed.splitlines()]
        for line in block.text.splitlines():
            words = TIMING.split(line)[0].split()
            assert words in [each[:len(words)] for each in printed], \
                f"it printed:\n{self.printed}which lacks:\n{line}"

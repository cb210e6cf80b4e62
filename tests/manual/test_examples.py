"""Every fenced block of the manual is compiled, run, read by Kerf, or compared with real output."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from harness import KerfTest
from inputs import BUILD, HERE, make_inputs
from pages import PAGES, blocks_of
from reader import Reader
from shortcuts import SHORTCUTS


def commands_of(page):
    return "".join(block.text for block in blocks_of(page.read_text()) if block.language == "sh")


class Examples(KerfTest):

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="kerf-")
        cls.addClassCleanup(folder.cleanup)
        cls.inputs = Path(folder.name)
        make_inputs(cls.inputs)

    def reader_of(self, page):
        reader = Reader(self.inputs, self.folder / page.stem)
        if "kerf play" in commands_of(page) and not (BUILD / "kerf-play").exists():
            self.skipTest("no viewer is built")
        if "libkerf-io.a" in commands_of(page):
            shutil.copy(HERE / "load_map.c", reader.folder / "main.c")
        if "pkg-config" in commands_of(page):
            if os.environ["KERF_INSTALL"] != "1":
                self.skipTest("this build cannot be installed")
            reader.install_kerf()
        return reader

    def test_every_page_can_be_followed(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.reader_of(page).follow(page.read_text())

    def test_every_shortcut_is_needed(self):
        commands = "".join(map(commands_of, PAGES))
        for pattern, _ in SHORTCUTS:
            self.assertRegex(commands, re.compile(pattern, re.M))

    def test_a_block_that_is_wrong_or_not_exercised_fails(self):
        mistakes = [
            ("```\nwords\n```", "nothing exercises"),
            ("```python\npass\n```", "nothing exercises"),
            ("- A list\n  ```sh\n  true\n  ```", "not fenced"),
            ("```json\n{}\n```", "Save this as"),
            ("Save this as `a.json`:\n\n```json\n{}\n```", "no later command"),
            ("In this `a.journal`:\n\n```json\n{}\n```", "exit 1"),
            ("```c\nkerf_nothing();\n```", "kerf_nothing"),
            ("```sh\nkerf report --wrong\ntrue\n```", "exit 2"),
            ("```sh\nfalse && true\ntrue\n```", "exit 1"),
            ("```sh\nmake nothing\n```", "exit 2"),
            ("```sh\nscripts/fuzz nothing\n```", "exit 1"),
            ("```text\nwords\n```", "no command prints"),
            ("```sh\necho one\n```\n```text\ntwo\n```", "it printed"),
            ("```sh\necho one 2 ms\n```\n```text\ntwo 2 ms\n```", "which lacks"),
        ]
        for number, (markdown, message) in enumerate(mistakes):
            with self.subTest(markdown), self.assertRaisesRegex(AssertionError, message):
                Reader(self.inputs, self.folder / str(number)).follow(markdown)

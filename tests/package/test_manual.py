"""The manual page against what --help says."""

import re
import subprocess
import unittest

from harness import KERF, ROOT, run
from using import HAS_VIEWER

PAGE = ROOT / "docs/kerf.1"
LOG_OPTIONS = "OPTIONS FOR LOGS"


def options(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text)) - {"-h", "--help"}


def sections():
    """The text of each, by its heading or its command."""
    parts = re.split(r"^\.S[HS] ", PAGE.read_text().replace("\\-", "-"), flags=re.M)
    return {re.match(r"kerf \w+|.*", part)[0]: part for part in parts}


class Manual(unittest.TestCase):
    def test_it_has_each_command_with_just_its_options(self):
        page = sections()
        commands = re.findall(r"^  (\w+) ", run(KERF, "--help"), flags=re.M)
        self.assertEqual({name for name in page if name.startswith("kerf ")},
                         {f"kerf {command}" for command in commands})
        self.assertIn("build", commands)
        for command in commands:
            if command == "play" and not HAS_VIEWER:
                continue
            text = page[f"kerf {command}"]
            text += page[LOG_OPTIONS] if LOG_OPTIONS in text else ""
            with self.subTest(command):
                self.assertEqual(options(text), options(run(KERF, command, "--help")))

    def test_groff_has_no_warning(self):
        done = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-z", PAGE], capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

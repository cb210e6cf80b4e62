"""Each folder of the tools includes only those below it, and no includes form a circle."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# What each folder of src/tools may include, beside itself and the headers in src/tools itself.
MAY_USE = {
    "tools": set(),
    "writing": set(),
    "capture": set(),
    "record": {"capture"},
    "export": {"capture", "writing"},
    "logs": {"capture", "writing"},
    "profile": {"logs", "writing"},
    "judge": {"capture", "profile", "writing"},
    "report": {"judge", "writing"},
}


def includes(top, *folders):
    """Pairs of a file and a header that it includes, relative to `top` and with no suffix."""
    return [(path.relative_to(ROOT / top).with_suffix(""), Path(name))
            for folder in folders for path in sorted((ROOT / top / folder).rglob("*.[ch]"))
            for name in re.findall(r'^#\s*include "(.+)\.h"', path.read_text(), re.M)
            if Path(name).parts[0] in folders]


TOOLS = includes("src", "tools")
VIEWER = includes("app/viewer", "game", "render")


class ToolsLayers(unittest.TestCase):

    def test_a_folder_includes_only_those_below_it(self):
        wrong = [f"{path}: {name}.h" for path, name in TOOLS
                 if name.parent.name not in MAY_USE[path.parent.name] | {"tools", path.parent.name}]
        self.assertEqual(wrong, [])

    def test_the_folders_form_no_circle(self):
        self.assert_no_circle((user, used) for user in MAY_USE for used in MAY_USE[user])

    def test_the_files_form_no_circle(self):
        """A source file and its header count as one."""
        self.assert_no_circle(TOOLS)
        self.assert_no_circle(VIEWER)

    def test_the_game_includes_nothing_of_the_renderer(self):
        self.assertEqual([f"{path}: {name}.h" for path, name in VIEWER
                          if (path.parts[0], name.parts[0]) == ("game", "render")], [])

    def assert_no_circle(self, edges):
        graph = graphlib.TopologicalSorter()
        for user, used in edges:
            graph.add(user, *{used} - {user})
        try:
            graph.prepare()
        except graphlib.CycleError as error:
            self.fail("a circle: " + " -> ".join(map(str, error.args[1])))


if __name__ == "__main__":
    unittest.main()

"""Small levels for the tests that drive the command."""

import json
import subprocess

from harness import KERF, KerfTest


def box(low, high, texture="wall"):
    lines = []
    for axis in range(3):
        for corner, turn in ((low, (2, None, 1)), (high, (1, None, 2))):
            points = [[corner[k] + (step is not None and k == (axis + step) % 3) for k in range(3)]
                      for step in turn]
            lines.append(" ".join("( %s %s %s )" % tuple(p) for p in points)
                         + f" {texture} 0 0 0 1 1\n")
    return "{\n" + "".join(lines) + "}\n"


def entity(classname, *brushes, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in keys.items())
    return f'{{\n"classname" "{classname}"\n{pairs}{"".join(brushes)}}}\n'


def scene(*brushes, **keys):
    return json.dumps({"kerf": 1, "brushes": brushes, **keys})


class LevelTest(KerfTest):
    def file(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def kerf(self, *arguments, **options):
        return subprocess.run([KERF, *arguments], cwd=self.folder, capture_output=True, text=True,
                              timeout=60, **options)

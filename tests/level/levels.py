"""Small levels for the tests that drive the command."""

import json
import struct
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


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20:20 + size].decode()), data[28 + size:]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"]:][:view["byteLength"]]

    def vertices(self, node):
        """Position, normal and texture coordinates, as eight numbers each."""
        for primitive in self.json["meshes"][self.nodes[node]["mesh"]]["primitives"]:
            accessor = self.json["accessors"][primitive["attributes"]["POSITION"]]
            yield from struct.iter_unpack("<8f", self.view(accessor["bufferView"]))


class LevelTest(KerfTest):
    def file(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def glb(self, level, *options):
        path = self.file("a.json" if level.startswith('{"') else "a.map", level)
        mesh, self.report = self.build(path, "a.glb", *options)
        self.assert_valid_glb(mesh)
        return Glb(mesh)

    def kerf(self, *arguments, **options):
        return subprocess.run([KERF, *arguments], cwd=self.folder, capture_output=True, text=True,
                              timeout=60, **options)

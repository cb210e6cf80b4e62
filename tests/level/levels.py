"""Small levels for the tests that drive the command."""

import itertools
import json
import struct
import subprocess
import zlib

from harness import KERF, KerfTest


def box(low, high, texture="wall", bits=""):
    lines = []
    for axis in range(3):
        for corner, turn in ((low, (2, None, 1)), (high, (1, None, 2))):
            points = [[corner[k] + (step is not None and k == (axis + step) % 3) for k in range(3)]
                      for step in turn]
            lines.append(" ".join("( %s %s %s )" % tuple(p) for p in points)
                         + f" {texture} 0 0 0 1 1 {bits}".rstrip() + "\n")
    return "{\n" + "".join(lines) + "}\n"


def entity(classname, *brushes, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in keys.items())
    return f'{{\n"classname" "{classname}"\n{pairs}{"".join(brushes)}}}\n'


def scene(*brushes, **keys):
    return json.dumps({"kerf": 1, "brushes": brushes, **keys})


def doom_box(low, high, material="textures/a"):
    """One repeat of its texture is 64 units."""
    lines = []
    for axis in range(3):
        for sign, distance in ((-1, low[axis]), (1, -high[axis])):
            normal = " ".join(str(sign * (k == axis)) for k in range(3))
            lines.append(f'( {normal} {distance} ) ( ( 0.015625 0 0 ) ( 0 0.015625 0 ) ) '
                         f'"{material}" 0 0 0\n')
    return "{\nbrushDef3\n{\n" + "".join(lines) + "}\n}\n"


def patch(material="textures/a", uv="0 0"):
    """Flat and facing up, from the origin to (64, 16, 0)."""
    rows = "".join("( " + " ".join(f"( {x} {y} 0 {uv} )" for y in (0, 8, 16)) + " )\n"
                   for x in (0, 32, 64))
    return f'{{\npatchDef2\n{{\n"{material}"\n( 3 3 0 0 0 )\n(\n{rows})\n}}\n}}\n'


def cubes(*textures, bits=""):
    """Of 64 units each, in a row along x, with gaps between."""
    return "".join(box((128 * i, 0, 0), (128 * i + 64, 64, 64), texture, bits)
                   for i, texture in enumerate(textures))


def png(width, height, pixels):
    """`pixels` are RGB or RGBA tuples, which repeat until the image is full."""
    def chunk(kind, data):
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 6 if len(pixels[0]) == 4 else 2, 0, 0, 0)
    stream = itertools.cycle(pixels)
    rows = b"".join(b"\0" + b"".join(bytes(next(stream)) for _ in range(width))
                    for _ in range(height))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows))
            + chunk(b"IEND", b""))


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20:20 + size].decode()), data[28 + size:]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"]:][:view["byteLength"]]

    def read(self, index):
        """An accessor's elements, as tuples."""
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        form = f"<{width}{'f' if accessor['componentType'] == 5126 else 'I'}"
        stride = self.json["bufferViews"][accessor["bufferView"]].get("byteStride", 4 * width)
        data = self.view(accessor["bufferView"])
        return [struct.unpack_from(form, data, accessor["byteOffset"] + i * stride)
                for i in range(accessor["count"])]

    def vertices(self, node):
        """Position, normal and texture coordinates, as eight numbers each."""
        for primitive in self.json["meshes"][self.nodes[node]["mesh"]]["primitives"]:
            accessor = self.json["accessors"][primitive["attributes"]["POSITION"]]
            yield from struct.iter_unpack("<8f", self.view(accessor["bufferView"]))

    def bounds(self, node):
        """The lowest and highest corner of its mesh, in the level's axes."""
        shift = self.nodes[node].get("translation", (0, 0, 0))
        points = [(v[0] + shift[0], -v[2] - shift[2], v[1] + shift[1]) for v in self.vertices(node)]
        return tuple(tuple(round(pick(axis), 3) for axis in zip(*points)) for pick in (min, max))

    def first_pixel(self, image):
        """Of an RGBA PNG. No filter changes the first pixel of the first row."""
        data = self.view(self.json["images"][image]["bufferView"])
        return tuple(zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:])[1:5])

    def looks(self):
        """The alpha mode and the opacity of each material."""
        return {each["name"]: (
            each.get("alphaMode", "OPAQUE"),
            round(each["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4)[3], 2))
            for each in self.json["materials"]}


class LevelTest(KerfTest):
    def file(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def glb(self, level, *options):
        made = self.unvalidated_glb(level, *options)
        self.assert_valid_glb(self.folder / "a.glb")
        return made

    def unvalidated_glb(self, level, *options):
        """The validator takes far longer than a build."""
        path = self.file("a.json" if level.startswith('{"') else "a.map", level)
        mesh, self.report = self.build(path, "a.glb", *options)
        return Glb(mesh)

    def measure(self, level, *options):
        """What `kerf build --collision --json` says of a level."""
        path = self.file("a.json" if level.startswith('{"') else "a.map", level)
        return self.build(path, "a.glb", "--collision", *options)[1]

    def refusal(self, level, *options, name="a.map"):
        self.file(name, level)
        done = self.kerf("build", name, "-o", "a.glb", *options)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr

    def kerf(self, *arguments, **options):
        return subprocess.run([KERF, *arguments], cwd=self.folder, capture_output=True, text=True,
                              timeout=60, **options)

"""Small texture archives and images, as the games and their tools write them."""

import io
import struct
import zipfile

from levels import Glb, LevelTest

PALETTE = bytes(value for i in range(256) for value in (i, 255 - i, 7))
COLORMAP = b"\x0a\x05\x01\x08" + bytes(130) + b"\x0c" + PALETTE


def colour(index):
    """Of that palette, as RGBA."""
    return (index, 255 - index, 7, 255)


def _levels(header_bytes, width, height, indices):
    sizes = [(width >> level) * (height >> level) for level in range(4)]
    offsets = [header_bytes + sum(sizes[:level]) for level in range(4)]
    pixels = b"".join((bytes(indices) * size)[:size] for size in sizes)
    return struct.pack("<6I", width, height, *offsets), pixels


def miptex(width, height, *indices, palette=None):
    numbers, pixels = _levels(40, width, height, indices)
    return bytes(16) + numbers + pixels + (b"\0\1" + palette + b"\0\0" if palette else b"")


def wal(width, height, *indices):
    numbers, pixels = _levels(100, width, height, indices)
    return bytes(32) + numbers + bytes(44) + pixels


def wad(lumps, version=2):
    body, directory = b"", b""
    for name, data in lumps.items():
        kind = 0x40 if name == "PALETTE" else {2: 0x44, 3: 0x43}[version]
        directory += struct.pack("<3IB3x16s", 12 + len(body), len(data), len(data), kind,
                                 name.encode())
        body += data
    return struct.pack("<4s2I", b"WAD%d" % version, len(lumps), 12 + len(body)) + body + directory


def half_life_wad(**indices):
    """Each texture is 16 square, and of one colour."""
    return wad({name: miptex(16, 16, index, palette=PALETTE) for name, index in indices.items()}, 3)


def pak(files):
    body, directory = b"", b""
    for name, data in files.items():
        directory += struct.pack("<56s2I", name.encode(), 12 + len(body), len(data))
        body += data
    return struct.pack("<4s2I", b"PACK", 12 + len(body), len(directory)) + body + directory


def pk3(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return out.getvalue()


def webp(width, height, pixel):
    """Lossless and of one colour, so each of its five prefix codes has one symbol."""
    red, green, blue, alpha = pixel
    fields = [(0x2f, 8), (width - 1, 14), (height - 1, 14), (1, 1), (0, 3), (0, 3)]
    fields += [(0b101 | symbol << 3, 11) for symbol in (green, red, blue, alpha, 0)]
    bits = 0
    for value, count in reversed(fields):
        bits = bits << count | value
    return struct.pack("<4sI4s4sI", b"RIFF", 28, b"WEBP", b"VP8L", 16) + bits.to_bytes(16, "little")


class Dressed(Glb):
    def material(self, name):
        (found,) = (each for each in self.json["materials"] if each["name"] == name)
        return {**found, **found["pbrMetallicRoughness"]}

    def pixel(self, name, texture="baseColorTexture"):
        """The first of that image of a material, or None."""
        used = self.material(name).get(texture)
        return used and self.first_pixel(self.json["textures"][used["index"]]["source"])

    def texels(self):
        """The size that the first material's coordinates were divided by, on a cube of 64."""
        vertices = list(self.vertices("worldspawn"))[:24]
        return tuple(round(64 / max(abs(vertex[k]) for vertex in vertices)) for k in (6, 7))


class TexturesTest(LevelTest):
    def made(self, level, *paths, name="a.map"):
        """Builds it with those paths of textures. `self.said` gets the warnings."""
        self.file(name, level)
        done = self.kerf("build", name, "-o", "a.glb", *(f"--textures={path}" for path in paths))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.said = done.stderr
        return Dressed(self.folder / "a.glb")

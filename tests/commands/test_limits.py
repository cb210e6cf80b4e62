"""Each limit of docs/limits.md that a file can pass is refused by name, in little memory and time.
"""

import json
import math
import re
import resource
import struct
import subprocess
import unittest
import zlib

from harness import KERF, ROOT, SANITIZED, VIEWER_VARIABLES, KerfTest, needs_viewer

MIB = 1 << 20
MOST_BYTES, MOST_SECONDS = 256 * MIB, 5
BOX = {"box": [1, 1, 1]}
FACE = "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) stone 0 0 0 1 1\n"
TOO_LONG = "the file is past the limit of 1024 MiB"
LIMITS = (ROOT / "docs/limits.md").read_text()


def cap():
    """A sanitizer's shadow memory needs terabytes of address space."""
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def scene(*brushes, **keys):
    return json.dumps({"kerf": 1, "brushes": brushes, **keys})


def nested(depth):
    return {"group": [nested(depth - 1)]} if depth else BOX


def ball(count):
    """Points of which each is a corner, so that their hull has twice as many sides."""
    heights = [999 * (1 - (2 * i + 1) / count) for i in range(count)]
    return [[math.sqrt(999**2 - z * z) * turn(2.4 * i) for turn in (math.cos, math.sin)] + [z]
            for i, z in enumerate(heights)]


def curves(rows, columns, steps, count=1):
    points = [[[x, y, 0, 0, 0] for x in range(columns)] for y in range(rows)]
    return scene(BOX, entities=[{"curves": [{"points": points, "steps": [steps, steps]}] * count}])


def world(text):
    return '{\n"classname" "worldspawn"\n' + text + "}\n"


def png(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIB4x", width, height, 8))
            + chunk(b"IDAT" + zlib.compress(b"")) + chunk(b"IEND"))


def block(source, payload=b"", kind=2):
    header = struct.pack("<4sB3x4I", b"KBLK", kind, source, 0, len(payload), len(payload))
    return header + struct.pack("<I", zlib.crc32(header + payload)) + payload


class LimitTest(KerfTest):
    surroundings = {"preexec_fn": cap}

    def file(self, name, contents, size=None):
        """With a size, the rest is a hole that takes no room."""
        with open(self.folder / name, "wb") as file:
            file.write(contents.encode() if isinstance(contents, str) else contents)
            file.truncate(size)
        return name

    def kerf(self, *words):
        return subprocess.run([KERF, *words], cwd=self.folder, capture_output=True, text=True,
                              errors="replace", timeout=120, **self.surroundings)

    def assert_refused(self, message, *words):
        """The manual must have the message's number, if that is large enough to be told apart."""
        with self.subTest(message=message, words=words):
            done = self.kerf(*words)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.returncode, 1)
            for number in re.findall(r"\d{4,}(?!\d| MiB)", message):
                self.assertTrue(f"{int(number):,}" in LIMITS, f"docs/limits.md lacks {number}")

    def assert_level_refused(self, message, text, name="a.json"):
        self.assert_refused(message, "build", self.file(name, text), "-o", "a.stl")

    def assert_log_refused(self, message, contents):
        self.assert_refused(message, "report", self.file("log", contents))


class Levels(LimitTest):
    def test_files(self):
        build = ["build", self.file("good.json", scene({**BOX, "material": "big"})), "-o", "a.glb"]
        for name in ["big.json", "big.map", "big.jsonl", "big.png"]:
            self.file(name, "{", 1024 * MIB + 1)
        self.assert_refused(TOO_LONG, "build", "big.json", "-o", "a.stl")
        self.assert_refused(TOO_LONG, "build", "big.map", "-o", "a.stl")
        self.assert_refused(TOO_LONG, *build, "--edits", "big.jsonl")
        self.assert_refused(TOO_LONG, *build, "--textures", ".")

    def test_sides(self):
        many = 65001
        self.assert_level_refused("65000", scene({"cone": dict(radius=9, height=1, sides=many)}))
        for brush in [{"cylinder": dict(radius=9, height=1, sides=64999)},
                      {"sphere": dict(radius=9, sides=361)}, {"hull": ball(33000)}]:
            self.assert_level_refused("past the limit of 65000 sides", scene(brush))
        for brush in [{"hull": [[0] * 3] * many}, {"planes": [[1] * 4] * many},
                      {"faces": [[[0] * 3] * 3] * many}, {**BOX, "sides": [None] * many}]:
            self.assert_level_refused("past the limit of 65000 entries", scene(brush))
        self.assert_level_refused("past the limit of 65000 sides",
                                  world("{\n" + FACE * many + "}\n"), "a.map")

    def test_nesting(self):
        message = "past the limit of 64 groups deep"
        build = ["build", self.file("deep.json", scene(nested(64))), "-o", "a.stl"]
        self.assertEqual(self.kerf(*build).returncode, 0)
        self.assert_level_refused(message, scene(nested(65)))
        self.assert_level_refused(message, "[" * MIB)
        self.assert_refused(message, *build, "--edits",
                            self.file("a.jsonl", json.dumps({"insert": nested(65)})))

    def test_coordinates(self):
        self.assert_level_refused("67108", scene({"box": [2, 2, 2], "position": [67108, 0, 0]}))
        self.assert_level_refused("is out of range",
                                  world("{\n" + FACE.replace("1", "1.1e12", 1) + "}\n"), "a.map")
        self.assert_level_refused("1000000000", scene(BOX, grid=1000000001))

    def test_names_and_keys(self):
        keys = {f"k{i}": "" for i in range(1025)}
        self.assert_level_refused("past the limit of 1024 keys", scene(entities=[keys]))
        self.assert_level_refused("past the limit of 1024 keys",
                                  world("".join(f'"{key}" ""\n' for key in keys)), "a.map")
        self.assert_level_refused("limit of 255 bytes", scene({**BOX, "material": "m" * 256}))
        self.assert_level_refused("at most 255 bytes",
                                  world("{\n" + FACE.replace("stone", "m" * 256) + "}\n"), "a.map")

    def test_curves(self):
        self.assert_level_refused("from 3 to 255", curves(3, 257, 1))
        self.assert_level_refused("0 to 64", curves(3, 3, 65))
        self.assert_level_refused("past the limit of 2100000 triangles", curves(33, 35, 64))
        self.assert_level_refused("past the limit of 32000000 triangles", curves(33, 33, 64, 16))

    @unittest.skipIf(SANITIZED, "it needs the cap")
    def test_memory_ends_before_a_limit(self):
        self.assert_level_refused("out of memory", '{"brushes": [' + "0," * 10 * MIB + "0]}")


class Logs(LimitTest):
    def test_files(self):
        for start in ["KERF-MTR", '{"kernel": "kerf"}\n']:
            self.assert_refused(TOO_LONG, "report", self.file("big", start, 1024 * MIB + 1))
        self.assert_refused(TOO_LONG, "gate", "--budgets", "big")
        self.assert_refused(TOO_LONG, "compare", "--new", self.file("a.png", png(1, 1)),
                            "--base", self.file("big.png", png(1, 1), 1024 * MIB + 1))

    def test_tables(self):
        self.assert_log_refused("more than 50000000 rows", b"frame_ms\n" + b"1\n" * 50_000_000)
        self.assert_log_refused("more than 4096 streams",
                                "pid,frame_ms\n" + "".join(f"{i},1\n" for i in range(4097)))
        for filler in ["1", ",", '"']:
            self.assert_log_refused("over 1 MiB long", "frame_ms,a\n1," + filler * 3 * MIB)

    def test_traces(self):
        def begins(threads):
            return "[" + "".join('{"ph":"B","ts":0,"tid":%d},' % i for i in threads) + "]"
        self.assert_log_refused("nested more than 1000 deep", "[" * 1001)
        self.assert_log_refused("more than 262144 threads", begins(range(262145)))
        self.assert_log_refused("nest more than 65536 deep", begins([1] * 65537))
        self.assert_log_refused("more than 65536 digits", '[{"ts":' + "1" * 65537)

    def test_a_long_string_in_a_trace_is_passed_over(self):
        """Each shift puts the cut at another place in an escape."""
        for shift, repeats in enumerate([2 * MIB] + [10_000] * 9):
            text = "x" * shift + r'\u00e9\"\\' * repeats
            trace = '[{"ph":"X","s":"%s","name":"after","ts":0,"dur":5}]' % text
            done = self.kerf("report", self.file("trace", trace), "--json")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual([zone["name"] for zone in json.loads(done.stdout)["zones"]], ["after"])

    def test_captures(self):
        start = b"KERFCAP\n" + struct.pack("<II", 1, 0)
        self.assert_log_refused("more than 65536 sources",
                                start + b"".join(block(i) for i in range(65536, 0, -1)))
        self.file("a.kerf", start + block(1, bytes(MIB + 1)) + block(0, kind=3))
        self.assertIn(f"damaged bytes skipped: {28 + MIB + 1}",
                      self.kerf("export", "a.kerf", "-o", "a.csv").stderr)

    def test_budgets_and_pictures(self):
        budgets = {"kerf_budgets": 1, "limits": [{"figure": "frame.count", "max": 1}] * 10001}
        self.assert_refused("more than 10000 limits", "gate", "--budgets",
                            self.file("budgets.json", json.dumps(budgets)))
        self.assert_refused("more than 67108864 pixels", "compare", "--new", "a.png",
                            "--base", self.file("a.png", png(8193, 8192)))


@needs_viewer
class Viewer(LimitTest):
    surroundings = {"env": VIEWER_VARIABLES}  # no cap: a graphics driver maps gigabytes

    def test_routes(self):
        play = ["play", self.file("a.json", scene(BOX)), "--headless", "--route"]
        route = {"kerf_route": 1, "legs": [[1000001] + [0] * 9]}
        self.assert_refused("from 1 to 1000000", *play, self.file("route", json.dumps(route)))
        self.assert_refused(TOO_LONG, *play, self.file("route", "{", 1024 * MIB + 1))

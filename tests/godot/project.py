"""A Godot project in a temporary folder, which has the add-on from its zip."""
import pathlib
import re
import shutil
import struct
import subprocess
import tempfile
import zipfile
import zlib

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
GODOT = ROOT / "scripts/godot"

# All that Godot warns of by default, and three more that typed code has no cause for.
WARNINGS = """assert_always_false assert_always_true confusable_capture_reassignment
    confusable_identifier confusable_local_declaration confusable_local_usage deprecated_keyword
    empty_file enum_variable_without_default incompatible_ternary int_as_enum_without_cast
    int_as_enum_without_match integer_division missing_tool narrowing_conversion redundant_await
    redundant_static_unload shadowed_global_identifier shadowed_variable
    shadowed_variable_base_class standalone_expression standalone_ternary static_called_on_instance
    unassigned_variable unassigned_variable_op_assign unreachable_code unreachable_pattern
    unsafe_void_return unused_local_constant unused_parameter unused_private_class_variable
    unused_signal unused_variable
    untyped_declaration unsafe_method_access unsafe_property_access""".split()
STRICT = "[debug]\ngdscript/warnings/directory_rules={}\n" + "".join(
    f"gdscript/warnings/{name}=2\n" for name in WARNINGS)


def png(size, colour):
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    rows = zlib.compress((b"\0" + bytes(colour) * size) * size)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def brush(low, high, texture):
    (x, y, z), (X, Y, Z) = low, high
    faces = [((x, 0, 0), (x, 1, 0), (x, 0, 1)), ((X, 0, 0), (X, 0, 1), (X, 1, 0)),
             ((0, y, 0), (0, y, 1), (1, y, 0)), ((0, Y, 0), (1, Y, 0), (0, Y, 1)),
             ((0, 0, z), (1, 0, z), (0, 1, z)), ((0, 0, Z), (0, 1, Z), (1, 0, Z))]
    lines = [" ".join("( %d %d %d )" % point for point in face) + f" {texture} 0 0 0 1 1\n"
             for face in faces]
    return "{\n" + "".join(lines) + "}\n"


def entity(keys, *brushes):
    return "{\n" + "".join(f'"{k}" "{v}"\n' for k, v in keys.items()) + "".join(brushes) + "}\n"


def room(wall_height=96):
    """In metres: a floor of 8 by 8 by 1 whose top is at 0, and a wall of 8 by 0.5 on it."""
    return "".join([
        entity({"classname": "worldspawn", "message": "A room"},
               brush((-128, -128, -32), (128, 128, 0), "brick"),
               brush((112, -128, 0), (128, -112, 16), "clip"),
               brush((-128, 112, 0), (128, 128, wall_height), "metal"),
               brush((-128, -128, 0), (-64, -64, 16), "*water")),
        entity({"classname": "info_player_start", "origin": "32 64 24", "angle": "90"}),
        entity({"classname": "light", "origin": "0 0 64", "light": "300"}),
        entity({"classname": "item_health", "origin": "64 0 16", "amount": "25", "label": "<a> b",
                "tint": "255 0 0", "scale": "3"}),
        entity({"classname": "func_door"}, brush((64, -64, 0), (96, -32, 64), "brick")),
        entity({"classname": "trigger_once"}, brush((0, -128, 0), (32, -96, 32), "trigger")),
    ])


class Project:
    def __init__(self, settings=STRICT):
        self.temporary = tempfile.TemporaryDirectory(prefix="kerf godot é ")
        self.folder = pathlib.Path(self.temporary.name) / "project"
        self.write("project.godot", "config_version=5\n" + settings)
        with zipfile.ZipFile(ROOT / "build/godot/kerf-godot.zip") as archive:
            archive.extractall(self.folder)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def add_fixtures(self):
        shutil.copytree(HERE / "scripts", self.folder / "tests")
        shutil.copytree(HERE / "fixtures", self.folder, dirs_exist_ok=True)
        manual = (ROOT / "docs/godot.md").read_text()
        for name, text in re.findall(r"as `(\w+\.gd)`.*\n\n```gdscript\n((?s:.*?))```", manual):
            self.write(f"manual/{name}", text)
        self.write("maps/room.map", room())
        self.write("textures/brick.png", png(32, (200, 80, 40)))
        self.write("textures/#water.png", png(16, (0, 0, 200)))

    def godot(self, *arguments, folder=None, launcher=()):
        """Returns all that it printed, and fails if Godot does."""
        done = subprocess.run([*launcher, GODOT, *arguments], cwd=folder or self.folder, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=600, check=False)
        if done.returncode != 0 or "SCRIPT ERROR" in done.stdout:
            raise AssertionError(f"Godot exited with {done.returncode}:\n{done.stdout}")
        return done.stdout

    def scan(self):
        return self.godot("--headless", "--import")

    def run_tests(self, *names, options=(), folder=None):
        output = self.godot("--headless", "--fixed-fps", "60", "--quit-after", "100000", *options,
                            "--script", "res://tests/run.gd", "--", *names, folder=folder)
        if "passed: " not in output or "leaked" in output or "still in use" in output:
            raise AssertionError(output)
        return output

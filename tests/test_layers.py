"""Each folder includes only those below it, no includes form a circle, and the apps keep to the
public API. docs/architecture.md has the reasons."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORE = {"base", "meter", "pace", "csg", "scene"}
PUBLIC = {f"{name}.h" for name in CORE | {"model", "query", "body", "damage", "level", "editing"}}
PLUMBING = {"base", "text"}

# What each layer may use, beside itself. A name with .h is that public header and no more.
LAYERS = {
    "src/base": {"base.h"},
    "src/meter": {"base", "base.h", "meter.h"},
    "src/pace": {"base", "base.h", "meter.h", "pace.h"},
    "src/csg": {"base", "base.h", "meter.h", "csg.h", "model.h", "query.h", "body.h",
                "damage.h"},
    "src/scene": {"base", "meter", "meter.h", "pace", "pace.h", "csg.h", "scene.h"},
    "src/text": {"base", "level.h"},
    "src/level": PLUMBING | {"csg", "csg.h", "model.h", "level.h", "editing.h"},
    "src/tools": PLUMBING | {"base.h", "meter", "meter.h"},
    "app/preload": {"meter.h"},
    "app/stage": PLUMBING | PUBLIC,
    "app/editor": PLUMBING | PUBLIC,
    "app/cli": PLUMBING | PUBLIC | {"tools", "stage"},
    "app/viewer": PLUMBING | PUBLIC | {"tools", "stage", "editor", "cli"},
}

# The folders within a layer, lowest first. Each may include only those before it. "." is the
# layer's own folder.
FOLDERS = {
    "src/csg": ["exact", "model", "shapes", "world", "boundary", "output", "volume", "query",
                "body", "generators", "damage", "."],
    "src/level": ["document", "archives", "shaders", "images", "models", "worlds", "map", "scene",
                  "export", "editing", "baking", "journal", "."],
    "src/tools": [".", "writing", "capture", "record", "export", "logs", "profile", "judge",
                  "report"],
    "app/cli": [".", "linux", "elsewhere"],
    "app/viewer": ["common", "game", "render", "session", "builder", "."],
}

PUBLIC_MAY_USE = {"base": set(), "meter": {"base"}, "pace": {"base"}, "csg": {"base"},
                  "model": {"csg"}, "query": {"csg"}, "body": {"csg"}, "damage": {"csg"},
                  "scene": {"csg", "pace"}, "level": {"csg", "model"}, "editing": {"level"}}

STANDARD = set("assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic "
               "stdbool stddef stdint stdio stdlib string time "
               "emmintrin immintrin intrin arm_neon wasm_simd128".split())
PACKAGES = ("yajl/", "zstd", "zlib", "csv", "stb_", "assimp/", "zip.h", "webp/", "meshoptimizer")
MAY_CALL_THE_SYSTEM = ("src/base/", "src/tools/record/")

SOURCES = {path.relative_to(ROOT): path.read_text() for top in ("include", "src", "app")
           for path in sorted((ROOT / top).rglob("*")) if path.suffix in (".c", ".h", ".cpp")}


def includes(path, mark):
    """The names that a file includes in quotes, or in angle brackets."""
    return re.findall(rf'^#\s*include {mark}(.+?)[>"]', SOURCES[path], re.M)


def layer_of(path):
    return "/".join(path.parts[:2])


def folder_of(path):
    return path.parts[2] if len(path.parts) > 3 else "."


def find(name, beside):
    """As the compiler would. Only the benchmark's headers lie elsewhere."""
    for folder in (beside.parent, layer_of(beside), "src", "app", "app/cli", "bench"):
        if (ROOT / folder / name).exists():
            return Path(folder, name)
    raise AssertionError(f"{beside} includes {name}, which is nowhere")


INCLUDES = [(path, find(name, path)) for path in SOURCES for name in includes(path, '"')]


def naming(pattern, layer, folders):
    """The files in some folders of a layer whose code matches a pattern."""
    return [str(path) for path, text in SOURCES.items()
            if layer_of(path) == layer and folder_of(path) in folders
            and re.search(pattern, re.sub(r"/\*.*?\*/", "", text, flags=re.S))]


class Layers(unittest.TestCase):
    maxDiff = None

    def test_every_folder_has_a_place(self):
        found = {(layer_of(path), folder_of(path)) for path in SOURCES
                 if path.parts[0] != "include"}
        self.assertEqual(found, {(layer, folder) for layer in LAYERS
                                 for folder in FOLDERS.get(layer, ["."])})

    def test_a_layer_includes_only_those_below_it(self):
        def is_allowed(path, header):
            if header.parts[0] == "bench":
                return layer_of(path) == "app/cli"
            return (layer_of(header) == layer_of(path) or header.parts[1] in LAYERS[layer_of(path)]
                    ) and ".." not in header.parts
        self.assertEqual([f"{path}: {header}" for path, header in INCLUDES
                          if not is_allowed(path, header)], [])

    def test_a_layer_includes_no_public_header_above_it(self):
        self.assertEqual([f"{path}: {name}" for path in SOURCES if layer_of(path) in LAYERS
                          for name in includes(path, "<kerf/")
                          if name not in LAYERS[layer_of(path)]], [])

    def test_no_app_may_use_a_private_header_of_a_library(self):
        for layer, allowed in LAYERS.items():
            if layer.startswith("app/"):
                self.assertEqual(allowed & {"csg", "level", "scene", "meter", "pace"}, set(), layer)

    def test_a_folder_includes_only_those_before_it(self):
        def place(path):
            return FOLDERS.get(layer_of(path), ["."]).index(folder_of(path))
        self.assertEqual([f"{path}: {header}" for path, header in INCLUDES
                          if layer_of(path) == layer_of(header)
                          and place(header) > place(path)], [])

    def test_the_files_form_no_circle(self):
        """A source file and its header count as one, so two files cannot call each other."""
        graph = {}
        for path, header in INCLUDES:
            if path.with_suffix("") != header.with_suffix(""):
                graph.setdefault(path.with_suffix(""), set()).add(header.with_suffix(""))
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            self.fail("a circle: " + " -> ".join(map(str, error.args[1])))

    def test_no_stage_is_handed_the_world_or_the_level(self):
        for layer, whole in (("src/csg", "kerf_world"), ("src/level", "kerf_level")):
            self.assertEqual(naming(rf"\b{whole}\b", layer, FOLDERS[layer][:-1]), [])

    def test_exact_arithmetic_knows_nothing_of_brushes(self):
        self.assertEqual(naming(r"kerf/csg\.h|brush", "src/csg", ["exact"]), [])

    def test_a_public_header_stands_on_public_headers_and_c_alone(self):
        for path in SOURCES:
            if path.parts[0] == "include":
                allowed = {f"kerf/{name}" for name in PUBLIC_MAY_USE[path.stem]} | STANDARD
                names = {name.removesuffix(".h") for name in includes(path, '[<"]')}
                self.assertEqual(names - allowed, set(), path)

    def test_the_core_needs_no_package_and_the_system_stays_in_base(self):
        wrong = [f"{path}: {name}" for path in SOURCES if path.parts[0] == "src"
                 for name in includes(path, "<")
                 if name.removesuffix(".h") not in STANDARD and not name.startswith("kerf/")
                 and not path.as_posix().startswith(MAY_CALL_THE_SYSTEM)
                 and not (path.parts[1] not in CORE and name.startswith(PACKAGES))
                 and (path.as_posix(), name) != ("src/meter/tracy.c", "tracy/TracyC.h")]
        self.assertEqual(wrong, [])


if __name__ == "__main__":
    unittest.main()

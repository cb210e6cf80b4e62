"""A level saved as a .map builds to the mesh that was saved, and keeps the rest of its file."""

import json
import re
import subprocess

from harness import KERF, SANITIZED, KerfTest, levels, needs_shared, run

PLANES = [
    "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )", "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
    "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )", "( 9 0 0 ) ( 0 0 9 ) ( 0 9 0 )"
]


def corners(obj):
    """Each corner's position with its texture coordinates."""
    lines = [line.split() for line in obj.read_text(errors="replace").splitlines()]
    values = {
        kind: [tuple(map(float, w[1:])) for w in lines if w[:1] == [kind]]
        for kind in ("v", "vt")
    }
    pairs = {tuple(word.split("/")[:2]) for w in lines if w[:1] == ["f"] for word in w[1:]}
    return [(values["v"][int(v) - 1], values["vt"][int(vt) - 1]) for v, vt in pairs]


class MapSave(KerfTest):

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def edits(self, *edits):
        return ["--edits", self.write("edits.jsonl", "".join(json.dumps(e) + "\n" for e in edits))]

    def save_and_compare(self, level, *options, mesh="stl", is_in_metres=True):
        saved = self.folder / "saved.map"
        before, wanted = self.build(level, f"before.{mesh}", "--save", saved, *options)
        after, found = self.build(saved, f"after.{mesh}")
        self.assertEqual(found["brushes"], wanted["brushes"])
        scale = 32 if level.suffix == ".json" and is_in_metres else 1
        for figure, power in ("volume", 3), ("area", 2):
            self.assert_near(found[figure], wanted[figure] * scale**power, 1e-5, figure)
        return saved.read_text(errors="replace"), before, after

    @needs_shared
    def test_every_level_keeps_its_file(self):
        for level in levels()[:2] if SANITIZED else levels():
            with self.subTest(level.name):
                original = level.read_text(errors="replace")
                same = self.folder / "same.map"
                run(KERF, "build", level, "--save", same)
                self.assertEqual(same.read_text(errors="replace").rstrip(), original.rstrip())
                text, _, _ = self.save_and_compare(
                    level,
                    *self.edits({"remove": 2}, {"move": 5, "to": 0}, {
                        "replace": 1,
                        "with": {"cone": {"radius": 90, "height": 70}, "rotation": [9, 0, 20]}
                    }, {
                        "insert": {"box": [64, 96, 32], "position": [8, 0, 300], "material": "new"}
                    }, {"insert": {"op": "subtract", "sphere": {"radius": 200}}}))
                keys = [re.findall(r'^\s*"[^"]*" ".*"', each, re.M) for each in (original, text)]
                self.assertEqual(keys[1][:-2], keys[0])

    def test_textures_stay_aligned_in_every_dialect(self):
        doom = ["( -1 0 0 0 )", "( 0 -1 0 0 )", "( 0 0 -1 0 )", "( 0.6 0.6 0.5 -5 )"]
        matrix = "( ( 1 0 0 ) ( 0 1 0 ) )"
        for opening, faces, texture in (("", PLANES, "a 0 0 0 1 1 0 0 7"),
                                        ("", PLANES, "a [ 1 0 0 0 ] [ 0 1 1 0 ] 0 1 1"),
                                        ("brushDef {", PLANES, f"{matrix} a 0 0 0"),
                                        ("brushDef3 {", doom, f'{matrix} "a" 0 0 0')):
            brush = "".join(f"{face} {texture}\n" for face in faces)
            brush = f"{opening}\n{brush}}}" if opening else brush
            level = self.write("in.map", f'{{\n"classname" "worldspawn"\n{{ {brush} }}\n}}')
            axes = [([0, 2, 1, 3], [0, 0.5, -1, 4])] * 2 + [([2, 0, 0, 5], [0, 0, -3, 1])] * 2 + [
                ([0.6, 0.8, 0, 2], [1.6, -1.2, 0, 0])
            ] * 2
            sides = [{"material": "b", "u": u, "v": v, "texels": not opening} for u, v in axes]
            box = {
                "box": [4, 6, 8], "position": [40, 7, 3], "rotation": [0, 0, 90],
                "scale": [-1, 1, 1], "sides": sides
            }
            with self.subTest(texture):
                text, before, after = self.save_and_compare(level, *self.edits({"insert": box}),
                                                            mesh="obj")
                self.assertEqual(text.count("brushDef"), 2 if opening else 0)
                self.assertEqual(
                    *({tuple(round(x, 3) + 0 for x in (*at, *uv))
                       for at, uv in corners(mesh)} for mesh in (before, after)))

    def scene(self, *brushes, **rest):
        return self.write("scene.json", json.dumps({"kerf": 1, "brushes": brushes, **rest}))

    def test_a_scene_becomes_a_new_map(self):
        pair = [{"wedge": [2, 2, 2], "material": "two words"},
                {"cylinder": {"radius": 1, "height": 5}}]
        level = self.scene({"box": [9, 9, 3]},
                           {"group": pair, "position": [3, 0, 2], "rotation": [0, 10, 30]},
                           {"op": "subtract", "group": pair},
                           {"box": [1, 1, 1], "position": [4, 4, 2]},
                           {"op": "intersect", "sphere": {"radius": 6}},
                           entities=[{"classname": "func_door", "brushes": [{"box": [1, 1, 2]}]}])
        self.assertIn('"classname" "func_door"', self.save_and_compare(level)[0])

    def refusal_to_save(self, level, *flags):
        saved = self.write("saved.map", "old")
        done = subprocess.run([KERF, "build", level, *flags, "--save", saved], capture_output=True,
                              text=True)
        self.assertEqual((done.returncode, saved.read_text()), (1, "old"))
        return done.stderr

    def test_what_a_map_cannot_hold_is_named(self):
        box = {"box": [2, 2, 2]}
        for brushes in ([{**box, "id": "x", "contents": "liquid"}],
                        [{**box, "id": "x", "material": '"'}],
                        [{**box, "id": "x", "material": "a b\\"}]):
            self.assertIn('a .map cannot hold brush "x"',
                          self.refusal_to_save(self.scene(*brushes)))

    def test_a_maps_grid_must_hold_each_brush(self):
        for grid, size in (1, [2, 2, 2000000]), (10**8, [1, 1, 1e-7]):
            level = self.scene({"id": "x", "box": size}, grid=grid)
            self.assertIn('brush "x": it is too far out or too thin', self.refusal_to_save(level))
        self.save_and_compare(self.scene({"box": [2, 2, 100000]}, grid=1))
        self.save_and_compare(self.scene({"box": [2, 2000, 200000]}, grid=1), is_in_metres=False)

    def test_an_entity_must_come_back_as_it_was(self):
        box = {"id": "x", "box": [1, 1, 1]}
        for keys, brush, cause in (({}, {"contents": "trigger"}, 'brush "x"'),
                                   ({}, {"material": "clip"}, 'brush "x"'),
                                   ({}, {"material": "origin"}, 'brush "x"'),
                                   ({"_kerf_op": "subtract"}, {}, "this entity"),
                                   ({"classname": "func_kerf"}, {}, "this entity")):
            level = self.scene({"box": [2, 2, 2]}, entities=[
                {"classname": "func_door", **keys, "brushes": [{**box, **brush}]}])
            self.assertIn(f"cannot hold {cause}", self.refusal_to_save(level))
        level = self.scene({"box": [2, 2, 2]}, entities=[
            {"classname": "trigger_once", "brushes": [{**box, "contents": "trigger"}]}])
        self.save_and_compare(level)

    def test_a_brush_of_the_file_cannot_change_its_contents_alone(self):
        faces = "".join(f"{plane} a 0 0 0 1 1\n" for plane in PLANES)
        level = self.write("one.map", f'{{\n"classname" "worldspawn"\n{{\n{faces}}}\n}}\n')
        edit = {"replace": 0, "with": {"box": [1, 1, 1], "contents": "clip"}}
        edits = self.write("edits.jsonl", json.dumps(edit))
        self.assertIn("other contents", self.refusal_to_save(level, "--edits", edits))

    def test_odd_names_come_back_as_they_were(self):
        names = ["a\x01b", "(a", ";a", "a//b", "}a", "a;b", "folder\\", "[a]", "12"]
        saved = self.folder / "saved.map"
        self.save_and_compare(self.scene(*({"box": [1, 1, 1], "position": [2 * i, 0, 0],
                                            "material": name} for i, name in enumerate(names))))
        run(KERF, "build", saved, "--save", self.folder / "back.json")
        text = (self.folder / "back.json").read_text()
        self.assertEqual({json.loads(name) for name in re.findall(r'"material": ?("[^"]*")', text)},
                         set(names))

    def test_a_key_must_not_escape_its_quote(self):
        level = self.scene({"box": [1, 1, 1]}, entities=[{"classname": "a", "wad": "c:\\"}])
        self.assertIn('"wad" "c:\\"\n', self.save_and_compare(level)[0])
        level = self.scene({"box": [1, 1, 1]}, entities=[{"classname": "a", "wad\\": "c"}])
        self.assertIn('cannot hold the key "wad\\"', self.refusal_to_save(level))

    def test_a_comment_among_a_faces_flags_is_no_flag(self):
        faces = "".join(f"{plane} a 0 0 0 1 1 0 // was 4\n 0 ; é\n 7\n" for plane in PLANES)
        level = self.write("in.map", f'{{\n"classname" "worldspawn"\n{{\n{faces}}}\n}}\n')
        text, _, _ = self.save_and_compare(
            level, *self.edits({"insert": {"box": [2, 2, 2], "position": [20, 0, 0]}}))
        self.assertEqual(len(re.findall(r" -?1 1 0 0 0$", text, re.M)), 6)

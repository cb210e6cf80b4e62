"""Models in scenes and edit streams: reading them, exporting them and saving them."""

import json
import math
import shutil

import models
from levels import Glb, LevelTest, png, scene

RED, BLUE = png(2, 2, [(255, 0, 0, 255)]), png(2, 2, [(0, 0, 255, 255)])
LIBRARY = "newmtl texture\nKd 0 0 0\nmap_Kd skin.png\n"
NOTCH = {"op": "subtract", "box": [1, 1, 1], "position": [1, 1, 1]}
SQUARE = [[-2, -2], [2, -2], [2, 2], [-2, 2]]
SHAPES = [
    ({"extrusion": {"outline": SQUARE, "holes": [[[0, 0], [1, 0], [1, 1], [0, 1]]], "height": 2}},
     30),
    ({"lathe": {"outline": [[0, 0], [1, 0], [1, 3], [0, 3]], "sides": 4}}, 6),
    ({"lathe": {"outline": [[1, 0], [2, 0], [2, 1], [1, 1]], "sides": 2, "degrees": 180}}, 3),
    ({"torus": {"radius": 3, "tube": 1, "sides": 4, "tube_sides": 4}}, 24),
    ({"heightfield": {"heights": [[1, 2, 3], [1, 2, 3]], "cell": 2, "floor": -1}}, 24)]


class ModelTest(LevelTest):
    def place(self, name, contents, *others, **keys):
        self.file(name, contents)
        return self.glb(scene({"mesh": name, **keys}, *others))

    def prop(self, folder, image):
        self.file(f"{folder}/skin.png", image)
        self.file(f"{folder}/prop.mtl", LIBRARY)
        self.file(f"{folder}/prop.obj", models.obj(library="prop.mtl"))
        return {"mesh": f"{folder}/prop.obj"}

    def warnings(self, *brushes):
        self.file("a.json", scene(*brushes))
        done = self.kerf("build", "a.json", "-o", "out.glb")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr.splitlines()

    def assert_volume(self, volume):
        self.assert_near(self.report["volume"], volume, 1e-5, "volume")


class Reading(ModelTest):
    glb = LevelTest.unvalidated_glb

    def test_each_format_is_cut(self):
        self.file("cube data.bin", models.gltf("cube%20data.bin")[1])
        upright = {"position": [0, 1, 0]}
        for name, contents, keys in (
                ("m.obj", models.obj(), {}), ("m.stl", models.stl(), {}),
                ("TEXT.STL", models.text_stl(), {}), ("m.glb", models.glb(), upright),
                ("m.gltf", models.gltf()[0], upright),
                ("two.gltf", models.gltf("cube%20data.bin")[0], upright)):
            with self.subTest(name):
                self.place(name, contents, NOTCH, **keys)
                self.assert_volume(7 / 8)
                self.assertEqual(self.report["warnings"], 0)
                self.assertGreater(self.report["prepare_ns"], 0)

    def test_only_gltf_is_turned_upright(self):
        for name, make, bounds in (("m.obj", models.obj, ((0, 0, 0), (1, 2, 3))),
                                   ("m.stl", models.stl, ((0, 0, 0), (1, 2, 3))),
                                   ("m.glb", models.glb, ((0, -3, 0), (1, 0, 2)))):
            self.assertEqual(self.place(name, make((1, 2, 3))).bounds("worldspawn"), bounds)

    def test_nodes_place_and_mirror_their_meshes(self):
        nodes = [{"translation": [0, 5, 0], "children": [1, 2]}, {"mesh": 0},
                 {"mesh": 0, "scale": [-2, 1, 1], "translation": [-1, 0, 0]}]
        made = self.place("m.glb", models.glb(nodes=nodes))
        self.assertEqual(made.bounds("worldspawn"), ((-3, -1, 5), (1, 0, 6)))
        self.assert_volume(3)
        self.assertEqual(self.report["warnings"], 0)

    def test_an_obj_keeps_the_digits_of_a_float(self):
        self.place("m.obj", models.obj((1234.5678, 1000.0001, 987.65432)))
        self.assert_near(self.report["volume"], 1234.5678 * 1000.0001 * 987.65432, 2e-7, "volume")

    def test_an_obj_as_editors_save_it(self):
        text = models.obj()
        for contents in (b"\xef\xbb\xbf" + text.encode(), text.encode("utf-16"), text.rstrip(),
                         text.replace("\n", "\r\n"), "  " + text.replace("\n", "\n\t")):
            self.place("m.obj", contents)
            self.assert_volume(1)
            self.assertEqual(self.report["warnings"], 0)

    def test_a_concave_face_is_filled_within_its_outline(self):
        corners = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 1)]
        for first in range(len(corners)):
            with self.subTest(first):
                turned = corners[first:] + corners[:first]
                self.file("m.obj", "".join(f"v {x} {y} 1\n" for x, y in turned)
                          + "f 1 2 3 4 5 6 7\n")
                self.glb(scene({"mesh": "m.obj"}))
                self.assert_near(self.report["area"], 3, 1e-6, "area")

    def test_an_stl_is_flat_whatever_its_normals(self):
        normals = {v[3:6] for v in self.place("m.stl", models.stl()).vertices("worldspawn")}
        self.assertEqual(sorted(sum(map(abs, normal)) for normal in normals), [1] * 6)

    def test_a_bad_file_is_named_with_its_cause(self):
        for name, contents, cause in (
                ("m.obj", "", "is empty"), ("m.stl", models.stl()[:-7], "cut short"),
                ("m.stl", models.text_stl().split("endsolid")[0], "cut short"),
                ("m.glb", models.glb()[:-20], "cut short"), ("m.gltf", "{", "cut short"),
                ("m.gltf", models.gltf("gone.bin")[0], "gone.bin"),
                ("m.obj", models.obj() + "f 1 2 99\n", "index out of range"),
                ("m.glb", models.glb()[:-2] + b"\x63\0", "index out of range"),
                ("m.obj", models.obj((1, float("nan"), 1)), "not finite"),
                ("m.obj", models.obj((1, 0, 0)), "any area"),
                ("m.obj", models.obj(quads=[]) + "l 1 2\n", "no triangles")):
            with self.subTest(cause):
                self.file(name, contents)
                self.assertRegex(self.refusal(scene({"mesh": name}), name="a.json"),
                                 f"^{name}: error: .*{cause}")

    def test_a_bad_key_is_named_with_its_line(self):
        for brush, message in (({"mesh": "gone.obj"}, "^gone.obj: .*line 1 of a.json"),
                               ({"mesh": "m.fbx"}, "^a.json:1: .*ends in .obj"),
                               ({"mesh": 3}, "^a.json:1: .*mesh"),
                               ({"torus": {"radius": 1}}, 'needs "tube"'),
                               ({"torus": {"radius": 1, "tube": 2}}, "^a.json:1: .*torus"),
                               ({"lathe": {"outline": SQUARE}}, "radius below 0"),
                               ({"heightfield": {"heights": [[1, 1], [1]]}}, "heights"),
                               ({"box": [1, 1, 1], "lathe": {}}, "one shape"),
                               ({"box": [1, 1, 1], "smooth": -1}, "from 0 to 180")):
            self.assertRegex(self.refusal(scene(brush), name="a.json"), message)

    def test_repairs_and_losses_are_reported_once_for_each_model(self):
        self.file("m.obj", models.obj(quads=models.QUADS[1:], library="gone.mtl") + "l 1 2\n")
        lines = self.warnings({"mesh": "m.obj"}, {"mesh": "./m.obj", "position": [3, 0, 0]})
        self.assertEqual(len(lines), 3, lines)
        for line, words in zip(lines, ("gone.mtl is missing", "1 point or line", "capped 1 hole")):
            self.assertRegex(line, f"^m.obj: warning: .*{words}")

    def test_each_shape(self):
        for brush, volume in SHAPES:
            with self.subTest(brush):
                self.glb(scene(brush))
                self.assert_volume(volume)

    def test_a_model_is_a_level(self):
        _, self.report = self.build(self.file("in/m.obj", models.obj((1, 2, 3))), "m.glb")
        self.assert_volume(6)

    def test_a_stream_names_models_from_its_own_folder(self):
        self.file("edits/tool.stl", models.stl())
        edits = self.file("edits/a.jsonl", '{"insert": {"op": "subtract", "mesh": "tool.stl"}}')
        self.glb(scene({"box": [4, 4, 4]}), "--edits", edits)
        self.assert_volume(63)
        self.assertGreater(self.report["prepare_ns"], 0)


class Exports(ModelTest):
    def test_texture_coordinates_run_down_the_image(self):
        for made, uv in ((self.glb(scene(self.prop("a", RED))), (0.25, 0.875)),
                         (self.place("m.glb", models.glb(image=RED)), (0.25, 0.125))):
            self.assertEqual({v[6:] for v in made.vertices("worldspawn")}, {uv})
            self.assertEqual(made.first_pixel(0), (255, 0, 0, 255))
            self.assertNotIn("baseColorFactor", made.json["materials"][0]["pbrMetallicRoughness"])

    def test_materials_of_one_name_are_shared_only_if_they_look_alike(self):
        made = self.glb(scene(*({**self.prop(folder, image), "position": [2 * i, 0, 0]}
                                for i, (folder, image) in enumerate(zip("abc", (RED, BLUE, RED))))))
        self.assertEqual(sorted(made.looks()), ["texture", "texture_2"])
        self.assertEqual({made.first_pixel(i)[0] for i in range(len(made.json["images"]))},
                         {0, 255})

    def test_a_textures_transform_is_applied(self):
        document, _ = models.gltf(image="skin.png")
        document = json.loads(document)
        document["extensionsUsed"] = ["KHR_texture_transform"]
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {
            "KHR_texture_transform": {"offset": [0.125, 0.25], "scale": [2, 8], "rotation": 0.5}}
        self.file("skin.png", RED)
        made = self.place("m.gltf", json.dumps(document))
        ((u, v),) = {vertex[6:] for vertex in made.vertices("worldspawn")}
        self.assert_near(u, 0.125 + 0.5 * math.cos(0.5) + math.sin(0.5), 1e-5, "u")
        self.assert_near(v, 0.25 - 0.5 * math.sin(0.5) + math.cos(0.5), 1e-5, "v")

    def test_a_colour_and_a_mask_come_through(self):
        colour = {"baseColorFactor": [0.5, 0.25, 0, 1]}
        self.file("my skin.png", RED)
        made = self.place("m.glb", models.glb(image="my%20skin.png", alphaMode="MASK",
                                              doubleSided=True, pbrMetallicRoughness=colour))
        (material,) = made.json["materials"]
        self.assertEqual(material["pbrMetallicRoughness"]["baseColorFactor"], [0.5, 0.25, 0, 1])
        self.assertEqual((material["alphaMode"], material["doubleSided"]), ("MASK", True))
        self.assertEqual(made.first_pixel(0), (255, 0, 0, 255))

    def test_a_brush_may_have_its_own_material(self):
        self.assertEqual(list(self.glb(scene({**self.prop("a", RED), "material": "x"})).looks()),
                         ["x"])

    def test_a_missing_image_is_a_warning(self):
        brush = self.prop("a", RED)
        (self.folder / "a/skin.png").unlink()
        self.assertRegex("".join(self.warnings(brush)), '"skin.png" is missing')

    def test_an_obj_gets_an_embedded_image_beside_it(self):
        exported, _ = self.build(self.file("m.glb", models.glb(image=BLUE)), "out.obj")
        (image,) = self.folder.glob("out_*.png")
        self.assertEqual(image.read_bytes(), BLUE)
        self.assertEqual(Glb(self.build(exported, "again.glb")[0]).first_pixel(0), (0, 0, 255, 255))

    def test_caps_are_solid_and_sheets_are_not(self):
        self.file("open.obj", models.obj(quads=models.QUADS[1:]))
        self.file("sheet.obj", models.obj(quads=models.QUADS[:1]))
        level = self.file("a.json", scene({"mesh": "open.obj"},
                                          {"mesh": "sheet.obj", "position": [5, 0, 0]}))
        for options in (), ("--all-solid",):
            _, self.report = self.build(level, "a.glb", *options)
            self.assert_volume(1)
            self.assert_near(self.report["area"], 6, 1e-6, "area")
            self.assertEqual(Glb(self.folder / "a.glb").bounds("worldspawn")[1][0],
                             1 if options else 5)
        self.assertEqual(self.build(level, "a.stl")[1]["triangles"], 12)

    def test_a_large_model_gets_a_triangle_collider(self):
        made = self.glb(scene({"torus": {"radius": 3, "tube": 1}}), "--collision")
        self.assertEqual((self.report["colliders"], self.report["triangle_colliders"]), (0, 1))
        self.assertIn("worldspawn_collider-colonly", made.nodes)
        small = self.measure(scene(SHAPES[0][0]))
        self.assertGreater(small["colliders"], 1)
        self.assertNotIn("triangle_colliders", small)

    def test_a_sheet_gets_a_triangle_collider(self):
        self.file("sheet.obj", models.obj(quads=models.QUADS[:1]))
        made = self.glb(scene({"mesh": "sheet.obj"}), "--collision")
        self.assertIn("worldspawn_collider-colonly", made.nodes)

    def test_no_output_replaces_a_models_file(self):
        self.file("a.json", scene(self.prop("a", RED)))
        done = self.kerf("build", "a.json", "-o", "a/prop.obj")
        self.assertIn("which is an input", done.stderr)
        self.assertEqual((self.folder / "a/prop.mtl").read_text(), LIBRARY)


class Saving(ModelTest):
    def save(self, level, name, *options):
        (self.folder / name).parent.mkdir(exist_ok=True)
        mesh, _ = self.build(level, "first.glb", "--save", self.folder / name, *options)
        again, _ = self.build(self.folder / name, "again.glb")
        self.assertTrue(mesh.read_bytes() == again.read_bytes())
        return json.loads((self.folder / name).read_text())["brushes"]

    def test_a_saved_scene_says_what_was_given(self):
        prop = self.prop("a", RED)
        brushes = [{**brush, "position": [9 * i + 9, 0, 0]} for i, brush in enumerate((
            prop, {**prop, "smooth": 0}, {**prop, "material": "x", "smooth": 30},
            {**prop, "sides": []}, {**prop, "material": "x", "sides": [None]},
            *(shape for shape, _ in SHAPES)))]
        self.assertEqual(self.save(self.file("a.json", scene(*brushes)), "b.json"), brushes)

    def test_a_scene_may_be_saved_elsewhere_and_moved(self):
        self.prop("game/props", RED)
        level = self.file("game/a.json", scene({"mesh": "props/prop.obj"}, NOTCH))
        self.assertEqual(self.save(level, "game/maps/b.json")[0], {"mesh": "../props/prop.obj"})
        shutil.move(self.folder / "game", self.folder / "moved")
        _, self.report = self.build(self.folder / "moved/maps/b.json", "b.glb")
        self.assert_volume(7 / 8)

    def test_a_link_to_a_folder_stays_in_the_path(self):
        self.prop("store", RED)
        level = self.file("game/a.json", scene({"mesh": "props/prop.obj"}))
        (self.folder / "game/props").symlink_to(self.folder / "store")
        self.assertEqual(self.save(level, "game/b.json"), [{"mesh": "props/prop.obj"}])

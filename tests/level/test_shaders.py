"""Quake 3's shaders and Doom 3's materials say what a surface is, and which image stands for it."""

import json

from levels import box, cubes, doom_box, entity, png
from packs import TexturesTest, colour, pk3

SHADERS = """// A comment { with a brace
textures/my/wall
{
\tqer_editorimage textures/my/wall_editor.tga
\t{ map $lightmap }
\t{
\t\tmap textures/my/bricks.tga// the engine also tries other endings
\t\tblendFunc GL_DST_COLOR GL_ZERO
\t}
\t{ map textures/my/lamp.blend.tga
\t  blendFunc GL_ONE GL_ONE }
}
/* textures/my/bars { surfaceparm nodraw } */
textures/My/Bars{
\tsurfaceparm trans
\t{
\t\tmap "textures/my/bricks.tga"
\t\talphaFunc GE128
\t}
\t{
\t\tmap $lightmap
\t\tdepthFunc equal
\t}
}
textures/my/seal { surfaceparm nodraw }
"""

# A cube that lies within a larger one and is hidden by it, or not, tells what the larger one is.
SOLID, SEE_THROUGH, PASSABLE = (24576, True), (24576 + 384, True), (24576 + 384, False)
CAULK, CLIP, NOTHING = (0, True), (384, True), (384, False)


def level(*textures):
    return entity("worldspawn", cubes(*textures))


class Shaders(TexturesTest):
    def images(self, *names):
        return {f"textures/my/{name}.png": png(8, 8, [colour(i)]) for i, name in enumerate(names)}

    def kind(self, brush, *options):
        """The area that is drawn, and whether the brush stops a player."""
        inner = (doom_box if "brushDef3" in brush else box)((8, 8, 8), (16, 16, 16))
        options += ("--textures", self.folder / "t")
        return (self.measure(entity("worldspawn", brush, inner), *options)["area"],
                self.measure(entity("worldspawn", brush), *options)["colliders"] > 0)

    def test_a_pk3_with_shaders_dresses_a_map(self):
        self.file("t.pk3", pk3({"scripts/my.shader": SHADERS, **self.images("bricks", "lamp.blend"),
                                "textures/my/wall_editor.png": png(128, 32, [colour(9)])}))
        glb = self.made(level("my/wall", "my/bars", "my/seal"), "t.pk3")
        self.assertEqual(self.said, "")
        self.assertEqual(glb.looks(), {"my/wall": ("OPAQUE", 1), "my/bars": ("MASK", 1)})
        self.assertEqual(glb.pixel("my/wall"), colour(0))
        self.assertEqual(glb.pixel("my/wall", "emissiveTexture"), colour(1))
        self.assertEqual(len(glb.json["images"]), 2)
        self.assert_valid_glb(self.folder / "a.glb")
        self.assertEqual(self.made(level("my/wall"), "t.pk3").texels(), (128, 32))

    def test_it_reads_the_same_however_it_was_saved(self):
        for path, image in self.images("bricks", "lamp.blend").items():
            self.file(f"t/{path}", image)
        windows = SHADERS.replace("\n", "\r\n").replace("textures/my/", "textures\\my\\")
        results = []
        for text in (SHADERS, windows, windows.encode("utf-16"), SHADERS.encode("utf-8-sig"),
                     SHADERS.upper(), SHADERS.replace("\n", "\r"), SHADERS + "\0", SHADERS + "\x1a",
                     ("// caf\xe9\n" + SHADERS).encode("latin-1")):
            self.file("t/scripts/my.shader", text)
            glb = self.made(level("my/wall", "my/bars", "my/seal"), "t")
            results.append((glb.json, glb.binary))
            self.assertEqual(results[-1], results[0], text[:40])

    def test_what_quake_3_says_of_a_surface(self):
        cases = {"{ map a.tga }": SOLID, "qer_editorimage a.tga": SOLID, "skyparms a - -": SOLID,
                 "surfaceparm nodraw": CAULK, "surfaceparm nodraw\nsurfaceparm trans": CLIP,
                 "surfaceparm nodraw\nsurfaceparm playerclip\nsurfaceparm nonsolid": CLIP,
                 "surfaceparm nodraw\nsurfaceparm botclip": NOTHING, "surfaceparm fog": NOTHING,
                 "surfaceparm water": PASSABLE, "surfaceparm lava\nsurfaceparm fog": PASSABLE,
                 "surfaceparm nonsolid\n{ map a.tga }": PASSABLE, "sort water\n{ map a }": SOLID,
                 "{ map a.tga\nblendfunc blend }": SEE_THROUGH, "implicitMask -": SEE_THROUGH,
                 "q3map_baseShader textures/my/base": CAULK}
        for body, expected in cases.items():
            self.file("t/scripts/a.shader", f"textures/my/a\n{{\n{body}\n}}\n"
                                            "textures/my/base { surfaceparm nodraw }")
            self.assertEqual(self.kind(cubes("my/a")), expected, body)

    def test_what_doom_3_says_of_a_surface(self):
        cases = {"diffusemap a": SOLID, "forceOpaque noShadows": CAULK, "nonsolid": NOTHING,
                 "qer_nocarve playerclip": CLIP, "qer_nocarve monsterclip": NOTHING,
                 "water\n{ blend filter\nmap a }": PASSABLE, "DECAL_MACRO { map a }": PASSABLE,
                 "translucent { blend gl_one, gl_one\nmap a }": SEE_THROUGH,
                 'description "water"\ndiffusemap a': SOLID}
        for body, expected in cases.items():
            self.file("t/materials/a.mtr", "table wave { snap { 0, 1 } }\n"
                                           f"material textures/my/a\n{{\n{body}\n}}\n")
            self.assertEqual(self.kind(doom_box((0, 0, 0), (64, 64, 64), "textures/my/a")),
                             expected, body)

    def test_a_shader_overrules_a_name_and_the_materials_file_overrules_both(self):
        self.file("t/scripts/a.shader", "textures/liquids/rim { { map a.tga } }\n"
                                        "textures/common/trigger { surfaceparm nodraw }")
        rules = self.file("rules.json", json.dumps({"clip": ["liquids/rim"]}))
        self.assertEqual(self.kind(cubes("liquids/rim")), SOLID)
        self.assertEqual(self.kind(cubes("common/trigger")), NOTHING)
        self.assertEqual(self.kind(cubes("liquids/rim"), "--materials", rules), CLIP)

    def test_a_saved_level_keeps_what_its_shaders_said(self):
        self.file("t/scripts/a.shader", "textures/my/a { surfaceparm water }\n"
                                        "textures/my/b { surfaceparm sky }")
        textures = ("--textures", self.folder / "t")
        first = self.measure(level("my/a", "my/b"), *textures, "--save", self.folder / "b.json")
        self.measure(level("my/a", "my/b"), *textures, "--save", self.folder / "b.map")
        self.assertEqual(first["colliders"], 1)
        self.assertRegex((self.folder / "b.json").read_text(), r'"sky": ?true')
        _, again = self.build(self.folder / "b.json", "b.glb", "--collision")
        self.assertEqual(again["colliders"], 1)
        self.assertEqual((self.folder / "b.map").read_text(), level("my/a", "my/b"))

    def test_doom_3s_images(self):
        self.file("t.pk4", pk3({"materials/a.mtr": """textures/my/a {
            bumpmap addnormals ( textures/my/n.tga, heightmap(textures/my/h.tga, 4) )
            specularmap textures/my/s
            {
                blend diffusemap
                map textures/my/d
            }
        }""", **self.images("d", "n", "h", "s")}))
        brush = doom_box((0, 0, 0), (8, 8, 8), "textures/my/a")
        glb = self.made(entity("worldspawn", brush), "t.pk4")
        self.assertEqual(glb.pixel("textures/my/a"), colour(0))
        self.assertEqual(glb.pixel("textures/my/a", "normalTexture"), (1, 1, 7, 255))

    def test_a_flame_is_clear_where_it_is_black(self):
        self.file("t/scripts/a.shader",
                  "textures/my/a { { animMap 10 f1.tga f2.tga\nblendfunc add } }")
        self.file("t/f1.png", png(8, 8, [(102, 51, 0)]))
        glb = self.made(level("my/a"), "t")
        self.assertEqual(glb.pixel("my/a"), (255, 127, 0, 102))
        self.assertEqual(glb.looks()["my/a"], ("BLEND", 1))

    def test_a_shiny_floor_does_not_glow_and_glass_shows_no_label(self):
        self.file("t.pk3", pk3({**self.images("floor", "shine", "label"), "scripts/a.shader": """
            textures/my/floor { { map textures/my/shine tcGen environment }
                                { map textures/my/floor blendFunc add }
                                { map $lightmap blendFunc filter } }
            textures/my/pane { qer_editorimage textures/my/label
                               { map textures/my/shine tcGen environment blendFunc blend } }"""}))
        glb = self.made(level("my/floor", "my/pane"), "t.pk3")
        self.assertEqual(glb.pixel("my/floor"), colour(0))
        self.assertIsNone(glb.pixel("my/floor", "emissiveTexture"))
        self.assertEqual(glb.pixel("my/pane"), colour(1))

    def test_a_damaged_file_is_named_with_its_line(self):
        cases = {"a { }\nb {\n{ map x\n}\n": ':2: error: the shader "b" lacks a closing brace',
                 "a {\n{ map x\n\nb {\n{ }\n}": ':1: error: the shader "a" lacks a closing brace',
                 "a { }\n}": ":2: error: a closing brace has no opening one",
                 "\n{ }": ":2: error: an opening brace has no shader's name",
                 "a { }\nb": ':2: error: "b" has no opening brace',
                 "a { }\n/* b { }\n": ":2: error: a comment that starts with /* never ends",
                 '#include "a.shader"': ":1: error: a shader file cannot include another",
                 "x/a { q3map_baseShader x/b }\nx/b { q3map_baseShader x/a }":
                     ':1: error: the bases of the shader "x/a" lead round in a circle'}
        for text, message in cases.items():
            self.file("t.pk3", pk3({"scripts/a.shader": text}))
            self.assertIn("t.pk3/scripts/a.shader" + message,
                          self.refusal(level("a"), "--textures", "t.pk3"))

    def test_another_programs_shaders_are_left_alone(self):
        self.file("t/water.shader", "}")
        self.file("t/scripts/._a.shader", "\0\5")
        self.file("t/a.png", png(8, 8, [colour(1)]))
        self.assertEqual(self.made(level("a"), "t").pixel("a"), colour(1))

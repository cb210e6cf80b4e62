"""Images are found in folders, WADs and packs, and nowhere outside them."""

import struct
import zipfile

from levels import cubes, entity, png
from packs import (COLORMAP, PALETTE, TexturesTest, colour, half_life_wad, miptex, pak, pk3, wad,
                   wal, webp)

RED, GREEN, BLUE = (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 255)


def level(*textures, **keys):
    return entity("worldspawn", cubes(*textures), **keys)


def flat(pixel, size=8):
    return png(size, size, [pixel])


class Wads(TexturesTest):
    def test_a_map_finds_its_own_wad_and_the_games_palette(self):
        self.file("id1/maps/gfx/Base.WAD", wad({
            "WALL": miptex(128, 32, 9), "*lava": miptex(8, 8, 3), "{bars": miptex(8, 8, 255, 5)}))
        self.file("id1/gfx/palette.lmp", PALETTE)
        glb = self.made(level("wall", "*lava", "{bars", wad="gfx/base.wad"), name="id1/maps/a.map")
        self.assertEqual(self.said, "")
        self.assertEqual(glb.pixel("wall"), colour(9))
        self.assertEqual(glb.pixel("*lava"), colour(3))
        self.assertEqual(glb.pixel("{bars"), (*colour(5)[:3], 0))
        self.assertEqual(glb.looks()["{bars"], ("MASK", 1))
        self.assert_valid_glb(self.folder / "a.glb")

    def test_the_key_is_read_as_mappers_write_it(self):
        self.file("maps/one.wad", half_life_wad(a=1, both=2))
        self.file("art/sets/new.wad", half_life_wad(b=3, both=4))
        for key in ("one.wad;new.wad", r"\sierra\valve\ONE.WAD;\sierra\valve\new.wad;",
                    r"C:\My Maps\one.wad; D:\\tex\\sets\\new.wad", "../../one.wad;;/home/x/new.wad",
                    r"\\server\share\one.wad;./new.wad"):
            with self.subTest(key):
                glb = self.made(level("a", "b", "both", wad=key), "art", name="maps/a.map")
                self.assertEqual([glb.pixel(name) for name in ("a", "b", "both")],
                                 [colour(1), colour(3), colour(4)])

    def test_the_key_may_lead_beside_the_maps_folder(self):
        base = self.file("wads/base.wad", half_life_wad(a=1))
        for key in ("../wads/base.wad", r"..\wads\base.wad", base):
            made = self.made(level("a", wad=key), name="maps/a.map")
            self.assertEqual(made.pixel("a"), colour(1))

    def test_the_key_leads_to_nothing_but_wads(self):
        self.file("secret.bin", half_life_wad(a=1))
        self.assertIsNone(self.made(level("a", wad="../secret.bin"), name="maps/a.map").pixel("a"))

    def test_each_place_of_a_palette(self):
        self.file("t/a.wad", wad({"a": miptex(8, 8, 9)}))
        self.file("own.wad", wad({"PALETTE": PALETTE}))
        self.file("pak0.pak", pak({"gfx/palette.lmp": PALETTE}))
        self.file("game/deep/palette.lmp", PALETTE)
        for path in "own.wad", "pak0.pak", "game":
            self.assertEqual(self.made(level("a"), "t/a.wad", path).pixel("a"), colour(9), path)

    def test_with_no_palette_it_warns_once_and_keeps_the_sizes(self):
        self.file("t.wad", wad({"a": miptex(128, 32, 9), "b": miptex(8, 8, 9)}))
        glb = self.made(level("a", "a"), "t.wad")
        self.assertIsNone(glb.pixel("a"))
        self.assertEqual(len(self.said.splitlines()), 1)
        self.assertRegex(self.said, r"t\.wad: warning: .*palette\.lmp")
        self.assertEqual(self.made(level("a"), "t.wad").texels(), (128, 32))

    def test_a_larger_image_in_its_place_keeps_a_textures_scale(self):
        self.file("t.wad", wad({"a": miptex(128, 32, 9)}))
        self.file("fine/a.png", png(256, 64, [RED]))
        glb = self.made(level("a", wad="t.wad"), "fine")
        self.assertEqual(glb.pixel("a"), RED)
        self.assertEqual(glb.texels(), (128, 32))

    def test_a_long_name_is_cut_short_as_in_the_wad(self):
        self.file("t.wad", half_life_wad(fifteen_letters=6))
        name = "fifteen_letters_and_more"
        self.assertEqual(self.made(level(name), "t.wad").pixel(name), colour(6))

    def test_an_obj_gets_the_images_beside_it(self):
        self.file("t.wad", half_life_wad(a=1))
        self.build(self.file("a.map", level("a", wad="t.wad")), "out.obj")
        name = (self.folder / "out.mtl").read_text().split("map_Kd ")[1].strip()
        self.assertEqual((self.folder / name).read_bytes()[:4], b"\x89PNG")

    def test_no_output_replaces_a_wad(self):
        (self.folder / "a.glb").symlink_to(self.file("t.wad", half_life_wad(a=1)))
        self.assertIn("t.wad, which is an input", self.refusal(level("a", wad="t.wad")))


class Packs(TexturesTest):
    def test_every_format_in_a_pk3(self):
        self.file("t.pk3", pk3({"Textures/Base/A.PNG": png(128, 32, [RED]),
                                "textures\\base\\b.webp": webp(4, 4, GREEN),
                                "textures/e1u1/c.wal": wal(16, 16, 8),
                                "pics/colormap.pcx": COLORMAP}))
        glb = self.made(level("base/a", "base/b", "e1u1/c"), "t.pk3")
        self.assertEqual(self.said, "")
        self.assertEqual([glb.pixel(name) for name in ("base/a", "base/b", "e1u1/c")],
                         [RED, GREEN, colour(8)])
        self.assert_valid_glb(self.folder / "a.glb")

    def test_each_format_gives_its_size(self):
        self.file("t/colormap.pcx", COLORMAP)
        self.file("t/a.webp", webp(128, 32, GREEN))
        self.file("t/b.wal", wal(128, 32, 8))
        self.file("t/c.wad", wad({"c": miptex(128, 32, 1, palette=PALETTE)}, 3))
        for name in "abc":
            self.assertEqual(self.made(level(name), "t").texels(), (128, 32), name)

    def test_loose_files_win_and_then_the_last_pack(self):
        self.file("game/textures/a.png", flat(RED))
        self.file("game/pak1.pk3", pk3({f"textures/{name}.png": flat(GREEN) for name in "ab"}))
        self.file("game/pak0.pk3", pk3({f"textures/{name}.png": flat(BLUE) for name in "abc"}))
        glb = self.made(level("a", "b", "c"), "game")
        self.assertEqual([glb.pixel(name) for name in "abc"], [RED, GREEN, BLUE])

    def test_sub_folders_and_the_spellings_of_extracted_sets(self):
        files = {"*water": "star_water", "+0button": "tech/plus_0button_fbr", "lamp": "a/LAMP_fbr",
                 "base/wall": "mod/textures/base/wall", "-1tile": "minu_1tile", "*lava": "x/#lava"}
        for number, path in enumerate(files.values()):
            self.file(f"t/{path}.png", flat(colour(number)))
        (self.folder / "t/a/round").symlink_to("..")
        glb = self.made(level(*files, "other/wall"), "t")
        self.assertEqual([glb.pixel(name) for name in files], list(map(colour, range(len(files)))))
        self.assertIsNone(glb.pixel("other/wall"))

    def test_no_name_climbs_out(self):
        secret = self.file("secret.png", flat(RED))
        self.file("t/in/t.pk3", pk3({"../secret.png": flat(RED)}))
        self.file("t/scripts/a.shader", "textures/x/a { { map ../secret.png } }\n"
                  f"textures/x/b {{ qer_editorimage {secret} }}")
        names = ["../secret", r"..\secret", "in/../../secret", str(secret), "x/a", "x/b"]
        self.assertNotIn("images", self.made(level(*names), "t", "t/in/t.pk3").json)

    def test_one_warning_names_the_missing_and_the_places(self):
        self.file("one/a.png", flat(RED))
        self.file("two.wad", half_life_wad())
        self.made(level("a", "b", "c", "b", "clip"), "one", "two.wad")
        self.assertEqual(self.said, 'a.map: warning: no image for 2 materials: "b", "c". '
                                    "Kerf looked in one, two.wad\n")

    def test_a_long_list_names_each_once(self):
        names = [f"folder/a_material_with_a_long_name_{i:02}" for i in range(40)]
        self.made(level(*names), ".")
        self.assertEqual([self.said.count(name) for name in names], [1] * 40)


class Maps(TexturesTest):
    def test_they_are_found_by_their_suffixes(self):
        files = {"a": RED, "a_normal": (1, 2, 3, 255), "a_roughness": (90, 90, 90, 255),
                 "a_emission": BLUE, "b_d": GREEN, "b_local": (1, 2, 3, 255), "c": RED,
                 "c/c_glow": GREEN}
        for name, pixel in files.items():
            self.file(f"t/{name}.png", flat(pixel))
        glb = self.made(level("a", "b_d", "c"), "t")
        self.assertEqual(glb.pixel("a", "normalTexture"), (1, 2, 3, 255))
        self.assertEqual(glb.pixel("a", "metallicRoughnessTexture"), (255, 90, 0, 255))
        self.assertEqual(glb.material("a")["metallicFactor"], 0)
        self.assertEqual(glb.pixel("a", "emissiveTexture"), BLUE)
        self.assertEqual(glb.material("a")["emissiveFactor"], [1, 1, 1])
        self.assertEqual(glb.pixel("b_d", "normalTexture"), (1, 253, 3, 255))
        self.assertIsNone(glb.pixel("b_d", "emissiveTexture"))
        self.assertEqual(glb.pixel("c", "emissiveTexture"), GREEN)

    def test_they_are_valid_gltf(self):
        for name in "a", "a_rough", "a_luma":
            self.file(f"t/{name}.webp", webp(4, 4, RED))
        glb = self.glb(level("a"), "--textures", self.folder / "t")
        self.assertEqual(len(glb.json["images"]), 3)


class Damage(TexturesTest):
    def assert_refused(self, name, contents, cause):
        with self.subTest(name=name, cause=cause):
            self.file(name, contents)
            self.assertRegex(self.refusal(level("a"), "--textures", name.split("/")[0]),
                             rf"{name}\S*: error: .*{cause}")

    def test_wads(self):
        sound, texture = half_life_wad(a=1), miptex(16, 16, 1, palette=PALETTE)
        self.assert_refused("t.wad", b"", "too short")
        self.assert_refused("t.wad", b"version https://git-lfs", "not a WAD")
        self.assert_refused("t.wad", sound[:-1], "cut short")
        self.assert_refused("t.wad", b"WAD2\xff\xff\xff\x7f\x0c\0\0\0", "limit of 250000")
        self.assert_refused("t.wad", wad({"a": texture[:100]}, 3), "pixels lie outside")
        self.assert_refused("t.wad", wad({"a": texture[:-9]}, 3), "palette")
        self.assert_refused("t.wad", wad({"a": bytes(16) + b"\xff" * 24}), "past the limit")
        self.assertIn("t.wad/a.mip: error", self.refusal(level("a", wad="t.wad")))

    def test_packs(self):
        sound = pk3({"a.png": flat(RED)}, zipfile.ZIP_STORED)
        self.assert_refused("t.pk3", b"", "empty")
        self.assert_refused("t.pk3", sound[:-30], "zip archive")
        self.assert_refused("t.pk3", sound.replace(b"IDAT", b"IDAX"), "CRC")
        self.assert_refused("t.pak", pak({"a.png": flat(RED)})[:-1], "cut short")

    def test_images_and_palettes(self):
        self.assert_refused("one/a.webp", webp(4, 4, RED)[:22], "damaged")
        self.assert_refused("two/a.wal", wal(16, 16, 1)[:200], "damaged")
        self.file("three/a.wal", wal(16, 16, 1))
        self.assert_refused("three/colormap.pcx", b"none", "not a PCX")

    def test_bombs_are_refused_by_what_they_claim(self):
        def claiming(size):
            data = bytearray(pk3({"a.png": bytes(1000)}))
            struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
            return bytes(data)

        huge = flat(RED)[:16] + struct.pack(">2I", 10000, 10000) + flat(RED)[24:]
        self.assert_refused("t.pk3", claiming(1 << 30), "limit of 256 MiB and 100 times its size")
        self.assert_refused("t.pk3", claiming(200 << 20), "limit of 128 MiB")
        self.assert_refused("t.pk3", claiming(10), "size is not what the archive claims")
        self.assert_refused("t.pk3", pk3({"a.png": huge}), "limit of 67108864 pixels")

    def test_a_damaged_archive_that_only_lies_in_a_folder_is_passed_over(self):
        self.file("t/a.png", flat(RED))
        self.file("t/old.pk3", b"junk")
        self.assertEqual(self.made(level("a"), "t").pixel("a"), RED)
        self.assertRegex(self.said, r"\At/old\.pk3: warning: .*zip archive.*\n\Z")

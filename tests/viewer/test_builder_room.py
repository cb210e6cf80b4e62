"""A room is finished in Builder's real window: entities, materials, textures and shapes."""

import json
import struct
import zlib

from building import ADD_BOX, CUT_BOX, MIDDLE, SIZE, BuilderTest, row
from harness import KERF, run

# In a window of 900x560.
DOOR_BUTTON, PLACE_MENU = (378, 38), (190, 12)
BRICK, PLANKS, TILES = (350, 450), (424, 450), (497, 450)
SECOND_ROW_OF_TILES = (278, 518)
SHIFT, FIT = (720, 162), (780, 234)
CEILING = (450, 100)
SHAPE_SECTION, FIRST_NUMBER, FIRST_CELL, ADD_ROW = (760, 306), (760, 330), (675, 354), (852, 354)


def shape_item(number):
    """In the Place menu, which has a line before the convex ones."""
    return 200, 64 + 18 * number + (5 if number >= 4 else 0)


def key_name(number):
    return 660, 90 + 24 * number


def key_value(number):
    return 790, 90 + 24 * number


def key_button(number):
    return 882, 90 + 24 * number


def pattern(colour, is_dark):
    """A PNG of 32 by 32."""
    def chunk(kind, data):
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes(part // 2 if is_dark(x, y) else part
                                  for x in range(32) for part in colour) for y in range(32))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 32, 32, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


IMAGES = {"brick": pattern((170, 80, 60), lambda x, y: y % 8 == 0 or (x + y // 8 * 8) % 16 == 0),
          "planks": pattern((150, 105, 55), lambda x, y: x % 8 == 0 or y in (3, 28)),
          "tiles": pattern((150, 160, 170), lambda x, y: (x // 16 + y // 16) % 2)}


class BuilderRoom(BuilderTest):

    def setUp(self):
        super().setUp()
        self.textures = self.folder / "textures"
        self.textures.mkdir()
        for name, image in IMAGES.items():
            (self.textures / f"{name}.png").write_bytes(image)
        self.saves = 0
        self.states = []

    def open_builder(self):
        self.open("--mode", "builder", "--textures", self.textures, "--quality", "low")

    def saved(self, *keys):
        """The level's text, once those keys and all the input before them have had their effect."""
        self.xdotool("key", *keys, "ctrl+s")
        self.saves += 1
        self.await_lines("\n[]", self.saves)
        return self.level.read_text()

    def step(self, *keys):
        """Ends what one undo is to take back."""
        self.states.append(self.saved(*keys))

    def raise_the_walls(self):
        self.click(ADD_BOX)
        self.step()
        self.fill(SIZE, 9, 7, 4)
        self.step()
        self.step("ctrl+d")
        self.step("ctrl+2")
        self.fill(SIZE, 8, 6, 3, 0, 0, 1)
        self.step()

    def go_inside_by_the_start(self):
        self.step("ctrl+p")
        self.fill(key_value(1), 0)
        self.step()
        self.fill(key_value(2), "-2 0 0.25")
        self.step()
        self.xdotool("key", "F9")
        self.await_title("^Kerf(:|$)")
        self.xdotool("key", "Tab")
        self.await_title("Kerf Builder")

    def hang_the_door(self):
        self.click(CUT_BOX)  # which lands in the far wall
        self.step()
        self.fill(SIZE, 2, 1.5, 2.5, 4, 0, 0.75)
        self.step()
        self.step("ctrl+d")
        self.step("ctrl+1")
        self.fill(SIZE, 0.25, 1.5, 2.5, 4.25, 0, 0.75)
        self.step()
        self.click(DOOR_BUTTON)
        self.step()
        self.fill(key_name(1), "angle", -1)
        self.step()

    def texture_the_room(self):
        self.xdotool("key", "m")
        self.click(PLANKS)
        self.step()
        self.click(row(2))
        self.click(BRICK)
        self.step()
        self.xdotool("key", "5")
        self.click(CEILING)
        self.click(TILES)
        self.step()
        self.fill(SHIFT, 0.5, 0, 2, 2, 90)
        self.step()
        self.click(MIDDLE)
        self.click(FIT)
        self.step()

    def light_the_room(self):
        self.step("1", "ctrl+l")
        self.drag((450, 230), (450, 190))  # the upward arrow
        self.step()
        self.fill(key_value(2), "1 .8 .5")
        self.step()
        self.step("ctrl+d")
        self.step("Delete")
        self.click((450, 240))  # on the first light's marker
        self.step("Down")

    def check_the_scene(self, scene):
        _, hollow, doorway = scene["brushes"]
        start, door, light = scene["entities"]
        self.assertEqual(start, {"classname": "info_player_start", "angle": "0",
                                 "origin": "-2 0 0.25"})
        self.assertEqual(light, {"classname": "light", "light": "300", "_color": "1 .8 .5",
                                 "origin": "3.125 0 1.5"})
        self.assertEqual((door["classname"], door["angle"]), ("func_door", "-1"))
        self.assertEqual(doorway["op"], "subtract")
        self.assertEqual(hollow["material"], "brick")
        self.assertEqual(hollow["sides"][5], {"material": "tiles", "u": [0, -0.5, 0, 0.5],
                                              "v": [0.5, 0, 0, 0]})
        leaf, = door["brushes"]
        self.assertEqual(leaf["material"], "planks")
        # The image spans the door: u and v go from 0 to 1 across its 1.5 by 2.5.
        for found, expected in zip(leaf["sides"][0]["u"] + leaf["sides"][0]["v"],
                                   [0, -1 / 1.5, 0, 0.5, 0, 0, -1 / 2.5, 0.5]):
            self.assertAlmostEqual(found, expected, places=6)

    def picture_of(self, scene):
        self.yard.write_text(json.dumps(scene))
        return self.play("--frames", "1", "--textures", self.textures, quality="low")["picture"]

    def test_a_lit_textured_room_is_built_saved_played_and_undone(self):
        self.open_builder()
        self.step()
        self.raise_the_walls()
        self.go_inside_by_the_start()
        self.hang_the_door()
        self.texture_the_room()
        self.light_the_room()
        scene = json.loads(self.states[-1])
        self.check_the_scene(scene)
        self.assertEqual(json.loads(self.states[0])["brushes"], [])

        for state in reversed(self.states[:-1]):
            self.assertEqual(self.saved("ctrl+z"), state)
        self.assertEqual(self.saved(*["ctrl+y"] * (len(self.states) - 1)), self.states[-1])

        self.level = self.folder / "room.map"
        self.xdotool("key", "ctrl+shift+s", "type", f"{self.level}\r")
        self.await_title(r"^room.map - ")
        self.finish("ctrl+q")

        # The .map opens in View at its start, and has all that the scene has.
        self.viewer = self.start(KERF, "play", self.level, "--size", "900x560", "--json",
                                 "--quality", "low", "--textures", self.textures)
        self.xdotool("windowfocus", "--sync", self.await_title("^Kerf(:|$)"))
        self.xdotool("key", "f", "Tab")
        self.await_title(r"^room.map - ")
        self.finish("ctrl+q")
        for text in ('"origin" "-64 0 8"', '"classname" "func_door"', '"_color" "1 .8 .5"',
                     *IMAGES):
            self.assertIn(text, self.level.read_text())
        volumes = [self.build(self.folder / name, "room.stl")[1]["volume"]
                   for name in ("room.json", "room.map")]
        self.assertEqual(volumes[0], 9 * 7 * 4 - 8 * 6 * 3 - 0.25 * 1.5 * 2.5)
        self.assertEqual(volumes[1], volumes[0] * 32**3)
        played = self.play("--scenario", "blast", "--frames", "30", "--textures", self.textures,
                           level=self.level, quality="low")
        self.assertGreater(played["cuts"], 0)
        lit = self.picture_of(scene)
        self.assertFalse(self.picture_of({**scene, "entities": scene["entities"][:2]}) == lit)

    def hold_and_click(self, key, at):
        self.xdotool("keydown", key, "mousemove", *map(str, at), "click", "1", "keyup", key)

    def test_a_maps_faces_are_painted_and_its_entities_edited(self):
        self.yard.write_text(json.dumps({"kerf": 1, "brushes": [
            {"box": [1, 8, 2], "position": [4, 0, 0.5], "material": "brick"},
            {"box": [8, 8, 1], "position": [0, 0, 3], "material": "planks"}], "entities": [
            {"classname": "info_player_start", "origin": "-2 0 0", "message": "a\U0001F600b"}]}))
        self.level, self.journal = self.folder / "old.map", self.folder / "old.map.journal"
        run(KERF, "build", self.yard, "--textures", self.textures, "--save", self.level)
        before = self.level.read_text()
        (self.textures / "pl.png").write_bytes(IMAGES["planks"][:60])
        self.open_builder()
        self.click(row(3))
        self.click(key_value(2))  # which must not harm text that no field can show
        self.xdotool("key", "Return", "5")
        self.hold_and_click("alt", CEILING)
        self.hold_and_click("ctrl", MIDDLE)
        self.click(PLANKS)  # where the damaged image now is, which paints nothing
        self.assertEqual(self.saved().count("planks"), 7)
        self.click(SECOND_ROW_OF_TILES)
        self.hold_and_click("shift", CEILING)
        self.assertEqual(self.saved().count("tiles"), 7)

        self.xdotool("key", "ctrl+t", "type", "trigger_once\r")
        self.xdotool("key", "ctrl+k", "type", "item_health\r")
        self.fill(key_name(1), "spot")
        self.fill(key_name(2), "targetname", 'a"b')  # which a .map cannot hold
        self.fill(key_name(2), "%s##", "%n")
        self.click(key_button(1))
        text = self.saved()
        self.assertIn('"classname" "item_health"\n"%s##" "%n"\n}', text)
        self.assertIn('"classname" "trigger_once"\n{', text)
        self.assertEqual(self.saved(*["ctrl+z"] * 8), before)
        self.finish("ctrl+q")

    def test_every_shape_is_placed_and_its_numbers_are_edited(self):
        self.open_builder()
        for item, at, number in ((0, FIRST_NUMBER, 0.9), (1, FIRST_NUMBER, 5), (2, FIRST_NUMBER, 3),
                                 (3, FIRST_NUMBER, 2), (4, FIRST_CELL, -2), (5, FIRST_CELL, -2)):
            self.click(PLACE_MENU)
            self.click(shape_item(item))
            self.fill(at, number)
        self.click(ADD_ROW)
        self.click(PLACE_MENU)
        self.click(shape_item(6))
        self.click(SHAPE_SECTION)
        self.fill(FIRST_CELL, -2)
        torus, lathe, extrusion, field, hull, planes, faces = json.loads(self.saved())["brushes"]
        self.finish("ctrl+q")
        self.assertEqual(torus["torus"]["radius"], 0.9)
        self.assertEqual(lathe["lathe"]["sides"], 5)
        self.assertEqual(extrusion["extrusion"]["height"], 3)
        self.assertEqual(field["heightfield"]["cell"], 2)
        self.assertEqual(hull["hull"][0], [-2, -1, -1])
        self.assertEqual(planes["planes"][0], [-2, 0, 0, 1])
        self.assertEqual(len(planes["planes"]), 8)
        self.assertEqual(faces["faces"][0][0], [-2, -1, -1])

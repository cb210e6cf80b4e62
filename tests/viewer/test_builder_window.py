"""Brushes, models and saving, in Builder's real window."""

import json

from building import ADD_BOX, CUT_BOX, MIDDLE, SIZE, BuilderTest, row
from harness import KERF, run

# In a window of 900x560.
NAME, MATERIAL, SIDES = (760, 90), (760, 138), (760, 210)
ROTATION = (710, 186)  # of a brush that has no size
MODEL_SMOOTH, PLACE_MENU, PLACE_TORUS = (760, 234), (190, 12), (200, 64)
ROOM = 6 * 5 * 3 - 5.5 * 4.5 * 2.75


def fold(number):
    return 26, row(number)[1]


class BuilderWindow(BuilderTest):

    def test_cuts_are_baked_and_saved(self):
        self.level.write_text(json.dumps({"kerf": 1, "brushes": [
            {"box": [4, 0.5, 3]}, {"op": "subtract", "box": [1, 2, 1]}]}))
        self.open("--mode", "builder")
        self.xdotool("key", "ctrl+b")
        self.await_steps(1)
        self.finish("ctrl+s", "ctrl+q")
        brushes = json.loads(self.level.read_text())["brushes"]
        self.assertEqual([brush.get("op", "add") for brush in brushes], ["add"] * 4)

    def test_a_model_is_placed_smoothed_and_saved(self):
        (self.folder / "spike.obj").write_text(
            "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
        self.open("--mode", "builder")
        self.xdotool("key", "ctrl+m", "type", f"{self.folder}/spike.obj\r")
        self.await_steps(1)
        self.fill(MODEL_SMOOTH, 30)
        self.await_steps(2)
        self.click(PLACE_MENU)
        self.click(PLACE_TORUS)
        self.await_steps(3)
        self.finish("ctrl+s", "ctrl+q", "Return")
        spike, ring = json.loads(self.level.read_text())["brushes"]
        self.assertEqual((spike["mesh"], spike["smooth"]), ("spike.obj", 30))
        self.assertIn("torus", ring)

    def volume(self, level):
        return self.build(level, "room.stl")[1]["volume"]

    def test_a_room_with_a_door_is_built_undone_redone_and_saved(self):
        self.open("--mode", "builder")
        self.click(ADD_BOX)
        self.fill(SIZE, 6, 5, 3, 0, 0, 1.5)
        self.xdotool("key", "ctrl+d", "ctrl+2")
        self.fill(SIZE, 5.5, 4.5, 3, 0, 0, 1.75)
        self.click(CUT_BOX)  # which lands in the near wall
        # Its bottom goes down to the floor, and then the door is picked again and slid along.
        self.xdotool("key", "3")
        self.drag((450, 306), (450, 343))
        self.xdotool("key", "1", "Escape")
        self.click(MIDDLE)
        self.drag((490, 291), (541, 277))
        self.xdotool("key", "Delete", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+y", "ctrl+y", "ctrl+s")
        self.await_steps(14)
        self.await_title(r"^room.json - ")
        door = json.loads(self.level.read_text())["brushes"][2]
        self.assertEqual((door["box"], door["position"]), ([1, 1, 2], [-0.25, -2.5, 1.25]))
        self.assertAlmostEqual(self.volume(self.level), ROOM - 1 * 0.25 * 2, places=5)

        self.xdotool("key", "ctrl+shift+s", "type", f"{self.folder}/room.map\r")
        self.await_title(r"^room.map - ")
        self.finish("ctrl+q")
        self.assertEqual(self.volume(self.folder / "room.map"), (ROOM - 0.5) * 32**3)
        self.assertEqual(list(self.folder.glob("*.journal")), [])

    def test_a_kill_is_recovered_from_and_closing_asks(self):
        self.open("--mode", "builder")
        self.click(ADD_BOX)
        self.xdotool("key", "ctrl+s")
        self.fill(SIZE, 3, 4, 5)
        self.await_steps(2)
        self.viewer.kill()
        self.viewer.wait()
        self.open()
        self.xdotool("key", "Return")
        self.await_title("unsaved")
        # Cancelled; a blast in View, which must leave no trace; and then asked from there. The
        # file is not the one that the journal began with, so that is asked about too.
        self.xdotool("key", "ctrl+q", "Escape", "Tab")
        self.await_title("^Kerf(:|$)")
        self.xdotool("keydown", "e", "sleep", "1", "keyup", "e", "key", "Escape")
        self.await_title("unsaved")
        self.assertGreater(self.finish("Return", "Return")["counters"]["steps"], 0)
        self.assertAlmostEqual(self.volume(self.level), 60, places=5)
        self.assertFalse(self.journal.exists())

    def test_fields_that_are_left_without_enter_are_kept(self):
        self.open("--mode", "builder")
        self.click(ADD_BOX)
        for at, text in (SIZE, "3"), (NAME, "wall"), (MATERIAL, "brick"):
            self.click(at)
            self.xdotool("type", text)
        self.drag((450, 200), (450, 160))  # the upward arrow
        self.click(MATERIAL)
        self.xdotool("type", "oak")
        self.xdotool("key", "Escape")
        self.click(NAME)
        self.xdotool("type", "tower")
        self.xdotool("key", "ctrl+s")
        self.await_steps(6)
        self.await_title(r"^room.json - ")
        self.finish("ctrl+q")
        self.assertEqual(json.loads(self.level.read_text())["brushes"], [{
            "id": "tower", "box": [3, 2, 2], "position": [0, 0, 2], "material": "brick"}])

    def test_a_typed_rotation_turns_a_maps_brush_where_it_stands(self):
        scene = self.folder / "post.json"
        scene.write_text(json.dumps({"kerf": 1, "brushes": [
            {"box": [4, 1, 2], "position": [20, 0, 1], "material": "oak"}]}))
        self.level, self.journal = self.folder / "post.map", self.folder / "post.map.journal"
        run(KERF, "build", scene, "--save", self.level)
        self.open("--mode", "builder")
        self.click(row(1))
        self.fill(ROTATION, 0, 0, 90)
        self.await_title("unsaved")
        self.xdotool("key", "ctrl+s")
        self.await_title(r"^post.map - ")
        self.finish("ctrl+q")
        lines = self.build(self.level, "post.obj")[0].read_text().splitlines()
        corners = {tuple(line.split()[1:3]) for line in lines if line.startswith("v ")}
        self.assertEqual(corners, {(x, y) for x in ("624", "656") for y in ("-64", "64")})

    def test_esc_takes_numbers_back_and_a_range_reaches_into_a_folded_group(self):
        post = {"id": "post", "cylinder": {"radius": 1, "height": 2, "sides": 4},
                "sides": [{"material": name} for name in ["oak"] * 4 + ["floor", "roof"]]}
        box = {"box": [1, 1, 1]}
        self.level.write_text(json.dumps({"kerf": 1, "brushes": [
            post, {"group": [box, box, box]}, box, {"id": "last", **box}]}))
        self.open("--mode", "builder")
        self.click(row(1))
        self.click(SIDES)
        self.xdotool("type", "12")
        self.xdotool("key", "Escape")
        for at in fold(2), row(3), fold(2):
            self.click(at)
        self.xdotool("keydown", "shift", "mousemove", *map(str, row(3)), "click", "1",
                     "keyup", "shift", "key", "Delete")
        self.await_steps(1)
        self.await_title("unsaved")
        self.xdotool("key", "ctrl+s")
        self.await_title(r"^room.json - ")
        self.finish("ctrl+q")
        self.assertEqual(json.loads(self.level.read_text())["brushes"],
                         [post, {"group": []}, {"id": "last", **box}])

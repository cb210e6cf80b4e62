"""The add-on, from its zip, in real Godot. `make test-godot` runs these."""
import shutil
import unittest
import zipfile

from project import HERE, ROOT, STRICT, Project, room

SHARED = ROOT.parent / "shared/levels"


class ProjectTest(unittest.TestCase):
    def make(self, settings=STRICT):
        project = Project(settings)
        self.addCleanup(project.temporary.cleanup)
        project.add_fixtures()
        return project


class Nodes(ProjectTest):
    def test_the_zip_has_both_libraries_under_addons(self):
        with zipfile.ZipFile(ROOT / "build/godot/kerf-godot.zip") as archive:
            names = archive.namelist()
        self.assertEqual({name.split("/")[0] for name in names}, {"addons"})
        self.assertIn("addons/kerf/LICENSE", names)
        self.assertIn("addons/kerf/bin/kerf.windows.x86_64.dll", names)
        self.assertTrue(any(name.endswith(".so") for name in names))

    def test_the_scripts(self):
        project = self.make()
        shutil.copy(ROOT / "bench/godot/move_hole.gd", project.folder)
        shutil.copy(HERE.parent / "released/0.2/godot_damage.bin", project.folder)
        self.assertNotRegex(project.scan(), "ERROR|WARNING")
        project.run_tests("compile", "shapes", "edits", "game", "levels", "released")

    def test_the_game_with_jolt_physics(self):
        project = self.make('[physics]\n3d/physics_engine="Jolt Physics"\n')
        project.scan()
        project.run_tests("game", "levels")

    def test_the_editor(self):
        project = self.make()
        project.scan()
        output = project.godot("--headless", "--editor", "--script", "res://tests/run.gd", "--",
                               "editor")
        self.assertEqual(output.count("passed: "), 3)

    def test_the_demo(self):
        project = self.make()
        shutil.copytree(ROOT / "build/godot/demo", project.folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("project.godot", "addons", ".godot"))
        self.assertNotRegex(project.scan(), "ERROR|WARNING")
        project.run_tests("demo")

    def test_a_game_runs_from_an_exported_pack(self):
        project = self.make()
        project.scan()
        game = project.folder.parent / "game"
        game.mkdir()
        project.godot("--headless", "--export-pack", "Linux", game / "game.pck")
        # A full export copies the library too, but needs templates that Debian does not package.
        shutil.copytree(project.folder / "addons/kerf/bin", game / "addons/kerf/bin")
        shutil.rmtree(project.folder)
        project.run_tests("levels", options=("--main-pack", "game.pck"), folder=game)


class Levels(ProjectTest):
    def imported(self, project):
        return next((project.folder / ".godot/imported").glob("room.map-*.scn")).read_bytes()

    def test_a_saved_map_imports_again_and_a_broken_one_keeps_the_last(self):
        project = self.make()
        project.write("maps/room.map", room(wall_height=1024))
        project.scan()
        project.write("maps/room.map", room())
        project.scan()
        good = self.imported(project)
        project.run_tests("levels")
        project.write("maps/room.map", room().replace("( -128 0 0 )", "( -128 0 )", 1))
        self.assertRegex(project.scan(), r"WARNING: Kerf: .*room\.map:5: ")
        self.assertEqual(self.imported(project), good)

    @unittest.skipUnless(SHARED.is_dir(), "there is no ../shared")
    def test_the_shared_levels(self):
        project = self.make()
        shutil.copytree(SHARED, project.folder / "shared", ignore=shutil.ignore_patterns("*.tsv"))
        self.assertNotIn("ERROR", project.scan())
        self.assertEqual(project.run_tests("shared").count("volume of"), 11)

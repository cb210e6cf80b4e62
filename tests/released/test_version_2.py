"""What 0.2 stored opens whole: captures and dumps with windows and a thread's clock, and models."""

import test_files
from harness import KerfTest
from test_files import times, zone

SAMPLES = test_files.SAMPLES.with_name("0.2")

# After one frame of start-up, window 1 has 20 of 10 ms: 2 in `physics`, 1 asleep in no zone, and 7
# spinning in `swap`. In frame 12 `physics` takes 42. Window 2 ends a frame after every other one.
RUN = {
    "complete": True, "notes": [], "no_zone_ms": 20,
    "run": {"meter_version": "2", "level": "release", "setting.scene": "yard"},
    "streams": [times(10, 50, frames=20, mean_ms=12, cpu=times(2, 42, mean_ms=4),
                      start_up={"origin": "marked", "frames": 1, "ms": 10}),
                {"frames": 9, "p50_ms": 20, "max_ms": 60, "cpu": {"p50_ms": 4, "max_ms": 44}}],
    "zones": [zone("swap", "wait", 140, 140), zone("physics", "physics", 80, 80)],
    "counters": [{"name": "bodies", "kind": "gauge", "last": 20, "mean": 10.5}],
    "hitches": [{"frame": 12, "ms": 50, "zones": [{"name": "physics", "value": 42}]}],
}
FORMATS = {"plain.kerf": "capture", "packed.kerf": "capture", "game.dump": "dump"}


class Version2(KerfTest):
    kerf = test_files.Released.kerf
    assert_holds = test_files.Released.assert_holds

    def test_the_captures_and_the_dump(self):
        for name, kind in FORMATS.items():
            with self.subTest(name):
                self.assert_holds(self.kerf("report", SAMPLES / name), {**RUN, "format": kind})

    def test_a_window_is_chosen_by_its_name(self):
        for name in FORMATS:
            with self.subTest(name):
                report = self.kerf("report", SAMPLES / name, "--stream", "window2")
                self.assert_holds(report["streams"], RUN["streams"][1:])

    def test_the_scene_with_models(self):
        volumes = {"pyramid": 48 - 4, "extrusion": 30, "lathe": 6, "torus": 24, "heightfield": 10}
        self.assert_holds(self.kerf("build", SAMPLES / "shrine.json", "-o", self.folder / "a.glb"),
                          {"brushes": 6, "volume": sum(volumes.values())})

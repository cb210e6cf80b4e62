"""What only saves work never changes the picture."""

from harness import KERF, SAMPLE, run
from playing import PlayTest


class Pixels(PlayTest):

    def film(self, level, **settings):
        folder = self.folder / "film"
        folder.mkdir(exist_ok=True)
        result = self.play("--scenario", "route", "--frames", "150", "--film", folder, level=level,
                           **settings)
        return {**result, "film": [path.read_bytes() for path in sorted(folder.iterdir())]}

    def test_each_saving_keeps_every_pixel(self):
        usual = self.film(self.yard)
        self.assertGreater(len(set(usual["film"])), 60)
        self.assertEqual(usual["allocations"], 0)
        for settings, saved in (({"retained": "off"}, "upload_bytes"),
                                ({"retained_kib": 64}, "upload_bytes"), ({"visibility": "off"},
                                                                         "chunks_tested"),
                                ({"shadow_culling": "off"}, "triangles_submitted")):
            with self.subTest(settings):
                other = self.film(self.yard, **settings)
                self.assertTrue(other["film"] == usual["film"])
                self.assertGreater(other[saved], usual[saved])
        streamed = self.film(self.yard, streaming="on")
        self.assertTrue(streamed["film"] == usual["film"])
        self.assertEqual((streamed["triangles_rebuilt"], streamed["triangles_dropped"]), (0, 0))

    def test_a_small_pool_holds(self):
        pages = self.folder / "castle.pages"
        run(KERF, "build", SAMPLE, "--pages", pages)
        kib = pages.stat().st_size // 4 // 1024
        result = self.play("--scenario", "route", "--frames", "60", level=pages, quality="low",
                           pool_kib=kib)
        self.assertLessEqual(max(result["pool_bytes"], result["retained_bytes"]), 1024 * kib)
        self.assertGreater(result["page_reads"], result["pool_bytes"] / 16384)

    def test_a_fixed_tier_plays_alike_every_time(self):
        first, second = (self.play("--scenario", "mixed", "--frames", "120", retained=retained)
                         for retained in ("on", "off"))
        self.assertTrue(first["picture"] == second["picture"])
        self.assertEqual(
            self.play("--scenario", "mixed", "--frames", "120")["counters"], first["counters"])

    def test_tiers_scale_the_pools(self):
        for quality, flames, particles in ("high", 32, 1200), ("low", 13, 560):
            self.assertEqual(
                self.play("--scenario", "fires", "--frames", "60", quality=quality)["flames_peak"],
                flames)
            self.assertEqual(
                self.play("--scenario", "particles", "--frames", "40",
                          quality=quality)["particles_peak"], particles)

from harness import levels, needs_shared
from playing import PlayTest


@needs_shared
class Levels(PlayTest):

    def test_every_level_plays_and_is_cut(self):
        for level in levels():
            with self.subTest(level.name):
                result = self.play("--scenario", "blast", "--frames", "30", level=level,
                                   quality="low", shadows="off")
                self.assertEqual((result["frames_drawn"], result["cuts"]), (30, 4))
                self.assertGreater(result["triangles_submitted"], 0)

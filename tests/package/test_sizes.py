"""What a program pays for linking one layer."""

import json
import re
from pathlib import Path

from harness import KERF, ROOT, run
from using import BUILD, OutsideTest, defined

PROGRAMS = BUILD / "tests/package"
LAYERS = {
    "meter": {"base", "meter"},
    "pace": {"base", "meter", "pace"},
    "kernel": {"base", "meter", "csg"},
    "core": {"base", "meter", "pace", "csg", "scene"},
    "whole": {"base", "meter", "pace", "csg", "scene"},
}


class Sizes(OutsideTest):
    def test_each_program_is_within_its_budget(self):
        for name in LAYERS:
            run("strip", PROGRAMS / f"size_{name}", "-o", name)
        gate = json.loads(run(KERF, "gate", "--budgets", ROOT / "bench/budgets/sizes.json",
                              "--json"))
        sizes = {check["of"]: check["value"] for check in gate["checks"]}
        print(sizes)
        self.assertEqual(sizes, {name: Path(name).stat().st_size for name in LAYERS})
        self.assertTrue(gate["passed"])

    def test_each_program_links_no_other_layer(self):
        layer_of = {}
        for path in (PROGRAMS / "objects.txt").read_text().splitlines():
            layer = re.search(r"kerf\.dir/(?:\./)?src/(\w+)/", path)[1]
            layer_of.update(dict.fromkeys(defined(path), layer))
        for name, layers in LAYERS.items():
            symbols = set(run("nm", PROGRAMS / f"size_{name}").split()) & layer_of.keys()
            self.assertEqual({layer_of[symbol] for symbol in symbols}, layers, name)

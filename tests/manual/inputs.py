"""The files that the manual's commands take for granted: a checkout, levels, a game and logs."""

import json
import os
import shutil
from pathlib import Path

from harness import KERF, ROOT, SAMPLE, SIEGE, run

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["KERF_BUILD"])
REPLAY = BUILD / "tests/manual/manual_replay"

ROOM = {
    "kerf": 1,
    "brushes": [
        {"box": [8, 8, 0.5], "material": "mymap/floor"},
        {"box": [8, 0.5, 3], "position": [0, 4, 1.5], "material": "mymap/window"},
        {"box": [2, 2, 0.5], "position": [0, 0, 0.5], "material": "mymap/pool1"},
    ],
    "entities": [{"classname": "info_player_start", "origin": "0 -3 1", "angle": "90"}],
}
CUT = {"insert": {"op": "subtract", "box": [32, 64, 64], "position": [0, 128, 48]}}


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def make_checkout(folder):
    """What an example writes to build/ stays in this folder."""
    for name in "bench", "cmake", "examples", "include", "tests":
        link(folder / name, ROOT / name)
    for path in [*BUILD.glob("kerf*"), *BUILD.glob("libkerf*"), BUILD / "examples",
                 BUILD / "tests"]:
        link(folder / "build" / path.name, path)
    link(folder / "build/fuzz/tests/fuzz/fuzzer", REPLAY)
    # Copies, because a script finds the checkout from its own real path.
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in "scripts/setup", "refusing/id":
        write(folder / name, "#!/bin/sh\necho 'refused by the test'\nexit 1\n", 0o755)


def make_levels(folder):
    write(folder / "source.json", json.dumps(ROOM))
    run(KERF, "build", folder / "source.json", "--save", folder / "e1m1.map")
    for name in "arena.map", "weaver_avewind.map", "build/fuzz/findings/map-crash-0":
        write(folder / name, (folder / "e1m1.map").read_text())
    write(folder / "siege.jsonl", json.dumps(CUT))
    for path in SAMPLE, SIEGE:
        link(folder / path.name, path)
    for name in "textures/mymap/floor.png", "baseq3/mymap/window.png", "base.png", "new.png":
        link(folder / name, ROOT / "docs/builder.png")


def make_game(folder):
    shutil.copy(HERE / "game.c", folder / "main.c")
    run("cc", f"-I{ROOT}/include", folder / "main.c", BUILD / "libkerf.a", "-lm", "-lpthread",
        "-o", folder / "game")
    for name in "other-game", "base/game", "new/game":
        link(folder / name, folder / "game")


def make_logs(folder):
    for name in "run", "base-1", "base-2", "base-3", "new-1", "new-2", "new-3":
        run(KERF, "record", "-o", folder / f"{name}.kerf", "--", folder / "game")
    write(folder / "frames.csv", "frame_ms\n" + "6.5\n" * 300)


def make_inputs(folder):
    for make in make_checkout, make_levels, make_game, make_logs:
        make(folder)

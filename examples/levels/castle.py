#!/usr/bin/env python3
"""Write the sample level, castle.json, and its edit stream, castle_siege.jsonl.

Usage: castle.py [FOLDER]      (by default, beside this script)

Units are metres. The courtyard lies at z = 0, and the gate faces -y.
"""

import json
import math
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Brush = dict[str, Any]
Vector = Sequence[float]

ORIGIN = (0, 0, 0)
WATER = -3

# ---- Brushes. Each stands on the point `at`, where Kerf's own shapes are centred. ----


def standing(shape: Brush, height: float, material: str, at: Vector) -> Brush:
    return {**shape, "position": (at[0], at[1], at[2] + height / 2), "material": material}


def box(material: str, at: Vector, size: Vector) -> Brush:
    return standing({"box": size}, size[2], material, at)


def cylinder(material: str, at: Vector, radius: float, height: float, sides: int = 16) -> Brush:
    shape = {"radius": radius, "height": height, "sides": sides}
    return standing({"cylinder": shape}, height, material, at)


def cone(material: str, at: Vector, radius: float, height: float, sides: int = 16) -> Brush:
    shape = {"radius": radius, "height": height, "sides": sides}
    return standing({"cone": shape}, height, material, at)


def ball(material: str, centre: Vector, radius: float, sides: int = 8) -> Brush:
    return {"sphere": {"radius": radius, "sides": sides}, "position": centre, "material": material}


def gable(material: str, at: Vector, size: Vector) -> Brush:
    """A roof whose ridge runs along x."""
    x, y, z = size[0] / 2, size[1] / 2, size[2]
    points = [(end, *corner) for end in (-x, x) for corner in ((-y, 0), (y, 0), (0, z))]
    return {"hull": points, "position": at, "material": material}


def group(name: str, at: Vector, *brushes: Brush) -> Brush:
    return {**({"id": name} if name else {}), "position": at, "group": brushes}


def turn(brush: Brush, z: float, x: float = 0, y: float = 0) -> Brush:
    return {**brush, "rotation": (x, y, z)} if x or y or z else brush


def cut(brush: Brush) -> Brush:
    return {"op": "subtract", **brush}


def trim_to(brush: Brush) -> Brush:
    return {"op": "intersect", **brush}


def around(count: int, radius: float, z: float) -> Iterator[Vector]:
    for i in range(count):
        angle = math.tau * (i + 0.5) / count
        yield (radius * math.cos(angle), radius * math.sin(angle), z)


def spaced(count: int, step: float) -> list[float]:
    return [(i - (count - 1) / 2) * step for i in range(count)]


def stone(material: str, centre: Vector, radius: float, dice: random.Random) -> Brush:
    """A rough lump: a coarse sphere, squashed and turned at random."""
    lump = {**ball(material, centre, radius, 7), "scale": (1.1, 1, 0.85)}
    return turn(lump, *(dice.random() * 360 // 1 for _ in range(3)))


# ---- Parts that recur ----


def arch(material: str, at: Vector, width: float, height: float, depth: float) -> Brush:
    """A round-headed opening that runs along y."""
    spring = height - width / 2
    head = turn(cylinder(material, (0, 0, spring - depth / 2), width / 2, depth), 0, x=90)
    return group("", at, box(material, ORIGIN, (width, depth, spring)), head)


def lancet(at: Vector, width: float, height: float, depth: float) -> Brush:
    """Cuts a pointed window that runs along y."""
    x, y, spring = width / 2, depth / 2, height - width * 0.7
    outline = ((-x, 0), (x, 0), (x, spring), (0, height), (-x, spring))
    points = [(u, end, v) for end in (-y, y) for u, v in outline]
    return cut({"hull": points, "position": at, "material": "trim"})


def flag(name: str, at: Vector, material: str = "banner") -> Brush:
    cloth = [(0, y, z) for y in (-0.04, 0.04) for z in (1.5, 2.5)] + [(2.4, 0, 1.9)]
    return group(name, at, cylinder("wood", ORIGIN, 0.07, 2.6, 6),
                 {"hull": cloth, "material": material})


def spire(at: Vector, radius: float, height: float) -> Brush:
    return group("", at,
                 cone("roof", ORIGIN, radius + 0.45, radius * 1.1),
                 cone("roof", ORIGIN, radius, height),
                 ball("gold", (0, 0, height - 0.15), 0.24))


def tower(name: str, at: Vector, radius: float, height: float, roof: float = 0) -> Brush:
    """A hollow round tower under a spire `roof` high or, without one, under battlements."""
    crown = radius + 0.5
    parts = [
        cone("footing", (0, 0, WATER - 0.5), radius * 1.5, 15),
        cylinder("stone", ORIGIN, radius, height),
        cylinder("trim", (0, 0, height * 0.5), radius + 0.12, 0.3),
        turn(cone("trim", (0, 0, height - crown * 1.6), crown, crown * 1.6), 0, x=180),
        cylinder("stone", (0, 0, height), crown, 1.6),
        cut(cylinder("plaster", (0, 0, 0.2), radius - 0.7, height - 0.7)),
    ]
    for i, z in enumerate((height * 0.25, height * 0.62)):
        parts += [turn(lancet((0, 0, z), 0.45, 1.5, crown * 2.2), angle + 45 * i + 11.25)
                  for angle in (0, 90)]
    if roof:
        parts += [turn(cut(box("trim", (0, 0, height + 0.45), (0.45, crown * 2.2, 0.7))), angle)
                  for angle in (11.25, 56.25, 101.25, 146.25)]
        parts.append(spire((0, 0, height + 1.6), crown, roof))
    else:
        parts.append(cut(cylinder("wood", (0, 0, height + 0.2), crown - 0.5, 2)))
        parts += [turn(cut(box("trim", (0, 0, height + 0.85), (0.8, crown * 2.2, 1))), angle)
                  for angle in range(0, 180, 36)]
    return group(name, at, *parts)


def wall(name: str, at: Vector, length: int, angle: float) -> Brush:
    """A curtain wall along x, with its battlements on the side of -y."""
    return turn(group(
        name, at,
        gable("footing", ORIGIN, (length, 2.8, 4.5)),
        box("stone", ORIGIN, (length, 1.7, 5)),
        box("trim", (0, 0, 4.7), (length, 2.2, 0.35)),
        box("stone", (0, -0.8, 5.05), (length, 0.5, 1.4)),
        *(cut(box("trim", (x, -0.8, 5.7), (0.8, 1, 1))) for x in spaced((length - 4) // 2, 2)),
    ), angle)


def tree(at: Vector, height: float) -> Brush:
    return group("", at,
                 cylinder("wood", (0, 0, -0.5), height * 0.05, height * 0.5, 6),
                 cone("leaves", (0, 0, height * 0.18), height * 0.3, height * 0.55, 7),
                 turn(cone("leaves", (0, 0, height * 0.48), height * 0.22, height * 0.52, 7), 25))


# ---- The castle ----


def land() -> Brush:
    dice = random.Random(1)
    shore = [(-19, -9), (-20.5, -2), (-19.5, 7), (-13, 16), (-3, 17), (8, 16.5), (20, 10),
             (22.5, 4), (23, -3), (20.5, -8.5), (11.5, -15.5), (6.5, -15), (-7, -15),
             (-11.5, -15.5), (26, -9), (-17, -20), (14, -21), (-9, -26), (8, -27)]
    rocks = [stone("rock", (x, y, WATER + 0.2), (2.6 if i < 14 else 1) + dice.random() * 0.6, dice)
             for i, (x, y) in enumerate(shore)]
    plateau = [(-15, -14), (15, -14), (20, -7), (22, 0), (19, 10), (14, 15), (-14, 15), (-19, 1)]
    cliff = [(x * flare, y * flare, z) for x, y in plateau for flare, z in ((1, 0), (1.15, -4))]
    return group(
        "land", ORIGIN,
        cylinder("water", (0, -3, WATER - 0.8), 30, 0.8, 64),
        cylinder("earth", (0, -3, WATER - 2), 30, 1.2, 64),
        group("island", ORIGIN,
              {"hull": cliff, "material": "rock"},
              cut(box("grass", (0, 0, -0.05), (50, 50, 1)))),
        cone("rock", (0, -31, WATER - 0.5), 9, 9, 9),
        cut(box("grass", (0, -31, -0.3), (16, 16, 8))),
        *rocks,
        trim_to(cylinder("earth", (0, -3, WATER - 2), 30, 10, 64)),
    )


def bridge() -> Brush:
    return group(
        "bridge", (0, -20.5, 0),
        box("stone", (0, 0, WATER - 0.5), (4.4, 15, 4.2)),
        box("trim", (0, 0, 0.7), (4.7, 15, 0.18)),
        cut(box("paving", ORIGIN, (3.5, 16, 2))),
        *(turn(cut(arch("trim", (0, y + 0.6, WATER - 1), 2.9, 3.5, 6)), 90)
          for y in spaced(3, 3.6)),
        *(cylinder("trim", (x, -7.4, -1), 0.5, 2.4, 8) for x in (-2, 2)),
        *(ball("gold", (x, -7.4, 1.65), 0.32) for x in (-2, 2)),
    )


def gatehouse() -> Brush:
    bars = [box("iron", (x, 0, 0), (0.12, 0.12, 4.6)) for x in spaced(5, 0.6)]
    bars += [box("iron", (0, 0, z), (3.4, 0.16, 0.12)) for z in (0.7, 1.7, 2.7, 3.7)]
    return group(
        "gatehouse", (0, -11, 0),
        box("stone", ORIGIN, (8, 4.4, 7.2)),
        box("trim", (0, 0, 6.9), (8.3, 4.9, 0.35)),
        box("stone", (0, 0, 7.25), (8.2, 4.7, 1.3)),
        cut(box("wood", (0, 0, 7.4), (7.2, 3.7, 2))),
        *(cut(box("trim", (x, 0, 7.9), (0.7, 6, 1))) for x in spaced(3, 1.5)),
        arch("trim", ORIGIN, 4.2, 5, 4.9),
        cut(arch("stone", ORIGIN, 3.2, 4.5, 6)),
        group("portcullis", (0, -1.6, 0), *bars),
        box("banner", (0, -2.22, 5.35), (1.1, 0.16, 1.3)),
        *(tower("", (x, -1.7, 0), 1.45, 8, roof=3.8) for x in (-3.9, 3.9)),
    )


def hall() -> Brush:
    bays = spaced(5, 2.4)
    return group(
        "hall", (3.5, 6.5, 0),
        box("plaster", ORIGIN, (13, 6, 9)),
        gable("plaster", (0, 0, 9), (13, 6, 3.6)),
        group("", (0, 0, 8.6),
              gable("roof", ORIGIN, (13.8, 7.2, 4.4)),
              cut(gable("wood", (0, 0, -0.05), (15, 6.6, 4)))),
        cut(box("wood", (0, 0, 0.2), (12, 5, 8.4))),
        *(lancet((x, 0, 5.7), 1, 2.3, 7) for x in bays),
        turn(cut(cylinder("trim", (6.3, 0, 9.7), 0.8, 1.2)), 0, y=90),
        cut(arch("trim", (0, -3, 0.2), 1.6, 2.8, 2)),
        box("stone", (3.6, 0.9, 10), (1, 1, 4)),
        group("arcade", (0, -4.1, 0),
              box("trim", ORIGIN, (12.8, 2.6, 0.3)),
              box("plaster", (0, 0, 2.5), (12.6, 2.3, 1.6)),
              *(turn(cut(cylinder("trim", (x, 0, 1.35), 0.95, 2.3)), 0, x=90) for x in bays),
              *(cylinder("trim", (x, -0.85, 0.3), 0.2, 2.2, 10) for x in spaced(6, 2.4)),
              turn({"wedge": (2.7, 13, 1.2), "position": (0, -0.2, 4.7), "material": "roof"}, -90)),
    )


def keep() -> Brush:
    corners = [(x, y) for x in (-3.4, 3.4) for y in (-3.4, 3.4)]
    turrets = [
        group("", (x, y, 15),
              turn(cone("trim", (0, 0, -2.2), 1.05, 2.2), 0, x=180),
              cylinder("stone", ORIGIN, 1.05, 3.2),
              spire((0, 0, 3.2), 1.05, 2.9))
        for x, y in corners
    ]
    windows = [turn(lancet((*at, z), 0.8, 2, 8), angle)
               for z in (7, 11.8) for offset in (-1.3, 1.3)
               for at, angle in (((offset, 0), 0), ((0, offset), 90))]
    crenels = [cut(box("trim", (*at, 16.7), size)) for offset in spaced(3, 1.5)
               for at, size in (((offset, 0), (0.7, 8, 1)), ((0, offset), (8, 0.7, 1)))]
    return group(
        "keep", (-6.3, 5.5, 0),
        box("stone", ORIGIN, (7, 7, 16)),
        box("footing", ORIGIN, (7.5, 7.5, 1.6)),
        *(box("trim", (0, 0, z), (7.3, 7.3, 0.3)) for z in (5.4, 10.4)),
        box("trim", (0, 0, 15.6), (7.7, 7.7, 0.4)),
        box("stone", (0, 0, 16), (7.5, 7.5, 1.4)),
        cut(box("wood", (0, 0, 16.1), (6.5, 6.5, 2))),
        cut(box("plaster", (0, 0, 1.6), (5.4, 5.4, 13.6))),
        *windows, *crenels, *turrets,
        cut(arch("trim", (0, -3.4, 1.6), 1.5, 2.7, 2)),
        *(box("trim", (0, -3.9 - i * 0.4, 0), (2.4, 0.4, 1.6 - i * 0.32)) for i in range(5)),
        cylinder("plaster", (0, 0, 16), 1.9, 4.6),
        *(turn(lancet((0, 0, 18.3), 0.6, 1.5, 4.2), angle) for angle in (0, 60, 120)),
        spire((0, 0, 20.6), 2, 4.6),
    )


def rotunda(at: Vector) -> Brush:
    return group(
        "rotunda", at,
        cylinder("trim", ORIGIN, 2.1, 0.4),
        *(cylinder("plaster", foot, 0.16, 2.6, 8) for foot in around(6, 1.5, 0.3)),
        cylinder("trim", (0, 0, 2.8), 1.85, 0.4),
        group("", (0, 0, 3.2),
              ball("copper", ORIGIN, 1.65, 16),
              trim_to(box("copper", ORIGIN, (4, 4, 2)))),
        ball("gold", (0, 0, 5), 0.22),
    )


def monument(at: Vector) -> Brush:
    """A banded column, which the scenario `collapse` saws down."""
    return group(
        "monument", at,
        box("footing", ORIGIN, (1.3, 1.3, 0.5)),
        cylinder("trim", (0, 0, 0.5), 0.56, 0.2),
        *(cylinder("brick" if i % 2 else "plaster", (0, 0, 0.7 + i * 0.6), 0.42, 0.6, 12)
          for i in range(7)),
        box("trim", (0, 0, 4.9), (1.1, 1.1, 0.3)),
        ball("gold", (0, 0, 5.55), 0.42, 10),
    )


def forecourt(at: Vector) -> Brush:
    """A round terrace before the bridge, with room for the monument to fall."""
    return group(
        "forecourt", at,
        cylinder("footing", (0, 0, WATER - 1.7), 6.5, 4.7, 24),
        cylinder("trim", (0, 0, -0.3), 6.7, 0.7, 24),
        cut(cylinder("paving", (0, 0, 0.05), 6.2, 1, 24)),
        cut(box("paving", (0, 6, 0.05), (3.5, 3, 1))),
        monument((1.2, 0.5, 0.05)),
    )


def courtyard() -> Brush:
    return group(
        "courtyard", ORIGIN,
        box("paving", (0, -5.5, -0.3), (3.4, 16, 0.3)),
        box("paving", (0, 0.5, -0.3), (24, 4.4, 0.3)),
        group("pool", (0, -3, 0),
              cylinder("paving", (0, 0, -0.3), 4, 0.3),
              cylinder("trim", ORIGIN, 2.6, 0.6),
              cut(cylinder("trim", (0, 0, 0.1), 2.25, 1)),
              cylinder("water", (0, 0, 0.1), 2.25, 0.3),
              cylinder("trim", ORIGIN, 0.25, 2.2, 8),
              turn(cone("trim", (0, 0, 1), 1, 0.6), 0, x=180),
              ball("gold", (0, 0, 2.4), 0.3)),
        group("stairs", (-12.4, -7.5, 0),
              *(box("trim", (0, i * 0.55, 0), (1.5, 0.55, (i + 1) * 0.42)) for i in range(12))),
        rotunda((8, -4, -0.1)),
    )


def castle() -> list[Brush]:
    trees = [(18.6, -4.5, 4.2), (19.6, -1.4, 5.6), (18, 5.5, 5), (-17, -2, 5.5), (-16.8, 3, 4.5),
             (-8, -5.5, 4.6), (-3.9, -30, 4), (3.8, -30.5, 3.2)]
    return [
        land(),
        bridge(),
        courtyard(),
        wall("south wall", (0, -11, -0.1), 28, 0),
        wall("east wall", (14, 0, -0.1), 22, 90),
        wall("north wall", (0, 11, -0.1), 28, 180),
        wall("west wall", (-14, 0, -0.1), 22, 270),
        tower("south-west tower", (-14, -11, 0), 2.6, 9),
        tower("south-east tower", (14, -11, 0), 2.6, 9),
        tower("north-east tower", (14, 11, 0), 2.6, 11.5, roof=6.5),
        tower("north-west tower", (-14, 11, 0), 2.6, 11.5, roof=6.5),
        gatehouse(),
        hall(),
        keep(),
        group("trees", ORIGIN, *(tree((x, y, 0), height) for x, y, height in trees)),
        forecourt((0, -38, -0.3)),
        flag("tower flag", (-14, -11, 9.2)),
        flag("keep flag", (-6.3, 5.5, 25)),
    ]


# ---- Ornaments, which are models ----


def urn(at: Vector) -> Brush:
    outline = [(0, 0), (0.34, 0), (0.34, 0.12), (0.14, 0.24), (0.42, 0.5), (0.5, 0.8), (0.36, 1.1),
               (0.46, 1.25), (0.36, 1.25), (0.26, 1.08), (0, 1)]
    return {"lathe": {"outline": outline, "sides": 16}, "position": at, "material": "copper"}


def armillary(at: Vector) -> Brush:
    """Three rings on a pedestal."""
    ring = {"torus": {"radius": 0.9, "tube": 0.07, "sides": 24, "tube_sides": 8},
            "position": (0, 0, 1.85), "material": "gold"}
    foot = [(0, 0), (0.6, 0), (0.6, 0.15), (0.25, 0.35), (0.16, 1), (0, 1)]
    return group("armillary", at,
                 {"lathe": {"outline": foot, "sides": 12}, "material": "trim"},
                 turn(ring, 0, x=90), turn(ring, 90, x=90), turn(ring, 0, x=23))


def crest(at: Vector) -> Brush:
    """A shield with a cross cut through it, which faces -y."""
    outline = [(0, -0.8), (0.6, -0.3), (0.6, 0.6), (0, 0.45), (-0.6, 0.6), (-0.6, -0.3)]
    arm = [(0.1, 0.1), (0.1, 0.3), (-0.1, 0.3)]
    cross = [corner for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
             for corner in ((u * x - v * y, u * y + v * x - 0.05) for u, v in arm)]
    shape = {"outline": outline, "holes": [cross], "height": 0.14}
    return turn({"extrusion": shape, "position": at, "material": "gold"}, 0, x=90)


def knoll(at: Vector) -> Brush:
    """A grassy hill with a burrow."""
    def height(i: int, j: int) -> float:
        swell = math.sin(math.pi * i / 10) * math.sin(math.pi * j / 8)
        return 0.02 + swell ** 2 * (1.5 + 0.3 * math.sin(i * 1.7 + j))

    field = {"heights": [[height(i, j) for i in range(11)] for j in range(9)], "cell": 0.4}
    return group("knoll", at,
                 {"heightfield": field, "material": "grass"},
                 turn(cut(cylinder("earth", (2, 0.8, -0.6), 0.3, 2)), 0, x=90))


def ornaments() -> list[Brush]:
    return [armillary((-5.5, -2.8, -0.05)), crest((0, -13.37, 6)), knoll((15.6, 0.5, -0.05)),
            *(urn((x, -13.3, -0.05)) for x in (-7, 7))]


def siege() -> Iterator[Brush]:
    """Each shot cuts a lump away, and most leave rubble below."""
    dice = random.Random(2)
    shots = [
        # A breach in the east wall, from the top down
        (14.3, -3.6, 6, 1.7), (14.3, 0.8, 6, 1.6), (14.2, -1.4, 5.6, 2), (14.2, -2.6, 4, 1.6),
        (14.2, -0.3, 3.8, 1.7), (14.4, -1.5, 2.4, 1.7), (13.4, -1.3, 3.4, 1.6),
        # The south-east tower, laid open
        (15.4, -13.2, 10.2, 1.9), (16.6, -11.4, 10.4, 1.6), (15.8, -12.6, 8.4, 1.7),
        (15, -13.1, 6.8, 1.3), (15.9, -12.4, 5.9, 1), (16.6, -10.4, 3.6, 0.9),
        # Holes through the south wall
        (8.4, -11.4, 2.9, 1.4), (8.8, -10.6, 2.6, 1.3), (7.6, -11.5, 2.2, 0.9),
        (-8.6, -11.6, 6, 1.5), (-7.7, -11.6, 4.8, 1.1), (-9.6, -12, 2.6, 0.8),
        (-13.4, -13.6, 6.4, 1.1), (-12.8, -13.3, 5.6, 0.8),
        # The hall's roof, the keep and a spire
        (5.2, 4.6, 10.6, 1.6), (6.6, 4.9, 11, 1.3), (5.9, 3.7, 9.2, 1.2), (0.2, 4.8, 10.9, 0.9),
        (-2.9, 2, 10.8, 1.5), (-3.9, 1.9, 9.8, 1.2), (-2.7, 3, 9.6, 1),
        (15.2, 9.4, 15.2, 1.1), (16.2, 9.8, 7.4, 1.2), (14.9, 5, 3.2, 0.9),
    ]
    for x, y, z, radius in shots:
        yield {"insert": cut(stone("rubble", (x, y, z), radius, dice))}
    heaps = [(16, -1.5, 0, 7), (12.3, -1.5, 0, 3), (8.4, -13.1, 0, 4), (-8.5, -13.1, 0, 3),
             (17.4, -14.6, WATER, 4)]
    for x, y, z, count in heaps:
        for _ in range(count):
            size = 0.5 + dice.random() * 0.5
            at = (x + dice.random() * 2 - 1, y + dice.random() * 1.6 - 0.8, z - 0.15)
            block = box("stone", at, (size * 1.4, size, size * 0.8))
            yield {"insert": turn(block, dice.random() * 180 // 1, x=dice.random() * 40 // 1)}
    yield {"remove": "portcullis"}


# ---- Writing ----


def rounded(value: Any) -> Any:
    """To the millimetre, so that the text does not depend on the platform's sine."""
    if isinstance(value, float):
        return int(round(value)) if round(value, 3).is_integer() else round(value, 3)
    if isinstance(value, dict):
        return {k: rounded(v) for k, v in value.items() if (k, v) != ("position", ORIGIN)}
    return [rounded(item) for item in value] if isinstance(value, (list, tuple)) else value


def lines(brushes: Sequence[Brush], indent: str) -> str:
    """One brush a line, with each group's children indented."""
    def line(brush: Brush) -> str:
        if "group" not in brush:
            return json.dumps(brush)
        keys = json.dumps({**{k: v for k, v in brush.items() if k != "group"}, "group": []})
        return f"{keys[:-2]}\n{lines(brush['group'], indent + '  ')}\n{indent}]}}"

    return ",\n".join(indent + line(brush) for brush in brushes)


def entities() -> list[dict[str, str]]:
    """Where `kerf play` begins, and torches at the gate and in the yard."""
    starts = [("start", "21 -35 11", "11 122 0"), ("coop", "3 -7 1", "-14 125 0"),
              ("coop", "24 20 14", "14 215 0"), ("coop", "0.2 -45.2 1", "2 82.6 0")]
    torches = ["-2.6 -15.5 3", "2.6 -15.5 3", "0 -11 2.4", "-2 -2 3", "7 0 3"]
    return [*({"classname": f"info_player_{kind}", "origin": at, "angles": angles}
              for kind, at, angles in starts),
            *({"classname": "light", "origin": at, "light": "220", "_color": "1 0.6 0.25"}
              for at in torches)]


def write(folder: Path) -> None:
    scene = '{"kerf": 1, "brushes": [\n' + lines(rounded(castle()), "  ") + "\n]"
    scene += ', "entities": [\n' + lines(entities(), "  ") + ",\n"
    # In an entity of their own, they leave the castle its convex colliders.
    scene += '  {"classname": "func_wall", "targetname": "ornaments", "brushes": [\n'
    scene += lines(rounded(ornaments()), "    ") + "\n  ]}\n]}\n"
    (folder / "castle.json").write_text(scene)
    edits = "".join(json.dumps(rounded(edit)) + "\n" for edit in siege())
    (folder / "castle_siege.jsonl").write_text(edits)


if __name__ == "__main__":
    write(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)

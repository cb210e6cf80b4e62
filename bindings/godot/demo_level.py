"""Prints the demo's level as a .map: a walled yard, with a colonnade, a house and a tower."""

Point = tuple[int, int, int]


def box(low: Point, high: Point, texture: str) -> str:
    """Each face is three points, clockwise from outside."""
    lines = []
    for axis in range(3):
        for corner, turns in ((low, (1, 2)), (high, (2, 1))):
            points = [[value + (turn > 0 and k == (axis + turn) % 3)
                       for k, value in enumerate(corner)] for turn in (0, *turns)]
            lines.append(" ".join(f"( {x} {y} {z} )" for x, y, z in points))
    return "{\n" + "".join(f"{line} {texture} 0 0 0 0.5 0.5\n" for line in lines) + "}\n"


def walls(west: int, south: int, east: int, north: int, height: int, texture: str) -> list[str]:
    """The south wall has a doorway in its middle."""
    middle = (west + east) // 2
    return [box((west, south, 0), (west + 16, north, height), texture),
            box((east - 16, south, 0), (east, north, height), texture),
            box((west, north - 16, 0), (east, north, height), texture),
            box((west, south, 0), (middle - 24, south + 16, height), texture),
            box((middle + 24, south, 0), (east, south + 16, height), texture),
            box((middle - 24, south, 80), (middle + 24, south + 16, height), texture)]


def entity(keys: dict[str, str], brushes: list[str]) -> str:
    return "{\n" + "".join(f'"{k}" "{v}"\n' for k, v in keys.items()) + "".join(brushes) + "}\n"


def main() -> None:
    brushes = [box((-512, -512, -96), (512, 512, 0), "paving")]
    brushes += walls(-512, -512, 512, 512, 112, "stone")
    brushes += walls(96, 64, 384, 320, 128, "plaster")
    brushes.append(box((80, 48, 128), (400, 336, 140), "stone"))
    for y in range(-128, 320, 128):
        for x in (-320, -192):
            brushes.append(box((x - 10, y - 10, 0), (x + 10, y + 10, 128), "stone"))
        brushes.append(box((-344, y - 20, 128), (-168, y + 20, 148), "plaster"))
    brushes.append(box((-44, 116, 0), (-20, 140, 224), "stone"))
    brushes.append(box((-72, 88, 224), (8, 168, 272), "plaster"))
    print(entity({"classname": "worldspawn"}, brushes),
          entity({"classname": "info_player_start", "origin": "0 -288 32", "angle": "90"}, []),
          entity({"classname": "light", "origin": "240 192 96", "light": "250"}, []),
          sep="", end="")


if __name__ == "__main__":
    main()

"""Writes the game's world, as the ordinary files that an artist would: make_world.py FOLDER"""

import json
import math
import random
import struct
import sys
from pathlib import Path

WIDTH_M = 512
SAMPLES = 129
COLOR_PIXELS = 256
MAX_HEIGHT_M = 160
STREET_HEIGHT_M = 10
TOWER = (14, -78)
TREE_TRIES = 1500

# Linear red, green and blue.
MATERIALS = {
    "plaster": (0.80, 0.72, 0.56),
    "roof": (0.50, 0.11, 0.05),
    "timber": (0.13, 0.07, 0.03),
    "glass": (0.05, 0.10, 0.16),
    "planks": (0.60, 0.34, 0.11),
    "stone": (0.42, 0.40, 0.37),
    "copper": (0.06, 0.38, 0.33),
    "needles": (0.04, 0.17, 0.05),
    "cloak": (0.05, 0.14, 0.55),
    "skin": (0.80, 0.50, 0.34),
}

Point = tuple[float, float, float]


class Model:
    """The text of an OBJ file, with flat faces."""

    def __init__(self) -> None:
        self.lines = ["mtllib materials.mtl"]

    def face(self, corners: list[Point]) -> None:
        self.lines += [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in corners]
        self.lines.append("f " + " ".join(str(i) for i in range(-len(corners), 0)))

    def solid(self, material: str, bottom: list[Point], top: list[Point]) -> None:
        """Joins two outlines that run counter-clockwise, seen from above."""
        self.lines.append(f"usemtl {material}")
        faces = [bottom[::-1], top]
        faces += [[bottom[i - 1], bottom[i], top[i], top[i - 1]] for i in range(len(top))]
        for face in faces:
            corners = list(dict.fromkeys(face))
            if len(corners) >= 3:
                self.face(corners)

    def box(self, material: str, foot: Point, size: Point, top_depth: float = 1) -> None:
        """With a `top_depth` of 0 it is a gabled roof."""
        x, y, z = foot
        width, height, depth = size
        corners = [(u * width / 2, v * depth / 2) for u, v in ((-1, 1), (1, 1), (1, -1), (-1, -1))]
        self.solid(material, [(x + u, y, z + v) for u, v in corners],
                   [(x + u, y + height, z + v * top_depth) for u, v in corners])

    def cone(self, material: str, heights: tuple[float, float], radii: tuple[float, float]) -> None:
        angles = [i * math.tau / 8 for i in range(8)]
        bottom, top = ([(radius * math.sin(a), y, radius * math.cos(a)) for a in angles]
                       for y, radius in zip(heights, radii))
        self.solid(material, bottom, top)


def house() -> Model:
    model = Model()
    model.box("stone", (0, -1, 0), (8, 1.6, 6))
    model.box("plaster", (0, 0.6, 0), (8, 3, 6))
    model.box("roof", (0, 3.6, 0), (9, 2.8, 7.2), top_depth=0)
    model.box("stone", (2.4, 4.5, -1), (0.8, 2.6, 0.8))
    model.box("timber", (0, 0, 3), (1.2, 2.3, 0.1))
    for side in (-1, 1):
        model.box("glass", (0, 1.5, side * 1.2), (8.06, 1.1, 1))
        model.box("glass", (side * 2.3, 1.5, 0), (1.1, 1.1, 6.06))
        for z in (-2.9, 2.9):
            model.box("timber", (side * 3.9, 0.6, z), (0.3, 3, 0.3))
    return model


def tower() -> Model:
    model = Model()
    model.cone("stone", (-2, 17), (4.2, 3.2))
    model.cone("timber", (17, 18), (3.2, 4.4))
    model.cone("plaster", (18, 21), (4.4, 4.4))
    model.cone("copper", (21, 29), (5.2, 0))
    return model


def crate() -> Model:
    model = Model()
    model.box("planks", (0, -0.56, 0), (1.12, 1.12, 1.12))
    for x in (-0.53, 0.53):
        for z in (-0.53, 0.53):
            model.box("timber", (x, -0.6, z), (0.14, 1.2, 0.14))
    return model


def trunk() -> Model:
    model = Model()
    model.cone("timber", (-1, 2.2), (0.35, 0.25))
    return model


def pine() -> Model:
    model = trunk()
    for y, radius in ((2.2, 2.4), (4.2, 1.8), (6.2, 1.2)):
        model.cone("needles", (y, y + 3.4), (radius, 0))
    return model


def walker() -> Model:
    model = Model()
    model.cone("cloak", (0, 1.2), (0.45, 0.2))
    model.cone("skin", (1.2, 1.55), (0.18, 0.21))
    model.cone("cloak", (1.55, 2), (0.36, 0))
    model.box("timber", (0, 0.6, 0.32), (0.4, 0.5, 0.25))
    return model


def ramp(value: float, low: float, high: float) -> float:
    share = min(max((value - low) / (high - low), 0), 1)
    return share * share * (3 - 2 * share)


def height_at(x: float, z: float) -> float:
    """A level street, a hill for the tower, and mountains all round."""
    distance = math.hypot(x, z)
    swells = 2 * math.sin(x / 17) * math.cos(z / 23) + math.sin(x / 9 + z / 11)
    hill = 12 * ramp(math.dist((x, z), TOWER), 50, 5)
    peaks = 80 + 22 * math.sin(x / 41 + 1) * math.cos(z / 37) + 3 * swells
    mountains = peaks * ramp(distance, 110, 270)
    return STREET_HEIGHT_M + (swells + hill) * ramp(distance, 32, 60) + mountains


def road_distance(x: float, z: float) -> float:
    middle = TOWER[0] * ramp(-z, 25, -TOWER[1])
    return math.hypot(x - middle, max(TOWER[1] - z, 0))


def color_at(x: float, z: float) -> list[int]:
    height = height_at(x, z) + 4 * math.sin(x / 7) * math.sin(z / 9)
    color = [104.0, 142.0, 62.0]
    for paint, share in (((140, 156, 72), ramp(math.sin(x / 8 + 2 * math.sin(z / 13)), -1, 2)),
                         ((176, 152, 112), ramp(road_distance(x, z), 4, 1.5)),
                         ((122, 118, 114), ramp(height, 42, 62)),
                         ((238, 242, 248), ramp(height, 78, 88))):
        color = [old + (new - old) * share for old, new in zip(color, paint)]
    return [round(channel) for channel in color]


def write_terrain(folder: Path) -> None:
    def grid(count: int) -> list[tuple[float, float]]:
        steps = [(i / (count - 1) - 0.5) * WIDTH_M for i in range(count)]
        return [(x, z) for z in steps for x in steps]

    heights = [round(height_at(x, z) / MAX_HEIGHT_M * 65535) for x, z in grid(SAMPLES)]
    (folder / "height.r16").write_bytes(struct.pack(f"<{len(heights)}H", *heights))

    # An uncompressed TGA: blue, green and red, from the top row down.
    header = struct.pack("<2xB9xHHBB", 2, COLOR_PIXELS, COLOR_PIXELS, 24, 0x20)
    pixels = bytes(channel for x, z in grid(COLOR_PIXELS) for channel in color_at(x, z)[::-1])
    (folder / "color.tga").write_bytes(header + pixels)


def write_placements(folder: Path) -> None:
    rows = ["id,asset,x,y,z,yaw,scale,breakable"]

    def place(name: str, asset: str, x: float, z: float, yaw: float = 0, scale: float = 1,
              lift: float = 0, breakable: str = "") -> None:
        y = height_at(x, z) + lift
        rows.append(f"{name},{asset},{x:.2f},{y:.2f},{z:.2f},{yaw:.0f},{scale:.2f},{breakable}")

    place("tower", "tower", *TOWER, breakable="yes")
    place("old-pine", "pine", -12, 28, scale=2)
    for i, (x, z) in enumerate(((2, 4), (-4, -17), (-4.4, -18.6))):
        place(f"crate-{i}", "crate", x, z, lift=0.6)
    for i, z in enumerate((14, 0, -14, -26)):
        place(f"east-house-{i}", "house", 11 + i, z, yaw=-90 + 7 * i)
        place(f"west-house-{i}", "house", -10 - i, z + 4, yaw=90 - 5 * i)

    dice = random.Random(1)
    for _ in range(TREE_TRIES):
        x, z = dice.uniform(-200, 200), dice.uniform(-200, 200)
        in_clearing = math.hypot(x, z) < 36 or road_distance(x, z) < 12
        in_wood = math.sin(x / 29) + math.cos(z / 23) > dice.uniform(-1.5, 1)
        if in_wood and not in_clearing and height_at(x, z) < 52:
            place("", "pine", x, z, yaw=dice.uniform(0, 360), scale=dice.uniform(0.8, 1.5))
    (folder / "placements.csv").write_text("\n".join(rows) + "\n")
    (folder / "markers.csv").write_text(f"id,asset,x,y,z\nstart,,2,{STREET_HEIGHT_M},14\n")


def write_models(folder: Path) -> None:
    for make in (house, tower, crate, trunk, pine, walker):
        (folder / f"{make.__name__}.obj").write_text("\n".join(make().lines) + "\n")
    materials = [f"newmtl {name}\nKd {r} {g} {b}\n" for name, (r, g, b) in MATERIALS.items()]
    (folder / "materials.mtl").write_text("".join(materials))


def write_world(folder: Path) -> None:
    world = {
        "version": 1,
        "name": "hamlet",
        "cell_size": 32,
        "terrain": {
            "heightmap": "height.r16",
            "colormap": "color.tga",
            "origin": [-WIDTH_M / 2, -WIDTH_M / 2],
            "size": [WIDTH_M, WIDTH_M],
            "height": [0, MAX_HEIGHT_M],
        },
        "assets": {
            "house": {"source": "house.obj", "collision": "mesh"},
            "pine": {"source": "pine.obj", "collision": "trunk.obj"},
            "tower": {"source": "tower.obj", "collision": "mesh", "dynamic": True},
            "crate": {"source": "crate.obj", "collision": "convex", "dynamic": True},
            "walker": "walker.obj",
        },
        "layers": [
            {"name": "world", "placements": ["placements.csv"]},
            {"name": "markers", "placements": ["markers.csv"], "stream": "always"},
        ],
    }
    (folder / "world.json").write_text(json.dumps(world, indent=2) + "\n")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    write_world(folder)
    write_models(folder)
    write_terrain(folder)
    write_placements(folder)


if __name__ == "__main__":
    main()

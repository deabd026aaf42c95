"""Writes the assets of source/world.json that are not text into a folder.

Each is the least that brings out some part of the formats."""

import base64
import json
import math
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

Vector = tuple[float, ...]
FLOAT, UNSIGNED_SHORT = 5126, 5123


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def png(side: int, texel: Callable[[int, int], tuple[int, int, int, int]]) -> dict[str, str]:
    def chunk(tag: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))

    rows = [b"\0" + b"".join(bytes(texel(x, y)) for x in range(side)) for y in range(side)]
    chunks = [
        chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)),
        chunk(b"IDAT", zlib.compress(b"".join(rows))),
        chunk(b"IEND", b""),
    ]
    return {"uri": data_uri("image/png", b"\x89PNG\r\n\x1a\n" + b"".join(chunks))}


def sheet(columns: int, rows: int, vertex: Callable[[float, float], dict[str, Vector]],
          material: dict, images: list[dict[str, str]]) -> str:
    """A glTF file of one grid of vertices, each given by its place from 0 to 1."""
    vertices = [vertex(u / (columns - 1), v / (rows - 1))
                for v in range(rows) for u in range(columns)]
    corners = [v * columns + u for v in range(rows - 1) for u in range(columns - 1)]
    steps = (0, columns, 1, 1, columns, columns + 1)
    indices = [corner + step for corner in corners for step in steps]

    buffers = [struct.pack(f"<{len(indices)}H", *indices)]
    accessors: list[dict] = [
        {"componentType": UNSIGNED_SHORT, "count": len(indices), "type": "SCALAR"}
    ]
    for name, first in vertices[0].items():
        buffers.append(b"".join(struct.pack(f"<{len(first)}f", *each[name]) for each in vertices))
        kind = f"VEC{len(first)}"
        accessors.append({"componentType": FLOAT, "count": len(vertices), "type": kind})

    attributes = {name: index for index, name in enumerate(vertices[0], 1)}
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 0, "material": 0}]}],
        "materials": [material],
        "images": images,
        "textures": [{"source": index} for index in range(len(images))],
        "accessors": [each | {"bufferView": index} for index, each in enumerate(accessors)],
        "bufferViews": [{"buffer": index, "byteLength": len(each)}
                        for index, each in enumerate(buffers)],
        "buffers": [{"uri": data_uri("application/octet-stream", each), "byteLength": len(each)}
                    for each in buffers],
    })


def mound() -> str:
    """Large and connected enough for Rice-coded vertices; BC1, BC5 and tangents."""
    def vertex(u: float, v: float) -> dict[str, Vector]:
        rise = (u * (1 - u), v * (1 - v))
        normal = (-4 * (1 - 2 * u) * rise[1], 1, -4 * (1 - 2 * v) * rise[0])
        return {
            "POSITION": (4 * u, 16 * rise[0] * rise[1], 4 * v),
            "NORMAL": tuple(part / math.hypot(*normal) for part in normal),
            "TEXCOORD_0": (u, v),
        }

    material = {
        "name": "turf",
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0.25},
        "normalTexture": {"index": 1},
    }
    color = png(16, lambda x, y: (8 * x, 120 + 8 * y, 40, 255))
    normals = png(8, lambda x, y: (112 + 4 * x, 112 + 4 * y, 252, 255))
    return sheet(33, 33, vertex, material, [color, normals])


def sign() -> str:
    """Vertices in meshoptimizer's codec, with colours and a second set of UVs; BC3."""
    def vertex(u: float, v: float) -> dict[str, Vector]:
        return {"POSITION": (2 * u, v, 0), "TEXCOORD_0": (u, v), "TEXCOORD_1": (v / 2, u),
                "COLOR_0": (1, u, v, 1)}

    material = {
        "name": "paint",
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}},
        "alphaMode": "MASK",
        "doubleSided": True,
        "extras": {"glows": True},
    }
    picture = png(8, lambda x, y: (250, 30 * x, 30 * y, 255 if x > 1 else 0))
    return sheet(2, 2, vertex, material, [picture])


def wall() -> str:
    """Wider than a cell and dense enough to get a tree of its own."""
    def vertex(u: float, v: float) -> dict[str, Vector]:
        return {"POSITION": (32 * u, 2 * v, 4 * abs(u - 0.25))}

    return sheet(129, 18, vertex, {"name": "stone", "doubleSided": True}, [])


def heights() -> bytes:
    return b"".join(struct.pack("<H", 100 * x * x + 900 * z) for z in range(17) for x in range(17))


def mist() -> bytes:
    """Splats with all three bands of harmonics."""
    count = 16
    groups = {"f_dc": 3, "f_rest": 45, "scale": 3, "rot": 4}
    names = ["x", "y", "z", "opacity"]
    names += [f"{group}_{index}" for group, size in groups.items() for index in range(size)]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {count}"]
    header += [f"property float {name}" for name in names] + ["end_header\n"]

    def value(splat: int, column: int) -> float:
        wave = math.sin(1 + splat * (column + 1))
        if names[column].startswith("f_rest"):
            return wave / 8
        return wave - 2 if names[column].startswith("scale") else wave

    values = [value(splat, column) for splat in range(count) for column in range(len(names))]
    return "\n".join(header).encode() + struct.pack(f"<{len(values)}f", *values)


def main() -> None:
    folder = Path(sys.argv[1])
    for model in (mound, sign, wall):
        (folder / f"{model.__name__}.gltf").write_text(model(), encoding="utf-8")
    (folder / "height.r16").write_bytes(heights())
    (folder / "mist.ply").write_bytes(mist())


if __name__ == "__main__":
    main()

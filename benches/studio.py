"""The lit ground, and whole pieces of jewellery."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from measure import Floats, Glisten, output, ratio, report

NO_GROUND = "ground.enabled=false"


def ground(glisten: Glisten) -> None:
    is_gpu = not glisten.is_software()
    size = "1920x1080" if is_gpu else "480x270"
    for preset in ("photo-sapphire", "photo-sunlit"):
        growth = ratio(partial(glisten.ms, preset, size=size), partial(glisten.ms, preset, NO_GROUND, size=size))
        report(f"{preset}, {size}: with the ground, against without", growth, "×", at_most=2)
        settling = glisten.ms(preset, size=size, work="ground")
        report("  and its shadow and caustic, from nothing", settling, "ms", at_most=1000 if is_gpu else None)


def pave(glisten: Glisten, count: int) -> Path:
    """A disc of metal whose stones cover the same area whatever their number."""
    output(glisten.binary, "stone", "diamond", "-o", "stone.obj")
    rows = [line.split() for line in Path("stone.obj").read_text().splitlines()]
    points = np.array([row[1:] for row in rows if row[0] == "v"], float)
    faces = [[int(corner.split("/")[0]) - len(points) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]

    def solid(name: str, placed: Floats) -> list[str]:
        vertices = [f"v {x} {y} {z}" for x, y, z in placed]
        return [f"o {name}", *vertices, *(f"f {a} {b} {c}" for a, b, c in faces)]

    lines = solid("Gold", points * [1.15, 0.1, 1.15] - [0, 0.07, 0])
    for index in range(count):
        reach, angle = math.sqrt((index + 0.5) / count), 2.4 * index
        lines += solid(
            "Diamond", points * 0.75 / math.sqrt(count) + [reach * math.cos(angle), 0, reach * math.sin(angle)]
        )
    path = Path(f"pave-{count}.obj")
    path.write_text("\n".join(lines) + "\n")
    return path


def jewel(glisten: Glisten) -> None:
    is_gpu = not glisten.is_software()
    size = "1920x1080" if is_gpu else "240x136"
    for preset in ("solitaire", "halo"):
        report(f"{preset}, {size}", glisten.ms(preset, size=size), "ms")
    few, many = pave(glisten, 20), pave(glisten, 200)
    level = "material.pose=()"
    growth = ratio(lambda: glisten.ms(many, level, size=size), lambda: glisten.ms(few, level, size=size))
    report("200 stones against 20, over the same area", growth, "×", at_most=3)
    name = glisten.piece.name
    report(f"{name}: opening", glisten.ms(glisten.piece, work="stone"), "ms", at_most=3000)
    report(f"{name}, {size}", glisten.ms(glisten.piece, size=size), "ms", at_most=5 if is_gpu else None)
    settling = glisten.ms(glisten.piece, size=size, work="ground")
    report("  and its ground, from nothing", settling, "ms", at_most=500 if is_gpu else None)
    report("  and its picture, until it is clean", glisten.ms(glisten.piece, size=size, work="picture"), "ms")

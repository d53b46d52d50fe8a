"""From a file to something that can be drawn."""

from functools import partial
from pathlib import Path

import numpy as np

from measure import ROOT, Glisten, output, ratio, report, seconds_and_bytes, write_exr


def write_8k() -> int:
    """Returns how many numbers it holds."""
    waves = 1.1 + np.sin(np.arange(4096)[:, None, None] / 99 + np.arange(8192)[:, None] / 150 + np.arange(3))
    write_exr("8k.exr", waves * np.random.default_rng(1).uniform(0.98, 1.02, waves.shape))
    return int(waves.size)


def resize(glisten: Glisten) -> None:
    write_8k()

    def convert(layout: str) -> float:
        return seconds_and_bytes(glisten.binary, "convert", "8k.exr", "-o", "a.exr", "--size=512", "--layout", layout)[
            0
        ]

    growth = ratio(partial(convert, "equirect"), partial(convert, "hcross"))
    report("Time to resize an 8k panorama to 2k, against a cube of 512", growth, "×", at_most=1.5)


def maps(glisten: Glisten) -> None:
    numbers = write_8k()
    source = 'environment.source=File("8k.exr")'
    alone = float(
        output(
            "cargo",
            "bench",
            "-q",
            "--manifest-path",
            ROOT / "Cargo.toml",
            "--bench=decode_exr",
            "--",
            Path("8k.exr").resolve(),
        )
    )
    report("Decoding an 8192 × 4096 ZIP EXR alone", alone, "ms")
    report(
        "Reaching its slot on the GPU, against that",
        glisten.ms("traced-diamond", source, work="load") / alone,
        "×",
        at_most=2,
    )
    _, peak = seconds_and_bytes(
        glisten.binary, "render", "traced-diamond", "--size=64x64", "-o", "a.png", "--set", source
    )
    report("The whole process's peak memory, against RGB f32", peak / (numbers * 4), "×", at_most=3)


def torus(triangles: int) -> str:
    side = int((triangles / 2) ** 0.5)
    u, v = np.meshgrid(*[np.arange(side) * 2 * np.pi / side] * 2)
    points = np.stack([(2 + np.cos(v)) * np.cos(u), np.sin(v), (2 + np.cos(v)) * np.sin(u)], -1).reshape(-1, 3)
    a = np.arange(side * side).reshape(side, side) + 1
    b, c, d = np.roll(a, 1, 0), np.roll(a, (1, 1), (0, 1)), np.roll(a, 1, 1)
    with open(f"{triangles}.obj", "w") as file:
        np.savetxt(file, points, "v %.6f %.6f %.6f")
        np.savetxt(file, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3), "f %d %d %d")
    return f'material.stone=File("{triangles}.obj")'


def stones(glisten: Glisten) -> None:
    shapes = ("Round", "Oval", "Pear", "Marquise", "Cushion", "Princess", "Emerald", "Heart")
    slowest = max(glisten.ms("diamond", f"material.stone=Cut((shape:{shape}))", work="stone") for shape in shapes)
    report("Rebuilding the slowest cut", slowest, "ms", at_most=16.7)
    usual, tenfold = (partial(glisten.ms, "diamond", torus(count), work="stone") for count in (100_000, 1_000_000))
    report("An OBJ of 100,000 triangles, with its hierarchy", usual(), "ms", at_most=1000)
    report("1,000,000 triangles, against that", ratio(tenfold, usual), "×", at_most=12)

"""Whole frames, and how their cost grows."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Glisten, output, ratio, read_exr, report, seconds_and_bytes

HEART = "material.stone=Cut((shape:Heart))"


def frames(glisten: Glisten) -> None:
    """The shipped presets, as the viewport draws them while dragging. The targets are for an H100 or H200."""
    is_gpu = not glisten.is_software()
    for preset, target in [("diamond", 0.5), ("quick-diamond", None), ("traced-diamond", None), ("drizzle", 0.5)]:
        report(f"{preset}, 1080p", glisten.ms(preset), "ms", at_most=target if is_gpu else None)
    at_16_hits = glisten.ms("traced-diamond", "material.traced.max_hits=16")
    report("traced-diamond at 16 hits, 1080p", at_16_hits, "ms", at_most=1.5 if is_gpu else None)
    heart = glisten.ms("traced-diamond", HEART)
    report("traced-diamond with the heart cut, 1080p", heart, "ms", at_most=4 if is_gpu else None)


def bake(glisten: Glisten) -> None:
    is_gpu = not glisten.is_software()
    side = 512 if is_gpu else 128
    for preset, target in [("game-diamond", 15), ("traced-diamond", None)]:
        ms = glisten.ms(preset, f"material.bake.size={side}", work="bake")
        report(f"{preset}: the bake, {side} a face, read back", ms, "ms", at_most=target if is_gpu else None)


def heart(glisten: Glisten) -> None:
    """A stone that is not convex."""
    is_software = glisten.is_software()
    frame = partial(glisten.ms, "traced-diamond", size="640x360" if is_software else "1920x1080")
    growth = ratio(partial(frame, HEART), frame)
    report("traced-diamond: the heart against the round cut", growth, "×", at_most=4)
    seconds, _ = seconds_and_bytes(glisten.binary, "match", "traced-diamond", "--set", HEART, "-o", "heart.ron")
    report("Matching the heart", seconds, "s", at_most=20)


def rig(glisten: Glisten) -> None:
    for preset in ("sprout", "winkle"):
        seconds, _ = seconds_and_bytes(glisten.binary, "export", preset, "--to=gltf", "-o", preset)
        report(f"{preset}: a rigged export", seconds, "s", at_most=5)


def spiral(count: int) -> list[tuple[float, float, float]]:
    heights = [1 - (2 * index + 1) / count for index in range(count)]
    return [
        (math.sqrt(1 - y * y) * math.cos(2.4 * i), y, math.sqrt(1 - y * y) * math.sin(2.4 * i))
        for i, y in enumerate(heights)
    ]


def jelly(glisten: Glisten) -> None:
    size = "480x270" if glisten.is_software() else "1920x1080"
    growth = ratio(lambda: glisten.ms("jelly", size=size), lambda: glisten.ms("drizzle", size=size))
    report(f"jelly's frame against drizzle's, {size}", growth, "×", at_most=3)

    def export(count: int) -> float:
        """Every shape has keys, and follows through."""
        balls = (f'(name:"{i}",center:{point},radius:0.1,follow_through:0.5)' for i, point in enumerate(spiral(count)))
        poses = ",".join(f'(name:"{i}",offset:(0,0.1,0))' for i in range(count))
        clips = f"[(length_s:20,keys:[(),(time_s:10,balls:[{poses}])])]"
        Path("swarm.ron").write_text(f"(version:2,material:Kirby((balls:[{','.join(balls)}],clips:{clips})))")
        return seconds_and_bytes(glisten.binary, "export", "swarm.ron", "--to=godot", "-o", "swarm")[0]

    report(
        "Exporting 250 shapes that follow through, against 25",
        ratio(lambda: export(250), lambda: export(25)),
        "×",
        at_most=10,
    )


def swarm(count: int) -> list[str]:
    """Balls over a sphere, whose areas add up to the same whatever their number, and so cover the same screen."""
    radius = 0.85 / math.sqrt(count)
    balls = ",".join(
        f"(center:{tuple((0.8 - radius) * part for part in point)},radius:{radius})" for point in spiral(count)
    )
    return [f"material.balls=[{balls}]", f"material.blend={9 / radius}"]


def faceted(count: int) -> str:
    """A ball of tangent planes, as a faceting design."""
    tiers = "".join(f'<tier depth="1"><facet nx="{x}" ny="{y}" nz="{z}"/></tier>' for x, y, z in spiral(count))
    design = Path(f"{count}.gcs").resolve()
    design.write_text(f"<GemCutStudio>{tiers}</GemCutStudio>")
    return f'material.stone=File("{design}")'


def scaling(glisten: Glisten) -> None:
    usual, tenfold = ("480x270", "1518x854") if glisten.is_software() else ("1920x1080", "6072x3415")

    def frame(preset: str, *settings: str, size: str = usual, samples: int = 1) -> Callable[[], float]:
        return lambda: glisten.ms(preset, *settings, size=size, samples=samples)

    for preset in ("diamond", "traced-diamond", "drizzle"):
        growth = ratio(frame(preset, size=tenfold), frame(preset))
        report(f"{preset}: 10 times the pixels of {usual}", growth, "×", at_most=10)
        # Otherwise later samples follow more hits than the first.
        alike = ["material.traced.max_hits=16"] if preset == "traced-diamond" else []
        growth = ratio(frame(preset, *alike, samples=10), frame(preset, *alike))
        report(f"{preset}: 10 times the samples", growth, "×", at_most=10)
    for count in (25, 73):
        growth = ratio(frame("traced-diamond", faceted(10 * count)), frame("traced-diamond", faceted(count)))
        report(f"Traced: {10 * count} facets against {count}", growth, "×", at_most=10)
    for count, most in ((80, 10), (128, 4)):
        growth = ratio(frame("drizzle", *swarm(count)), frame("drizzle", *swarm(8)))
        report(f"Character: {count} small balls against 8 large", growth, "×", at_most=most)
    covers = []
    for count in (8, 128):
        flags = [f"--set={setting}" for setting in swarm(count)]
        output(glisten.binary, "render", "drizzle", "--size=128x72", "--term=depth", "-o", "cover.exr", *flags)
        covers.append(float((read_exr("cover.exr")[..., 0] > 0).mean()))
    report("  and the screen that they cover", covers[1] / covers[0], "×", at_least=1)


def poster(glisten: Glisten) -> None:
    seconds, peak = seconds_and_bytes(
        glisten.binary, "render", "diamond", "--size=16384x16384", "--samples=1", "-o", "poster.png"
    )
    report("16384 × 16384 PNG with flare, 1 sample", seconds, "s")
    report("Its peak memory, against its RGBA pixels", peak / (4 * 16384**2), "×", at_most=2)

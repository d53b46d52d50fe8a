"""The shipped stones with effects, in the editor and in a browser."""

from collections.abc import Callable
from functools import partial

from brilliant import Frame, shared_brilliant
from measure import Glisten, output, read_exr, report
from mitsuba_stage import decibels
from quick import time_ratio

STONES = ("opal", "moonstone", "star-sapphire", "magic-crystal", "crystal-cluster", "pearl")
# A picture counts as clean once it is this close to the settled one.
CLEAN_DB = 40
SETTLED_SAMPLES = 4096


def effects(glisten: Glisten) -> None:
    """The targets are for an H100 or H200."""
    is_gpu = not glisten.is_software()
    size = "1920x1080" if is_gpu else "96x54"
    for stone in STONES:
        report(f"{stone}, {size}: a moving frame", glisten.ms(stone, size=size), "ms", at_most=4 if is_gpu else None)
        if not is_gpu:
            continue
        render = partial(output, glisten.binary, "render", stone, "--size=480x270")
        render("--term=normal", "-o", "normal.exr")
        on_stone = read_exr("normal.exr").sum(-1) > 0
        render(f"--samples={SETTLED_SAMPLES}", "-o", "settled.exr")
        for samples in (4, 8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512):
            render(f"--samples={samples}", "-o", "some.exr")
            if decibels(read_exr("some.exr")[on_stone], read_exr("settled.exr")[on_stone]) >= CLEAN_DB:
                break
        report(f"  and {CLEAN_DB} dB, at {samples} samples", glisten.ms(stone, samples=samples), "ms", at_most=500)


def effects_in_browser(glisten: Glisten) -> None:
    scene = shared_brilliant(glisten)

    def exported(stone: str) -> Callable[[], Frame]:
        output(glisten.binary, "export", stone, "--to", "three", "-o", stone, "--set=material.mode=Quick")
        return partial(scene.in_browser, folder=stone)

    plain = exported("quick-diamond")
    for stone in STONES:
        report(f"{stone} in Quick mode, against quick-diamond", time_ratio(exported(stone), plain), "×", at_most=2)

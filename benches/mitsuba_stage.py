"""What the scenes that Mitsuba draws beside Glisten have in common."""

from types import ModuleType
from typing import Any

import numpy as np

from measure import Floats, Glisten, output

Point = tuple[float, float, float]
# Numbers of samples to try, each about √2 times the last.
COUNTS = [round(2 ** (step / 2)) for step in range(2, 24)]


def load_mitsuba(glisten: Glisten) -> ModuleType:
    import mitsuba

    mitsuba.set_variant("scalar_rgb" if glisten.is_software() else "cuda_ad_rgb")
    mitsuba.set_log_level(mitsuba.LogLevel.Error)
    module: ModuleType = mitsuba
    return module


def write_sky(glisten: Glisten, preset: str, path: str = "sky.exr") -> None:
    output(glisten.binary, "environment", preset, "--layout=equirect", "--size=256", "-o", path)


def stage(mi: ModuleType, eye: Point, target: Point, fov_deg: float, side: int) -> dict[str, Any]:
    """A camera under the sky of `write_sky`."""
    transform = mi.ScalarTransform4f
    return {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 48},
        "sky": {"type": "envmap", "filename": "sky.exr", "to_world": transform().rotate([0, 1, 0], 90)},
        "sensor": {
            "type": "perspective",
            "fov": fov_deg,
            "to_world": transform().look_at(eye, target, [0, 1, 0]),
            "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        },
    }


def decibels(pixels: Floats, truth: Floats) -> float:
    """PSNR after a tone curve."""
    first, second = ((light / (1 + light)) ** (1 / 2.2) for light in np.maximum([pixels, truth], 0))
    return float(-10 * np.log10(((first - second) ** 2).mean()))

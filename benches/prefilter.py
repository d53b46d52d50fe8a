"""GGX prefiltering beside Filament's cmgen, each against a sum over every texel at its own roughness."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from measure import Floats, Glisten, output, read_exr, report, seconds_and_bytes

FACES = ("px", "nx", "py", "ny", "pz", "nz")
LEVELS = (1, 2, 3, 4)


def directions(size: int) -> Floats:
    """Of each texel, not of unit length."""
    s, t = np.meshgrid(*[(np.arange(size) + 0.5) * 2 / size - 1] * 2)
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    return np.concatenate([np.stack(face, -1).reshape(-1, 3) for face in faces])


def error(level_of: Callable[[int], Floats], roughness: Callable[[int], float]) -> float:
    """The RMS error after a tone curve, on 200 texels of each level. `roughness` is GGX's alpha."""
    lights = directions(256)
    lengths = np.linalg.norm(lights, axis=1)
    top, errors = level_of(0), []
    for level in LEVELS:
        got, normals = level_of(level), directions(256 >> level)
        for index in np.random.default_rng(level).choice(len(got), 200):
            cos = lights @ normals[index] / lengths / np.linalg.norm(normals[index])
            weights = np.maximum(cos, 0) / ((0.5 + 0.5 * cos) * (roughness(level) ** 2 - 1) + 1) ** 2 / lengths**3
            shown = [(light / (1 + light)) ** (1 / 2.2) for light in (weights @ top / weights.sum(), got[index])]
            errors.append(shown[0] - shown[1])
    return float(np.sqrt(np.mean(np.square(errors))))


def our_level(level: int) -> Floats:
    data = Path("ours.ktx2").read_bytes()
    offset, length = struct.unpack_from("<QQ", data, 80 + 24 * level)
    return np.frombuffer(data, np.float16, length // 2, offset).reshape(-1, 4)[:, :3].astype(float)


def their_level(level: int) -> Floats:
    return np.concatenate([read_exr(f"theirs/sky/m{level}_{face}.exr").reshape(-1, 3) for face in FACES])


def their_roughness(level: int) -> float:
    """Filament's level, from 0 to 1, is r(2 - r) of the perceptual roughness r."""
    return float((1 - (1 - level / max(LEVELS)) ** 0.5) ** 2)


def cmgen(glisten: Glisten) -> None:
    output(
        glisten.binary,
        "capture",
        "diamond-sunset",
        "--from=0,900,0",
        "--layout=equirect",
        "--size=256",
        "-o",
        "sky.hdr",
    )
    ours, _ = seconds_and_bytes(glisten.binary, "convert", "sky.hdr", "--size=256", "--prefilter", "-o", "ours.ktx2")
    theirs, _ = seconds_and_bytes("cmgen", "--quiet", "--size=256", "--format=exr", "--ibl-ld=theirs", "sky.hdr")
    their_error = error(their_level, their_roughness)
    report("cmgen, a 1k panorama to 256 a face", theirs, "s")
    report("Glisten", ours, "s")
    report("Faster by", theirs / ours, "×", at_least=3)
    report("cmgen's error", 100 * their_error, "%")
    report("Glisten's error", 100 * error(our_level, lambda level: (level / 8) ** 2), "%", at_most=100 * their_error)

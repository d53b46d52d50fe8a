"""The scene that Glisten shares with its peers: one round brilliant under a panorama, and nothing else."""

import base64
import json
import time
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt

from measure import ROOT, Floats, Glisten, last_json, output, read_exr
from mitsuba_stage import decibels, load_mitsuba, stage, write_sky

SIDE = 512
EYE, TARGET, FOV = (0.0, 2.75, 2.87), (0.0, 0.08, 0.0), 30.0
IOR = 2.417
# 57 facets, and 32 around the girdle.
CUT = "material.stone=Cut((shape:Round,fine_girdle:false))"
MESH, SKY, PRESET = "brilliant.obj", "brilliant-sky.exr", "brilliant.ron"
SETTINGS = f"""(
    version: 2,
    camera: (eye: {EYE}, target: {TARGET}, fov_deg: {FOV}),
    environment: (source: File("{SKY}")),
    background: Environment,
    flare: (strength: 0.0),
    material: Diamond((
        stone: File("{MESH}"),
        mode: Traced,
        ior: {IOR},
        specular_strength: 0.0,
        traced: (dispersion: 0.0, max_hits: 64),
    )),
)"""
DREI_BOUNCES = 8
# No path is ended by lot, and few are cut off.
DEEPEST_PATH = 130
SOFTWARE_TRUTH_SAMPLES, GPU_TRUTH_SAMPLES = 1024, 4096


@dataclass
class Frame:
    picture: Floats
    ms: float


def with_rows_on_poles(panorama: Floats) -> Floats:
    """Mitsuba takes a panorama's outer rows to lie on the poles, and the others take them to lie half a row in.
    With a row on every edge and every middle of the given ones, it interpolates to the same light."""
    rows = np.arange(len(panorama))
    places = np.linspace(-0.5, len(panorama) - 0.5, 2 * len(panorama) + 1)
    return np.apply_along_axis(lambda column: np.interp(places, rows, column), 0, panorama)


class Brilliant:
    """Writes the scene into the working folder, and has each renderer draw it."""

    def __init__(self, glisten: Glisten) -> None:
        self.glisten, self.is_software = glisten, glisten.is_software()
        output(glisten.binary, "stone", "traced-diamond", "--set", CUT, "-o", MESH)
        if glisten.sky is None:
            write_sky(glisten, "diamond-sunset", SKY)
        else:
            output(glisten.binary, "convert", glisten.sky, "--layout=equirect", "-o", SKY)
        Path(PRESET).write_text(SETTINGS)

    def ours(self, samples: int, *flags: str) -> Floats:
        size = f"--size={SIDE}x{SIDE}"
        output(self.glisten.binary, "render", PRESET, size, "--samples", samples, "-o", "ours.exr", *flags)
        return read_exr("ours.exr")

    def our_ms(self, samples: int, *settings: str) -> float:
        return self.glisten.ms(PRESET, *settings, size=f"{SIDE}x{SIDE}", samples=samples)

    @cached_property
    def mitsuba_scene(self) -> object:
        mi = load_mitsuba(self.glisten)
        scene = stage(mi, EYE, TARGET, FOV, SIDE)
        del scene["sky"]["filename"]
        scene["sky"]["bitmap"] = mi.Bitmap(np.ascontiguousarray(with_rows_on_poles(read_exr(SKY)), np.float32))
        scene["integrator"] |= {"max_depth": DEEPEST_PATH, "rr_depth": DEEPEST_PATH}
        scene["sensor"]["sampler"] = {"type": "multijitter"}
        gem = {"type": "dielectric", "int_ior": IOR, "ext_ior": 1.0}
        scene["stone"] = {"type": "obj", "filename": MESH, "face_normals": True, "bsdf": gem}
        return mi.load_dict(scene)

    def mitsuba(self, samples: int, seed: int = 0) -> Frame:
        mi, scene = load_mitsuba(self.glisten), self.mitsuba_scene
        if not self.is_software:
            # The first render compiles the kernel.
            np.array(mi.render(scene, spp=samples, seed=seed))
        start = time.perf_counter()
        picture = np.array(mi.render(scene, spp=samples, seed=seed))
        return Frame(picture, 1000 * (time.perf_counter() - start))

    def in_browser(self, **subject: object) -> Frame:
        job = {"subject": subject, "eye": EYE, "target": TARGET, "fov": FOV, "side": SIDE}
        result = last_json("node", ROOT / "benches/browser/drive.js", json.dumps(job))
        name_adapter(result["adapter"])
        light = np.frombuffer(base64.b64decode(result["pixels"]), np.float32).reshape(SIDE, SIDE, 4)
        return Frame(light[::-1, :, :3], result["ms"])

    def drei(self) -> Frame:
        return self.in_browser(mesh=MESH, sky=SKY, ior=IOR, bounces=DREI_BOUNCES)

    @cached_property
    def on_stone(self) -> npt.NDArray[np.bool_]:
        return np.asarray(self.ours(1, "--term=normal").sum(-1) > 0)

    @cached_property
    def truth(self) -> Floats:
        return self.mitsuba(SOFTWARE_TRUTH_SAMPLES if self.is_software else GPU_TRUTH_SAMPLES, seed=1).picture

    def decibels(self, picture: Floats) -> float:
        """Over the stone, against the truth."""
        return decibels(picture[self.on_stone], self.truth[self.on_stone])


@cache
def name_adapter(name: str) -> None:
    """Once, since the browser's need not be Glisten's."""
    print(f"  Chromium draws with {name}", flush=True)


@cache
def shared_brilliant(glisten: Glisten) -> Brilliant:
    """One for all groups, since the truth takes minutes without a GPU."""
    return Brilliant(glisten)

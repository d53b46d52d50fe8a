"""A stone's shadow and caustic in the studio of `photo-sapphire`, beside Mitsuba's path tracer."""

import time
from pathlib import Path
from types import ModuleType

import numpy as np

from measure import Floats, Glisten, output, read_exr, report
from mitsuba_stage import COUNTS, decibels, load_mitsuba, stage, write_sky

EYE, TARGET, FOV = (0.0, 6.0, 2.0), (0.0, -0.6, 0.0), 36.0
IOR, ALBEDO, ENOUGH_DB = 1.768, 0.6, 38
HALF_GROUND = 100
PRESET = f"""(
    version: 1,
    camera: (eye: {EYE}, target: {TARGET}, fov_deg: {FOV}),
    environment: (source: File("sky.exr")),
    ground: (enabled: true, lit: true, color: {(ALBEDO,) * 3}, radius: 1000.0),
    flare: (strength: 0.0),
    material: Diamond((mode: Traced, ior: {IOR}, specular_strength: 0.0, traced: (dispersion: 0.0, max_hits: 48))),
)"""


def mitsuba_scene(mi: ModuleType, side: int) -> object:
    rows = [line.split() for line in Path("stone.obj").read_text().splitlines()]
    points = np.array([row[1:] for row in rows if row[0] == "v"], float)
    center = (points.min(0) + points.max(0)) / 2
    radius = float(np.linalg.norm(points - center, axis=1).max())
    lowest = float(points[:, 1].min() - center[1]) / radius
    transform = mi.ScalarTransform4f
    scene = stage(mi, EYE, TARGET, FOV, side)
    scene["stone"] = {
        "type": "obj",
        "filename": "stone.obj",
        "face_normals": True,
        "to_world": transform().scale(1 / radius).translate((-center).tolist()),
        "bsdf": {"type": "dielectric", "int_ior": IOR, "ext_ior": 1.0},
    }
    scene["ground"] = {
        "type": "rectangle",
        "to_world": transform().translate([0, lowest, 0]).rotate([1, 0, 0], -90).scale(HALF_GROUND),
        "bsdf": {"type": "diffuse", "reflectance": ALBEDO},
    }
    return mi.load_dict(scene)


def caustic(glisten: Glisten) -> None:
    """Both are measured over the ground, against Mitsuba's settled picture."""
    side = 64 if glisten.is_software() else 256
    mi, size = load_mitsuba(glisten), f"{side}x{side}"
    write_sky(glisten, "photo-sapphire")
    Path("studio.ron").write_text(PRESET)
    output(glisten.binary, "stone", "studio.ron", "-o", "stone.obj")
    scene = mitsuba_scene(mi, side)

    def ours(samples: int, *flags: str) -> Floats:
        output(glisten.binary, "render", "studio.ron", "--size", size, "--samples", samples, "-o", "ours.exr", *flags)
        return read_exr("ours.exr")

    on_ground = ours(64, "--term=normal").sum(-1) == 0

    def theirs(samples: int, seed: int = 0) -> tuple[Floats, float]:
        start = time.perf_counter()
        picture = np.array(mi.render(scene, spp=samples, seed=seed))
        return picture[on_ground], 1000 * (time.perf_counter() - start)

    truth = np.mean([theirs(1024, seed)[0] for seed in range(1, 17)], axis=0)
    samples = next(count for count in COUNTS if decibels(theirs(count)[0], truth) >= ENOUGH_DB)
    _, their_ms = theirs(samples)
    report(f"Mitsuba to {ENOUGH_DB} dB, {size}, {samples} samples", their_ms, "ms")
    samples = next(count for count in COUNTS if decibels(ours(count)[on_ground], truth) >= ENOUGH_DB)
    our_ms = sum(glisten.ms("studio.ron", size=size, samples=samples, work=work) for work in ("ground", "frame"))
    report(f"Glisten to {ENOUGH_DB} dB, {samples} samples", our_ms, "ms")
    report("  and what it reaches there", decibels(ours(samples)[on_ground], truth), "dB")
    report("Faster by", their_ms / our_ms, "×", at_least=2)

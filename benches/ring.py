"""A whole piece beside Mitsuba. Both draw the GLB that Glisten exports of it, with no ground or dispersion."""

import json
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import numpy.typing as npt

from measure import Floats, Glisten, output, read_exr, report
from mitsuba_stage import COUNTS, decibels, load_mitsuba, stage, write_sky
from studio import NO_GROUND

SIDE = 512
EYE, FOV = (2.7, 3.1, 4.6), 22.0


def solids_of(glb: Path) -> list[tuple[bool, Floats, Floats, Any]]:
    """Each node of one of our own GLBs: whether it is a stone, its points, its normals and its triangles."""
    data = glb.read_bytes()
    length = int.from_bytes(data[12:16], "little")
    root, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def values(index: int) -> npt.NDArray[Any]:
        accessor = root["accessors"][index]
        view = root["bufferViews"][accessor["bufferView"]]
        kind = {5123: "u2", 5125: "u4", 5126: "f4"}[accessor["componentType"]]
        return np.frombuffer(binary[view["byteOffset"] :][: view["byteLength"]], kind).reshape(-1, 3)

    def turned(points: Floats, node: dict[str, Any]) -> Floats:
        *axis, w = node.get("rotation", [0, 0, 0, 1])
        return np.array(points + 2 * np.cross(axis, np.cross(axis, points) + w * points))

    *nodes, top = root["nodes"]
    solids = []
    for node in nodes:
        [primitive] = root["meshes"][node["mesh"]]["primitives"]
        points, normals = (values(primitive["attributes"][name]) for name in ("POSITION", "NORMAL"))
        scale = np.array(node.get("scale", [1, 1, 1]))
        points = turned(turned(points * scale, node) + node.get("translation", [0, 0, 0]), top)
        triangles = values(primitive["indices"]).astype("u4")[:, :: int(np.sign(scale.prod()))]
        solids.append(("shape" in node["extras"], points, turned(normals, top), triangles))
    return solids


def mitsuba_scene(mi: ModuleType, glb: Path) -> object:
    solids = solids_of(glb)
    every = np.concatenate([points for _, points, _, _ in solids])
    center = (every.min(0) + every.max(0)) / 2
    radius = np.linalg.norm(every - center, axis=1).max()
    scene = stage(mi, EYE, (0, 0, 0), FOV, SIDE)
    gem = mi.load_dict({"type": "dielectric", "int_ior": 2.417, "ext_ior": 1.0})
    gold = mi.load_dict({"type": "roughconductor", "material": "Au", "distribution": "ggx", "alpha": 0.08**2})
    for index, (is_stone, points, normals, triangles) in enumerate(solids):
        properties = mi.Properties()
        properties["bsdf"] = gem if is_stone else gold
        mesh = mi.Mesh(f"solid{index}", len(points), len(triangles), props=properties, has_vertex_normals=not is_stone)
        buffers = mi.traverse(mesh)
        buffers["vertex_positions"] = ((points - center) / radius).astype("f4").ravel()
        buffers["faces"] = np.ascontiguousarray(triangles).ravel()
        buffers.update()
        if not is_stone:
            buffers["vertex_normals"] = normals.astype("f4").ravel()
            buffers.update()
        scene[f"solid{index}"] = mesh
    return mi.load_dict(scene)


def ring(glisten: Glisten) -> None:
    """The two treat metal inside a stone differently, so each is measured against its own settled picture."""
    mi = load_mitsuba(glisten)
    output(glisten.binary, "export", glisten.piece, "--to=gltf", "-o", "ring")
    write_sky(glisten, "solitaire")
    glb = next(Path("ring").glob("*.glb"))
    parts = json.loads(output(glisten.binary, "parts", glb, "--json"))["parts"]
    stones, metal = ([part["name"] for part in parts if (part["kind"] == "Gem") == is_gem] for is_gem in (True, False))
    looks = f"[(parts:{json.dumps(stones)},look:Gem((dispersion:0))),(parts:{json.dumps(metal)})]"
    settings = [NO_GROUND, "material.pose=()", f"material.looks={looks}", f"camera=(eye:{EYE},fov_deg:{FOV})"]
    # Mitsuba has one sky, and plain physics.
    settings += ["material.stone_environment=None", "material.metal_tint=1"]

    def ours(samples: int, *flags: str) -> Floats:
        flags += tuple(f"--set={setting}" for setting in settings)
        output(glisten.binary, "render", glb, f"--size={SIDE}x{SIDE}", "--samples", samples, "-o", "ours.exr", *flags)
        return read_exr("ours.exr")

    scene = mitsuba_scene(mi, glb)

    def theirs(samples: int, seed: int = 0) -> Floats:
        return np.array(mi.render(scene, spp=samples, seed=seed))

    masks = ours(16, "--term=mask-1") + ours(16, "--term=mask-2")
    on_piece = masks[..., 0] > 0.99

    def on_it(picture: Floats, truth: Floats) -> float:
        return decibels(picture[on_piece], truth[on_piece])

    our_truth, their_truth = ours(4095), np.mean([theirs(512, seed) for seed in range(1, 17)], axis=0)
    report("Between the two settled pictures, whose golds differ", on_it(our_truth, their_truth), "dB")
    samples = next(count for count in COUNTS if on_it(theirs(count), their_truth) >= 35)
    start = time.perf_counter()
    theirs(samples)
    their_ms = 1000 * (time.perf_counter() - start)
    report(f"Mitsuba to 35 dB, {samples} samples", their_ms, "ms")
    samples = next(count for count in COUNTS if on_it(ours(count), our_truth) >= 35)
    our_ms = glisten.ms(glb, *settings, size=f"{SIDE}x{SIDE}", samples=samples)
    report(f"Glisten to 35 dB, {samples} samples", our_ms, "ms")
    report("Faster by", their_ms / our_ms, "×", at_least=None if glisten.is_software() else 15)

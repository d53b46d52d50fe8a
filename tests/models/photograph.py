"""Imports each model that shots.json lists into Blender, and renders it with Cycles. models.test.js describes a shot."""

import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Vector


def z_up(point: list[float]) -> Vector:
    return Vector((point[0], -point[2], point[1]))


def fit_as_editor(stone: bpy.types.Object) -> None:
    """The editor centres a stone's box, and gives it a radius of 1."""
    middle = sum((Vector(corner) for corner in stone.bound_box), Vector()) / 8
    radius = max((vertex.co - middle).length for vertex in stone.data.vertices)
    stone.location, stone.scale = -middle / radius, [1 / radius] * 3


def switch_on_dispersion(stone: bpy.types.Object) -> None:
    """Blender's importer reads glTF's dispersion, but does not hand it to the shader."""
    nodes = stone.active_material.node_tree.nodes
    read = [node.inputs["Dispersion"].default_value for node in nodes if "Dispersion" in node.inputs]
    if read and read[0] > 0:
        inputs = nodes["Principled BSDF"].inputs
        inputs["Transmission Dispersion Scale"].default_value = 1
        inputs["Transmission Dispersion Abbe Number"].default_value = 20 / read[0]


def photograph(shot: dict, path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.import_scene.gltf(filepath=shot["model"])
    for thing in scene.objects:
        thing.animation_data_clear()
        if shot.get("is_measured"):
            fit_as_editor(thing)
            switch_on_dispersion(thing)

    scene.world = bpy.data.worlds.new("sky")
    nodes = scene.world.node_tree.nodes
    sky = nodes.new("ShaderNodeTexEnvironment")
    sky.image = bpy.data.images.load(str(Path(shot["sky"]).resolve()))
    scene.world.node_tree.links.new(sky.outputs["Color"], nodes["Background"].inputs["Color"])

    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.angle = math.radians(shot["fov"])
    # The camera comes closer, since a model that was scaled up would absorb more light.
    scene.camera.location = z_up(shot["eye"]) / shot["scale"]
    scene.camera.data.clip_start /= shot["scale"]
    scene.camera.rotation_euler = (z_up(shot["target"]) - z_up(shot["eye"])).to_track_quat("-Z", "Y").to_euler()

    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = shot["side"]
    scene.view_settings.view_transform = "Standard"
    scene.render.dither_intensity = 0
    settings = {
        "samples": shot["samples"],
        "use_denoising": False,
        "use_adaptive_sampling": False,
        "pixel_filter_type": "BOX",
        "max_bounces": 96,
        "glossy_bounces": 96,
        "transmission_bounces": 96,
        "sample_clamp_indirect": 0,
        "blur_glossy": 0,
    }
    for name, value in settings.items():
        setattr(scene.cycles, name, value)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


for number, listed in enumerate(json.loads(Path("shots.json").read_text())):
    photograph(listed, Path(sys.argv[1], f"{number}.png"))

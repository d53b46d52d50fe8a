"""Measures Glisten, and prints each figure beside its target."""

import argparse
import os
import tempfile
from pathlib import Path

import caustic
import effects
import loading
import peers
import prefilter
import quick
import rendering
import ring
import sets
import studio
import viewer
import waiting
import window
from measure import Glisten

GROUPS = {
    "frames": rendering.frames,
    "bake": rendering.bake,
    "heart": rendering.heart,
    "brilliant": peers.dragging,
    "scaling": rendering.scaling,
    "ground": studio.ground,
    "caustic": caustic.caustic,
    "jewel": studio.jewel,
    "ring": ring.ring,
    "denoiser": waiting.denoiser,
    "time-left": waiting.time_left,
    "turntable": waiting.turntable,
    "settling": waiting.settling,
    "build": waiting.build,
    "sets": sets.sets,
    "viewer": viewer.viewer,
    "rig": rendering.rig,
    "jelly": rendering.jelly,
    "poster": rendering.poster,
    "maps": loading.maps,
    "resize": loading.resize,
    "stones": loading.stones,
    "window": window.window,
    "menu": window.menu,
    "cmgen": prefilter.cmgen,
    "mitsuba": peers.mitsuba,
    "drei": peers.drei,
    "quick": quick.quick,
    "effects": effects.effects,
    "effects-web": effects.effects_in_browser,
}

parser = argparse.ArgumentParser(
    prog="scripts/bench", description=__doc__, epilog="docs/performance.md says what each group measures."
)
# scripts/bench supplies it.
parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; all by default")
parser.add_argument("--piece", type=Path, help="a model of a piece of jewellery; the halo preset by default")
parser.add_argument("--sky", type=Path, help="a panorama to light the brilliant; Glisten's own sunset by default")
arguments = parser.parse_intermixed_args()
if unknown := set(arguments.groups) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")
for path in (arguments.piece, arguments.sky):
    if path and not path.is_file():
        parser.error(f"no such file: {path}")

glisten = Glisten(
    arguments.binary.resolve(),
    arguments.piece.resolve() if arguments.piece else Path("halo"),
    arguments.sky and arguments.sky.resolve(),
)
print(f"{glisten.adapter()}, {os.cpu_count()} cores")
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for name in arguments.groups or GROUPS:
        print(name, flush=True)
        GROUPS[name](glisten)

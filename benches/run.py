"""Measures Glisten, and prints each figure beside its target."""

import argparse
import os
import tempfile
from pathlib import Path

import caustic
import loading
import peers
import prefilter
import quick
import rendering
import ring
import studio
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
    "rig": rendering.rig,
    "poster": rendering.poster,
    "maps": loading.maps,
    "resize": loading.resize,
    "stones": loading.stones,
    "window": window.window,
    "cmgen": prefilter.cmgen,
    "mitsuba": peers.mitsuba,
    "drei": peers.drei,
    "quick": quick.quick,
}

parser = argparse.ArgumentParser(
    prog="scripts/bench", description=__doc__, epilog="docs/performance.md says what each group measures."
)
# scripts/bench supplies it.
parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; all by default")
parser.add_argument("--peers", type=Path, help="the folder of the peers' scene and scripts; see docs/performance.md")
parser.add_argument("--piece", type=Path, help="a model of a real piece of jewellery")
arguments = parser.parse_intermixed_args()
if unknown := set(arguments.groups) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")

glisten = Glisten(
    arguments.binary.resolve(),
    arguments.peers and arguments.peers.resolve(),
    arguments.piece and arguments.piece.resolve(),
)
print(f"{glisten.adapter()}, {os.cpu_count()} cores")
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for name in arguments.groups or GROUPS:
        print(name, flush=True)
        GROUPS[name](glisten)

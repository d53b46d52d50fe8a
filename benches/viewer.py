"""A piece's web page, against the editor's picture."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from measure import ROOT, Floats, Glisten, last_json, output, report

SIDE = 256


def read_png(path: str) -> Floats:
    pixels: Floats = np.asarray(Image.open(path).convert("RGB"), float) / 255
    return pixels


def viewer(glisten: Glisten) -> None:
    shutil.rmtree("site", ignore_errors=True)
    output(glisten.binary, "export", glisten.piece, "--to=three", "-o", "site")
    size = sum(file.stat().st_size for file in Path("site").iterdir())
    report("The folder, without three.js", size / 1e6, "MB", at_most=1.2)

    render = (glisten.binary, "render", glisten.piece, f"--size={SIDE}x{SIDE}")
    output(*render, "-o", "editor.png")
    output(*render, "-o", "cover.png", "--term=normal", "--transparent", "--samples=4", "--set=ground.enabled=false")
    is_piece = np.asarray(Image.open("cover.png"))[..., 3] > 127

    def decibels(path: str) -> float:
        return float(-10 * np.log10(np.mean((read_png(path) - read_png("editor.png"))[is_piece] ** 2)))

    visit = last_json("node", ROOT / "benches/browser/visit.js", SIDE)
    report(f"At rest after {visit['samples']} samples, over the piece", decibels("rest.png"), "dB", at_least=26)
    report("Moving, over the piece", decibels("moving.png"), "dB", at_least=21)
    report("A moving frame", visit["moving_ms"], "ms")
    report("Draws a second, at rest", visit["draws_at_rest"], "", at_most=0)

"""How long people wait: for a clean piece, for a turntable, for the window, and for a first build."""

import os
import pty
import re
import resource
import select
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import numpy as np

from measure import ROOT, Floats, Glisten, output, read_exr, report, seconds_and_bytes
from mitsuba_stage import decibels
from window import Editor

SATIN = "--set=material.looks.0.look=Metal((finish:Satin))"
# The middle of the viewport in a window of 1280 × 800: x, y, width and height.
VIEWPORT = (400, 140, 480, 420)
SECONDS = {b"s": 1, b"m": 60, b"h": 3600}


def denoiser(glisten: Glisten) -> None:
    size = "--size=320x320"

    def rendered(subject: tuple[object, ...], *flags: str) -> Floats:
        output(glisten.binary, "render", *subject, size, "-o", "picture.exr", *flags)
        return read_exr("picture.exr")

    for name, subject, least in (
        ("solitaire in satin gold", ("solitaire", SATIN), 37),
        (glisten.piece.name, (glisten.piece,), 34),
    ):
        # Of a unit normal, 0.5 N + 0.5 has this length about its middle. A pixel that is partly covered has another.
        on_piece = abs(np.linalg.norm(rendered(subject, "--term=normal", "--samples=16") - 0.5, axis=-1) - 0.5) < 0.1
        truth = rendered(subject, "--raw", f"--samples={511 if glisten.is_software() else 4095}")[on_piece]
        for label, flags, target in (
            (f"{name}: 16 samples, raw", ("--samples=16", "--raw"), None),
            ("  denoised", ("--samples=16",), least),
            ("  until it is clean", (), None),
        ):
            report(label, decibels(rendered(subject, *flags)[on_piece], truth), "dB", at_least=target)


def time_left(glisten: Glisten) -> None:
    """Reads the bar in a terminal. The last seconds are left out, since the bar rounds to whole ones."""
    sizes = ("320x240",) if glisten.is_software() else ("2560x1440", "7680x4320")
    for subject in ("halo", "traced-diamond", "crystal-cluster"):
        for size in sizes:
            terminal, its_end = pty.openpty()
            termios.tcsetwinsize(its_end, (24, 120))
            start, said = time.perf_counter(), list[tuple[float, float]]()
            command = (str(glisten.binary), "render", subject, f"--size={size}", "-o", "picture.exr")
            with subprocess.Popen(command, stdout=its_end, stderr=its_end) as render:
                while render.poll() is None:
                    if select.select([terminal], [], [], 0.1)[0]:
                        for number, unit in re.findall(rb"about (\d+) (\w)", os.read(terminal, 4096)):
                            said.append((time.perf_counter(), int(number) * SECONDS[unit]))
            end = time.perf_counter()
            os.close(terminal)
            os.close(its_end)
            if render.returncode:
                raise subprocess.CalledProcessError(render.returncode, command)
            report(f"{subject} at {size}, until it is clean", end - start, "s")
            if ratios := [left / (end - when) for when, left in said if end - when > 3]:
                report("  a time left is first given after", said[0][0] - start, "s")
                for label, percent in (("a tenth of the time it is below", 10), ("and a tenth above", 90)):
                    report(f"  of the true one, {label}", float(np.percentile(ratios, percent)), "×")


def turntable(glisten: Glisten) -> None:
    def seconds(frames: int) -> float:
        flags = ("--size=32x32", "--set=turntable.enabled=true", f"--frames=0-{frames - 1}")
        return seconds_and_bytes(glisten.binary, "render", "solitaire", *flags, "-o", "turn/f.png")[0]

    # The driver caches its shaders in this run.
    seconds(1)
    each = (seconds(7) - seconds(1)) / 6
    report("solitaire on its lit ground, 32 × 32: each further frame", each, "s", at_most=0.54)


def settling(glisten: Glisten) -> None:
    """The error is against the picture that the window ends with, over the pixels that have an edge or a colour."""
    start = time.perf_counter()
    editor = Editor(glisten, "halo")
    seen: list[tuple[float, Floats]] = []
    try:
        last_frame = time.perf_counter()
        while time.perf_counter() - last_frame < 15:
            time.sleep(0.5 + 0.03 * (time.perf_counter() - start))
            if editor.frames():
                last_frame = time.perf_counter()
                pixels = np.frombuffer(editor.pixels(VIEWPORT), np.uint8).reshape(VIEWPORT[3], VIEWPORT[2], 4)
                seen.append((last_frame - start, pixels[..., :3].astype(np.float32) / 255))
    finally:
        editor.close()
    end, final = seen[-1]
    on_piece = (np.hypot(*np.gradient(final.mean(-1))) > 0.01) | (np.ptp(final, axis=-1) > 0.1)
    clean = next(when for when, picture in seen if np.mean((picture - final)[on_piece] ** 2) <= 10**-3.5)
    report("halo in the window: from the start to 35 dB", clean, "s", at_most=45 if glisten.is_software() else None)
    report("  and to rest", end, "s")


def build(_: Glisten) -> None:
    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as target:
        before = children_seconds()
        command = ["cargo", "build", "--quiet", "--release", "--locked"]
        subprocess.run(command, cwd=ROOT, env={**os.environ, "CARGO_TARGET_DIR": target}, check=True)
        report("A release build from nothing, in processor time", (children_seconds() - before) / 60, "min", at_most=15)
        report("  and the program's size", Path(target, "release/glisten").stat().st_size / 1e6, "MB")

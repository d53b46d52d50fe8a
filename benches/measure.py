"""Running Glisten and its peers, and printing what was measured."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenEXR

Floats = npt.NDArray[np.floating[Any]]
ROOT = Path(__file__).resolve().parent.parent


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def last_json(*command: object) -> dict[str, Any]:
    return dict(json.loads(output(*command).splitlines()[-1]))


def seconds_and_bytes(*command: object) -> tuple[float, int]:
    """Wall time and peak resident memory. GNU time is the parent, since a child would inherit our own peak."""
    start = time.perf_counter()
    output("time", "--format=%M", "--output=peak.txt", *command)
    return time.perf_counter() - start, 1024 * int(Path("peak.txt").read_text())


def ratio(first: Callable[[], float], second: Callable[[], float]) -> float:
    """The median of three pairs, each taken back to back, since a shared machine's speed drifts."""
    return statistics.median(first() / second() for _ in range(3))


def write_exr(path: str, pixels: Floats) -> None:
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, {"RGB": np.ascontiguousarray(pixels, np.float32)}).write(
        path
    )


def read_exr(path: os.PathLike[str] | str) -> Floats:
    return np.array(next(iter(OpenEXR.File(str(path)).channels().values())).pixels[..., :3], float)


def report(what: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None) -> None:
    verdict = ""
    if at_most is not None:
        verdict = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"  {what:<62}{value:>10.4g} {unit:<6} {verdict}", flush=True)


@dataclass(frozen=True)
class Glisten:
    binary: Path
    # A model, or a shipped preset's name.
    piece: Path
    sky: Path | None

    def ms(
        self, preset: object, *settings: str, size: str = "1920x1080", samples: int | None = None, work: str = "frame"
    ) -> float:
        flags = [f"--set={setting}" for setting in settings]
        if samples is not None:
            flags.append(f"--samples={samples}")
        command = (self.binary, "bench", preset, "--json", "--size", size, "--work", work)
        return float(last_json(*command, *flags)["frame_ms"])

    def adapter(self) -> str:
        return str(last_json(self.binary, "bench", "drizzle", "--size", "8x8", "--json")["adapter"])

    def is_software(self) -> bool:
        return "llvmpipe" in self.adapter()

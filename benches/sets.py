"""Sets of pictures, as the number of models grows."""

import shutil
from pathlib import Path

from measure import Glisten, output, report, seconds_and_bytes

# The pictures are small, so that loading counts for much.
SMALL = ("--template=shop", "--size=64x64", "--samples=2", "--set=ground.enabled=false")


def sets(glisten: Glisten) -> None:
    def render(models: int, name: str) -> tuple[float, int]:
        shutil.rmtree("models", ignore_errors=True)
        Path("models").mkdir()
        for number in range(models):
            shutil.copy("piece/piece.glb", f"models/{number}.glb")
        return seconds_and_bytes(glisten.binary, "render", "models", *SMALL, "-o", f"pictures/{name}.png")

    output(glisten.binary, "export", glisten.piece, "--to=gltf", "-o", "piece", '--set=name="piece"')
    every_picture = "{name}_{variant}_{view}"
    # The driver caches its shaders in this run.
    render(1, every_picture)
    (few_seconds, few_bytes), (many_seconds, many_bytes) = (render(count, every_picture) for count in (3, 30))
    report("Time for 30 models in three golds and four views, against 3", many_seconds / few_seconds, "×", at_most=10)
    report("Peak memory, against that of 3", many_bytes / few_bytes, "×", at_most=1.1)

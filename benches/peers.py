"""One brilliant, beside Mitsuba and drei."""

from brilliant import DREI_BOUNCES, PRESET, shared_brilliant
from measure import Glisten, report

ENOUGH_DB = 39
# Mitsuba's stratified sampler takes a grid of samples, as near square as it can.
GRIDS = [rows * columns for rows in range(2, 23) for columns in (rows, rows + 1)]


def mitsuba(glisten: Glisten) -> None:
    scene = shared_brilliant(glisten)
    report("Against the truth, 1 sample", scene.decibels(scene.ours(1)), "dB", at_least=28)
    report("Against the truth, 64 samples", scene.decibels(scene.ours(64)), "dB", at_least=40)
    for samples in GRIDS:
        theirs = scene.mitsuba(samples)
        if scene.decibels(theirs.picture) >= ENOUGH_DB:
            break
    else:
        return print(f"  Mitsuba does not reach {ENOUGH_DB} dB in {samples} samples")
    report(f"Mitsuba to {ENOUGH_DB} dB, {samples} samples", theirs.ms, "ms")
    for samples in range(1, 65):
        if scene.decibels(scene.ours(samples)) >= ENOUGH_DB:
            break
    else:
        return print(f"  Glisten does not reach {ENOUGH_DB} dB in {samples} samples: MISSED")
    ours = scene.our_ms(samples)
    report(f"Glisten to {ENOUGH_DB} dB, {samples} samples", ours, "ms")
    report("Faster by", theirs.ms / ours, "×", at_least=6 if scene.is_software else 60)


def dragging(glisten: Glisten) -> None:
    scene = shared_brilliant(glisten)
    ms = glisten.ms(PRESET, "material.traced=(max_hits:16,dispersion:0.044)")
    report("The brilliant, 1080p, 16 hits, dispersion", ms, "ms", at_most=None if scene.is_software else 0.8)


def drei(glisten: Glisten) -> None:
    scene, hits = shared_brilliant(glisten), f"material.traced.max_hits={DREI_BOUNCES}"
    theirs, ours = scene.drei(), scene.our_ms(1, hits)
    report(f"drei, one frame at {DREI_BOUNCES} bounces", theirs.ms, "ms")
    report(f"Glisten, one frame at {DREI_BOUNCES} hits", ours, "ms")
    report("Faster by", theirs.ms / ours, "×", at_least=6)
    lead = scene.decibels(scene.ours(1, f"--set={hits}")) - scene.decibels(theirs.picture)
    report("Closer to the truth by", lead, "dB", at_least=8)

"""The quick and the traced shader as three.js runs them, beside drei. The peers' scripts time all three alike."""

from collections.abc import Callable

from measure import Glisten, last_json, output, ratio, report
from peers import Scene, install_drei
from rendering import faceted

QUICK = "material.mode=Quick"
FIRE = "material.traced.dispersion=0.044"
# The most time that the exported traced shader may take, as a multiple of drei's.
TRACED_OVER_DREI = 1.16


def quick(glisten: Glisten) -> None:
    if glisten.peers is None:
        return print("  not run: it needs --peers")
    scene = Scene(glisten, glisten.peers)
    install_drei(glisten.peers)

    def exported(name: str, *settings: str) -> Callable[[], float]:
        flags = [f"--set={setting}" for setting in settings]
        output(glisten.binary, "export", scene.preset, "--to", "three", "-o", name, *flags)
        return lambda: float(last_json("node", "drei/exported.mjs", name, f"{name}.npy")["ms"])

    def drei() -> float:
        flags = ("--bounces", 8, "--frames", 9)
        return float(last_json("node", "drei/drei.mjs", scene.mesh, scene.sky, "drei.npy", *flags)["ms"])

    report("Quick with dispersion, faster than drei by", ratio(drei, exported("fire", QUICK, FIRE)), "×", at_least=4)
    report("drei against the truth", scene.decibels("drei.npy"), "dB")
    report("Quick without dispersion, one frame", exported("plain", QUICK)(), "ms")
    report("Quick against the truth", scene.decibels("plain.npy"), "dB", at_least=26)

    many = exported("many", QUICK, FIRE, faceted(700))
    few = exported("few", QUICK, FIRE, faceted(73))
    report("Quick, 700 facets against 73", ratio(many, few), "×", at_most=1.5)

    traced = exported("traced", FIRE, "material.traced.max_hits=24")
    report("Traced at 24 hits, against drei's time", ratio(traced, drei), "×", at_most=TRACED_OVER_DREI)

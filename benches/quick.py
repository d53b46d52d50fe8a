"""The quick and the traced shader as three.js runs them, beside drei."""

from collections.abc import Callable
from functools import partial

from brilliant import PRESET, Frame, shared_brilliant
from measure import Glisten, output, ratio, report
from rendering import faceted

QUICK = "material.mode=Quick"
FIRE = "material.traced.dispersion=0.044"
# The most time that the exported traced shader may take, as a multiple of drei's.
TRACED_OVER_DREI = 1.16


def time_ratio(first: Callable[[], Frame], second: Callable[[], Frame]) -> float:
    return ratio(lambda: first().ms, lambda: second().ms)


def quick(glisten: Glisten) -> None:
    scene = shared_brilliant(glisten)

    def exported(name: str, *settings: str) -> Callable[[], Frame]:
        flags = [f"--set={setting}" for setting in settings]
        output(glisten.binary, "export", PRESET, "--to", "three", "-o", name, *flags)
        return partial(scene.in_browser, folder=name)

    fire = exported("fire", QUICK, FIRE)
    report("Quick with dispersion, faster than drei by", time_ratio(scene.drei, fire), "×", at_least=10)
    report("drei against the truth", scene.decibels(scene.drei().picture), "dB")
    plain = exported("plain", QUICK)()
    report("Quick without dispersion, one frame", plain.ms, "ms")
    report("Quick against the truth", scene.decibels(plain.picture), "dB", at_least=26)

    many = exported("many", QUICK, FIRE, faceted(700))
    few = exported("few", QUICK, FIRE, faceted(73))
    report("Quick, 700 facets against 73", time_ratio(many, few), "×", at_most=1.5)

    traced = exported("traced", FIRE, "material.traced.max_hits=24")
    report("Traced at 24 hits, against drei's time", time_ratio(traced, scene.drei), "×", at_most=TRACED_OVER_DREI)

"""Checks the boundaries that docs/architecture.md describes. scripts/lint runs it."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

# A module may import only from its own layer and the earlier ones.
LAYERS = [
    {"limits", "job", "error_text", "files"},
    {"preset"},
    {"picture", "cubemap", "geometry"},
    {"scene"},
    {"render"},
    {"optics"},
    {"material"},
    {"export"},
    {"editor"},
    {"cli"},
]
MOST_LINES = {".rs": 500, ".wgsl": 250}


@dataclass(frozen=True)
class Rule:
    """Text that may appear only in files whose paths start in one of these ways."""

    pattern: str
    homes: tuple[str, ...]
    reason: str


KNOW_MATERIALS = ("src/preset/", "src/material/", "src/editor/materials/", "src/cli/")
RULES = [
    Rule(r"\bclap\b", ("src/cli/",), "only the command line knows clap"),
    Rule(r"\b(egui|eframe|egui_wgpu|rfd|winit)::", ("src/editor/",), "only the editor knows the window's crates"),
    Rule(
        r"\.(diamond|jewel|character)(_mut)?\(\)|\bMaterial::(Diamond|Jewel|Kirby|Sky)\b",
        KNOW_MATERIALS,
        "ask the material through its trait, and not which one it is",
    ),
    Rule(
        r"\b(Jewellery|FacetTable|StoneSource|PieceSource)\b",
        (*KNOW_MATERIALS, "src/geometry/", "src/optics/"),
        "a material's own assets are loaded by its recipes",
    ),
    Rule(
        r"Engine::\w+ *(=>|\|)|[=!]= *Engine::|match engine\b|\bengine *[=!]= *\"",
        ("src/export/engine/mod.rs",),
        "what differs between engines belongs to their targets",
    ),
    Rule(r"\bDeviceType\b", ("src/render/lavapipe.rs",), "read the adapter's tuning, and not its kind"),
    Rule(
        r"\.wait_for\(|gpu\.finish\(|PollType::Wait",
        ("src/render/", "src/cli/"),
        "the window's thread submits and polls, and never waits for the GPU",
    ),
    Rule(
        r"@binding|\bvar<|\b(sampling|frame)\.\w",
        ("src/",),
        "portable shading has no bindings or globals, so that engines can take it",
    ),
]
PORTABLE_RULE = RULES[-1]


def module_of(path: Path) -> Module:
    parts = path.with_suffix("").parts[1:]
    return parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts


def is_test(path: Path) -> bool:
    return any(part.endswith("tests") for part in path.with_suffix("").parts) or path.stem == "testing"


def code_of(path: Path) -> str:
    """The file without its comments, and without the tests at its end."""
    text = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", path.read_text(encoding="utf-8"))[0]
    return re.sub(r"(?m)^\s*//.*$", "", text)


def paths_in(tree: str) -> Iterator[list[str]]:
    """The paths of a `use` tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in ",}":
            path.append(token)
            continue
        elif path:
            yield prefixes[-1] + path
        if token == "}":
            prefixes.pop()
        path = []


def imports_of(module: Module, code: str, modules: set[Module]) -> set[Module]:
    """The modules that it names, in `use` lines or in full."""
    trees = re.findall(r"\buse ((?:crate|super|self)::[^;]+);", code)
    trees += re.findall(r"\b((?:crate|super)(?:::\w+)+)", re.sub(r"\buse [^;]+;", "", code))
    found = set()
    for path in (path for tree in trees for path in paths_in(tree)):
        place = module
        for step in path:
            if step == "crate":
                place = ()
            elif step == "super":
                place = place[:-1]
            elif (*place, step) in modules:
                place = (*place, step)
            elif step != "self":
                break
        found.add(place)
    return found


def layer_faults(imports: dict[Module, set[Module]]) -> Iterator[str]:
    rank = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    for module, imported in imports.items():
        if module and module[0] not in rank:
            yield f"{'::'.join(module)} is in no layer"
            continue
        for other in imported:
            if module and other and rank.get(other[0], 0) > rank[module[0]]:
                yield f"{'::'.join(module)} imports {'::'.join(other)}, which is in a later layer"
            is_of_material = module[:1] == other[:1] == ("material",) and min(len(module), len(other)) > 1
            folders = {name for top, name, *_ in filter(lambda it: len(it) > 2, imports) if top == "material"}
            if is_of_material and {module[1], other[1]} <= folders and module[1] != other[1]:
                yield f"{'::'.join(module)} reaches into another material; what they share belongs in optics"
            names_a_material = other[:1] == ("material",) and other[1:2] and other[1] in folders
            is_general = module[:1] == ("export",) or (module[:1] == ("editor",) and module[1:2] != ("materials",))
            if names_a_material and is_general:
                yield f"{'::'.join(module)} names the material {other[1]}"


def cycle_faults(imports: dict[Module, set[Module]]) -> Iterator[str]:
    """Where files are layered, a file may use the types of its own folder's root, but no cycle may pass a sibling."""

    def is_ancestor(outer: Module, inner: Module) -> bool:
        return inner[: len(outer)] == outer

    layered = {module: imported for module, imported in imports.items() if module[:1] in (("editor",), ("render",))}
    graph = {module: {it for it in imported if not is_ancestor(it, module)} for module, imported in layered.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "an import cycle: " + " <- ".join("::".join(module) for module in error.args[1])


def text_faults(path: Path) -> Iterator[str]:
    is_portable = "portable" in path.parts
    code = code_of(path)
    for rule in RULES:
        if path.as_posix().startswith(rule.homes) or (rule is PORTABLE_RULE and not is_portable):
            continue
        if found := re.search(rule.pattern, code):
            yield f"{path}: `{found[0]}`: {rule.reason}"


def faults() -> Iterator[str]:
    files = sorted(path for root in ("src", "shaders") for path in Path(root).rglob("*") if path.is_file())
    for path in files:
        most = MOST_LINES.get(path.suffix)
        if most and len(path.read_text(encoding="utf-8").splitlines()) > most:
            yield f"{path} has more than {most} lines; split it by its jobs"
    files = [path for path in files if not is_test(path) and path.suffix != ".ron"]
    for path in files:
        yield from text_faults(path)
    # The Rust under shaders/ is what a game gets, and no part of this program.
    sources = {module_of(path): code_of(path) for path in files if path.suffix == ".rs" and path.parts[0] == "src"}
    imports = {module: imports_of(module, code, set(sources)) for module, code in sources.items()}
    yield from layer_faults(imports)
    yield from cycle_faults(imports)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)

"""Prints the licences of everything that the program holds on a platform: `licences.py TARGET-TRIPLE`."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LICENCE_FILE = re.compile(
    r"(licen[cs]e|copying|copyright|notice|patents|unlicense|ofl|ufl)|.*-licen[cs]e", re.IGNORECASE
)
NOT_TEXTS = {".rs", ".py", ".c", ".h", ".toml", ".json"}
RULE = "=" * 100
PATENTS = """Glisten writes MP4 with OpenH264, which it builds from source. Cisco's patent licence for H.264 covers only the
binaries that Cisco itself distributes, so it does not cover this program. Whether you need a licence for H.264 depends
on your country and your use. WebP, APNG and GIF animations do not use it.
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def licence_texts(crate: Path) -> set[str]:
    """Those in its subfolders too, where the C libraries and fonts that it carries keep theirs."""
    files = [path for path in crate.rglob("*") if path.is_file() and path.suffix not in NOT_TEXTS]
    licences = [
        path for path in files if LICENCE_FILE.match(path.name) or (path.parent.name, path.suffix) == ("fonts", ".txt")
    ]
    return {path.read_text(encoding="utf-8", errors="replace").strip() for path in licences}


def main(triple: str) -> None:
    tree = cargo("tree", "--target", triple, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()[1:]}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", triple))["packages"]

    print("Glisten holds the Rust standard library (MIT OR Apache-2.0) and these libraries.")
    print("Their licence texts follow. One that brings none is under the standard text of the licence named.\n")
    print(PATENTS)
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for package in sorted(packages, key=lambda package: package["name"]):
        title = f"{package['name']} v{package['version']}"
        if title in linked:
            print(f"{title}: {package['license']}, {package['repository'] or 'on crates.io'}")
            if package["authors"]:
                print(f"    by {', '.join(package['authors'])}")
            for text in sorted(licence_texts(Path(package["manifest_path"]).parent)):
                holders[text].append(title)
    for text, titles in holders.items():
        print(f"\n{RULE}\n{', '.join(titles)}\n{RULE}\n\n{text}")


if __name__ == "__main__":
    main(sys.argv[1])

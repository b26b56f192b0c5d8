"""Prints the licences of the crates that are built into quiver: `licences.py TARGET...`."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


targets = sys.argv[1:]
tree = cargo(
    "tree", "--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={it}" for it in targets)
)
built_in = {" ".join(line.split()[:2]) for line in tree.splitlines()}
metadata = cargo("metadata", "--format-version=1", *(f"--filter-platform={it}" for it in targets))

crates_by_text: dict[str, list[str]] = defaultdict(list)
for package in json.loads(metadata)["packages"]:
    name = f"{package['name']} v{package['version']}"
    if package["source"] and name in built_in:
        files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
        texts = [
            path.read_text(errors="replace").strip()
            for path in files
            if path.is_file() and path.name.upper().startswith(("LICEN", "COPYRIGHT", "NOTICE"))
        ]
        for text in texts or [f"Under {package['license']}. See {package['repository']}"]:
            crates_by_text[text].append(name)

for text, crates in crates_by_text.items():
    print(f"==== {', '.join(crates)}\n\n{text}\n")

"""Replays the corpus on a sample of the mutants that cargo-mutants lists.

A build costs far more than a replay, so most of the sample shares one. Each mutated function
begins with a copy of its own body, mutated, which runs only when MUTANT holds that mutant's
number. A mutant that does not compile that way is built alone, as cargo-mutants would write it.

ci/mutants runs this in a scratch copy of the repository, whose sources it changes.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REQUIRED_PERCENT = 85
SURVIVED, UNVIABLE = "SURVIVED", "unviable"
LIBRARY = Path("engine/wargame/src/lib.rs")
SWITCH = """
fn mutant() -> usize {
    static CHOSEN: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CHOSEN.get_or_init(|| std::env::var("MUTANT").map_or(0, |text| text.parse().unwrap()))
}
"""


@dataclass(frozen=True)
class Mutant:
    number: int
    name: str
    file: Path
    source: str
    span: slice
    replacement: str
    function: slice | None

    @staticmethod
    def read(number: int, entry: dict[str, Any]) -> "Mutant":
        file = Path(entry["file"])
        source = file.read_text(encoding="utf-8")
        function = span_in(source, entry["function"]["span"]) if entry["function"] else None
        span = span_in(source, entry["span"])
        return Mutant(number, entry["name"], file, source, span, entry["replacement"], function)

    def mutated(self, start: int = 0, stop: int | None = None) -> str:
        before, after = self.source[start : self.span.start], self.source[self.span.stop : stop]
        return before + self.replacement + after

    def switched(self) -> tuple[int, str] | None:
        """Where its function's body begins, and the branch to put there."""
        if self.function is None:
            return None
        signature = re.compile(r"\bfn \w[^{]*").search(self.source, self.function.start)
        # Two copies of a closure differ in type, and `impl Trait` stands for only one.
        if signature is None or "-> impl " in signature.group():
            return None
        body = self.mutated(signature.end(), self.function.stop)
        return signature.end() + 1, f" if crate::mutant() == {self.number} {{ return {body}; }}"


def span_in(source: str, span: dict[str, dict[str, int]]) -> slice:
    def offset(position: dict[str, int]) -> int:
        earlier_lines = source.split("\n")[: position["line"] - 1]
        return sum(len(line) + 1 for line in earlier_lines) + position["column"] - 1

    return slice(offset(span["start"]), offset(span["end"]))


@contextmanager
def rewritten(texts: dict[Path, str]) -> Iterator[None]:
    originals = {file: file.read_text(encoding="utf-8") for file in texts}
    try:
        for file, text in texts.items():
            file.write_text(text, encoding="utf-8")
        yield
    finally:
        for file, text in originals.items():
            file.write_text(text, encoding="utf-8")


def build(program: str) -> list[dict[str, Any]]:
    """Builds the engine as `program`, or returns the compiler's errors."""
    command = ["cargo", "build", "--package", "quiver-wargame", "--message-format", "json"]
    cargo = subprocess.run(command, capture_output=True, text=True, check=False)
    reports = [json.loads(line) for line in cargo.stdout.splitlines()]
    messages = [report["message"] for report in reports if "message" in report]
    errors = [message for message in messages if message["level"] == "error"]
    if cargo.returncode == 0:
        shutil.copy(next(it["executable"] for it in reports if it.get("executable")), program)
    elif not errors:
        sys.exit(f"cargo failed:\n{cargo.stderr}")
    return errors


def build_together(mutants: list[Mutant]) -> set[int]:
    """Builds ./shared with as many of these as compile, and returns their numbers."""
    branches = [(*switch, mutant) for mutant in mutants if (switch := mutant.switched())]
    branches.sort(key=lambda branch: branch[0])
    while True:
        texts = {LIBRARY: LIBRARY.read_text(encoding="utf-8") + SWITCH}
        written_at: dict[int, tuple[Path, range]] = {}
        for at, branch, mutant in branches:
            text = texts.get(mutant.file, mutant.source)
            start = at + len(text) - len(mutant.source)
            texts[mutant.file] = text[:start] + branch + text[start:]
            byte = len(text[:start].encode())
            written_at[mutant.number] = mutant.file, range(byte, byte + len(branch.encode()))
        with rewritten(texts):
            errors = build("shared")
        if not errors:
            return set(written_at)
        spans = [span for error in errors for span in error["spans"]]
        blamed = {
            number
            for number, (file, written) in written_at.items()
            if any(Path(it["file_name"]) == file and it["byte_start"] in written for it in spans)
        }
        if not blamed:
            sys.exit(f"the wargame does not build:\n{errors[0]['rendered']}")
        branches = [branch for branch in branches if branch[2].number not in blamed]


def replay(quiver: str, program: str, number: int = 0) -> str:
    """The verdict of the first case that fails, or SURVIVED."""
    command = [quiver, "run", "--json", "--jobs", "1", "--fail-fast"]
    environment = os.environ | {"ENGINE": f"./{program}", "MUTANT": str(number)}
    run = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if run.returncode not in (0, 1):
        sys.exit(f"quiver could not replay the corpus: {run.stdout}{run.stderr}")
    # A busy machine can time a step out once, which proves nothing about the mutant.
    verdicts = (str(case["verdict"]) for case in json.loads(run.stdout)["cases"])
    return next((it for it in verdicts if it not in ("passed", "known", "flaky")), SURVIVED)


def fate_alone(quiver: str, mutant: Mutant) -> str:
    with rewritten({mutant.file: mutant.mutated()}):
        return UNVIABLE if build("alone") else replay(quiver, "alone")


def main(quiver: str, listing: str, seed: str, viable: str) -> None:
    entries = json.loads(Path(listing).read_text(encoding="utf-8"))
    # Invariants check the rules, and decide nothing in a game.
    entries = [entry for entry in entries if not re.search(r"\binvariants\b", entry["name"])]
    entries.sort(key=lambda entry: entry["name"])
    random.Random(int(seed)).shuffle(entries)
    mutants = [Mutant.read(number, entry) for number, entry in enumerate(entries, start=1)]

    # About one in seven does not compile, so this many are nearly always enough.
    shared = build_together(mutants[: int(viable) * 3 // 2])
    if replay(quiver, "shared") != SURVIVED:
        sys.exit("the corpus fails on the unmutated wargame: see `quiver run`")

    fates: Counter[str] = Counter()
    for mutant in mutants:
        is_shared = mutant.number in shared
        fate = replay(quiver, "shared", mutant.number) if is_shared else fate_alone(quiver, mutant)
        fates[fate] += 1
        print(f"{fate:10}{mutant.name}", flush=True)
        if fates.total() - fates[UNVIABLE] == int(viable):
            break

    built = fates.total() - fates[UNVIABLE]
    caught = built - fates[SURVIVED]
    print(f"\nCaught {caught} of {built} viable mutants; tried {fates.total()} of {len(mutants)}")
    if built == 0 or 100 * caught < REQUIRED_PERCENT * built:
        sys.exit(f"FAILED: the corpus should catch at least {REQUIRED_PERCENT}%")


if __name__ == "__main__":
    main(*sys.argv[1:])

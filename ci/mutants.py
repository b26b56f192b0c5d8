"""Applies the mutants that cargo-mutants lists, one at a time, and replays the corpus on each.

ci/mutants runs this in a scratch copy of the repository, whose sources it changes.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

# Most mutants fail the first shard, so small shards save time.
SHARDS = 32
REQUIRED_PERCENT = 85

Mutant = dict[str, Any]


class Fate(Enum):
    CAUGHT = "caught"
    SURVIVED = "SURVIVED"
    UNVIABLE = "unviable"


def build() -> subprocess.CompletedProcess[str]:
    command = ["cargo", "build", "--quiet", "--package", "quiver-wargame"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def shard_fails(quiver: str, shard: int) -> bool:
    command = [quiver, "run", "--json", "--jobs", "1", "--shard", f"{shard}/{SHARDS}"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"quiver could not replay the corpus: {run.stdout}{run.stderr}")
    # A busy machine can time a step out once, which proves nothing about the mutant.
    verdicts = {case["verdict"] for case in json.loads(run.stdout)["cases"]}
    return run.returncode == 1 and not verdicts <= {"passed", "flaky"}


def corpus_fails(quiver: str) -> bool:
    return any(shard_fails(quiver, shard) for shard in range(1, SHARDS + 1))


def offset(source: str, position: dict[str, int]) -> int:
    earlier_lines = source.split("\n")[: position["line"] - 1]
    return sum(len(line) + 1 for line in earlier_lines) + position["column"] - 1


@contextmanager
def applied(mutant: Mutant) -> Iterator[None]:
    file = Path(mutant["file"])
    source = file.read_text(encoding="utf-8")
    start, end = (offset(source, mutant["span"][edge]) for edge in ("start", "end"))
    file.write_text(source[:start] + mutant["replacement"] + source[end:], encoding="utf-8")
    try:
        yield
    finally:
        file.write_text(source, encoding="utf-8")


def fate_of(quiver: str, mutant: Mutant) -> Fate:
    with applied(mutant):
        if build().returncode != 0:
            return Fate.UNVIABLE
        return Fate.CAUGHT if corpus_fails(quiver) else Fate.SURVIVED


def check_baseline(quiver: str) -> None:
    baseline = build()
    if baseline.returncode != 0:
        sys.exit(f"the wargame does not build, even unmutated:\n{baseline.stderr}")
    if corpus_fails(quiver):
        sys.exit("the corpus fails on the unmutated wargame: see `quiver run`")


def main(quiver: str, listing: str, seed: str, wanted: str) -> None:
    mutants: list[Mutant] = json.loads(Path(listing).read_text(encoding="utf-8"))
    # Invariants check the rules, and decide nothing in a game.
    mutants = [mutant for mutant in mutants if not re.search(r"\binvariants\b", mutant["name"])]
    mutants.sort(key=lambda mutant: mutant["name"])
    random.Random(int(seed)).shuffle(mutants)
    check_baseline(quiver)

    fates: Counter[Fate] = Counter()
    for mutant in mutants:
        fate = fate_of(quiver, mutant)
        fates[fate] += 1
        print(f"{fate.value:9}{mutant['name']}", flush=True)
        if fates[Fate.CAUGHT] + fates[Fate.SURVIVED] == int(wanted):
            break

    caught, viable = fates[Fate.CAUGHT], fates[Fate.CAUGHT] + fates[Fate.SURVIVED]
    print(f"\nCaught {caught} of {viable} viable mutants; tried {fates.total()} of {len(mutants)}")
    if viable == 0 or 100 * caught < REQUIRED_PERCENT * viable:
        sys.exit(f"FAILED: the corpus should catch at least {REQUIRED_PERCENT}%")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Measures causes on a sample of the project that mutant-engine made, against a baseline.

A mutant stands for one edit of the game. The last mutant of a mixed commit is its accident.
"""

import hashlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from mutant_project import Mutant, MutantProject, Results

BASELINE = Path(__file__).with_name("upkeep_causes.json")
CASES, SINGLES = 160, 30
COMMITS = int(os.environ.get("COMMITS", "20"))
# The first mutants of seed 1 served to tune how kinds are joined, so they measure nothing.
PASSED_OVER = 64
# Counts an engine's requests, and adds a member to its state if asked to.
PROXY = """tee -a requests | ./wargame | python3 -uc 'import os, sys
for line in sys.stdin:
    print(line.replace("\\"state\\":{", "\\"state\\":{" + os.environ["MEMBER"], 1), end="")'"""

# A kind of change in a case, with the step at which it is first born there.
Birth = tuple[str, int, str]


def keep_a_sample(corpus: Path) -> None:
    """Short cases with small states, so that a run takes a second or two."""

    def files(play: Path) -> list[Path]:
        return list(play.parent.glob(f"{play.stem}.*"))

    def rank(play: Path) -> tuple[bool, bytes]:
        is_short = 5 < len(play.read_bytes().splitlines()) <= 80
        is_small = sum(file.stat().st_size for file in files(play)) < 12_000
        name = play.relative_to(corpus.parent).as_posix()
        return not (is_short and is_small), hashlib.sha256(name.encode()).digest()

    for play in sorted(corpus.rglob("*.jsonl"), key=rank)[CASES:]:
        for file in files(play):
            file.unlink()


def births(results: Results, cause: str | None = None) -> set[Birth]:
    return {
        (case["name"], kind["steps"][0], kind["key"])
        for case in results["cases"]
        for kind in case.get("kinds", [])
        if cause in (None, kind["cause"])
    }


def quiver(project: MutantProject, *arguments: str, **environment: str) -> None:
    command = [project.quiver, "-C", str(project.folder), *arguments]
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    if ran.returncode not in (0, 1):
        sys.exit(f"{arguments[0]} failed: {ran.stderr.decode()}")


def caught(project: MutantProject) -> Iterator[tuple[Mutant, Results]]:
    for mutant in project.mutants()[PASSED_OVER:]:
        results = project.run([mutant])
        if results and results["causes"]:
            print(f"mutant {mutant['id']}: {len(results['causes'])} causes", file=sys.stderr)
            yield mutant, results


def commits(singles: Sequence[tuple[Mutant, Results]]) -> Iterator[list[Mutant]]:
    """Nobody means a crash. In every fourth commit, the accident leads with an intended path."""
    draw = random.Random(1)
    lead = {mutant["id"]: results["causes"][0]["lead"]["path"] for mutant, results in singles}
    harmless = {"passed", "diverged", "refused"}
    fit = [mutant for mutant, results in singles if set(results["verdicts"]) <= harmless]
    number = 0
    while True:
        meant = draw.sample(fit, draw.randint(2, 4))
        accident = draw.choice([mutant for mutant, _ in singles if mutant not in meant])
        if (lead[accident["id"]] in [lead[it["id"]] for it in meant]) == (number % 4 == 0):
            number += 1
            yield [*meant, accident]


def survives(project: MutantProject, commit: list[Mutant], alone: set[Birth]) -> bool | None:
    """Whether the accident has a cause of its own, and still fails once the others are accepted.

    A cause is taken for meant if the intended mutants alone give birth to most of what its cases
    first show. None if they stop every play before the accident, so that nothing could show it.
    """
    without, mixed = project.run(commit[:-1]), project.run(commit)
    if not without or not mixed:
        return None
    intended = births(without)
    accidental = (alone & births(mixed)) - intended
    if not accidental:
        return None
    flags, is_shown = [], False
    for cause in mixed["causes"]:
        own = births(mixed, cause["id"])
        steps = {case: step for case, step, _ in sorted(own, reverse=True)}
        first = {birth for birth in own if steps[birth[0]] == birth[1]}
        if 2 * len(first & intended) >= len(first):
            flags += ["--cause", cause["id"]]
        else:
            is_shown |= bool(own & accidental)
    if not is_shown or not flags:
        return is_shown
    corpus, kept = project.folder / "saved-games", project.folder / "kept"
    shutil.copytree(corpus, kept)
    quiver(project, "accept", *flags, MUTANTS=",".join(str(mutant["id"]) for mutant in commit))
    left = json.loads((project.folder / ".quiver/last-run.json").read_bytes())
    shutil.rmtree(corpus)
    kept.rename(corpus)
    return bool({birth[:2] for birth in births(left)} & {birth[:2] for birth in accidental})


def requests_of_accept(project: MutantProject) -> float:
    """Against a green run, for a new member, which changes every step of every case."""
    command = json.dumps(["sh", "-c", PROXY])
    (project.folder / "quiver.toml").write_text(f"[engines.wargame]\ncommand = {command}\n")
    counts, log = [], project.folder / "requests"
    for arguments, member in ("run", ""), ("run", '"new":0,'), ("accept --all", '"new":0,'):
        log.write_text("")
        quiver(project, *arguments.split(), MEMBER=member)
        counts.append(len(log.read_bytes().splitlines()))
    return round(counts[2] / counts[0], 1)


def main(program: str, folder: str) -> None:
    project = MutantProject(program, Path(folder))
    keep_a_sample(project.folder / "saved-games")
    project.require_passing()
    singles = list(islice(caught(project), SINGLES))
    causes = [len(results["causes"]) for _, results in singles]
    alone = {mutant["id"]: births(results) for mutant, results in singles}
    verdicts = []
    for commit in commits(singles):
        verdict = survives(project, commit, alone[commit[-1]["id"]])
        print(f"mutants {[mutant['id'] for mutant in commit]}: {verdict}", file=sys.stderr)
        verdicts += [] if verdict is None else [verdict]
        if len(verdicts) == COMMITS:
            break
    figures: dict[str, Any] = {
        "median causes of one change": statistics.median(causes),
        "changes with more than three causes, in 100": round(
            100 * statistics.mean(count > 3 for count in causes)
        ),
        "accidents lost, in 100": round(100 * verdicts.count(False) / COMMITS),
        "requests of accept --all, against a green run": requests_of_accept(project),
    }
    print(json.dumps(figures, indent=2))
    baseline = json.loads(BASELINE.read_bytes())
    if worse := [name for name, figure in figures.items() if figure > baseline[name]]:
        sys.exit(f"FAILED: worse than {BASELINE.name} in: {'; '.join(worse)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The share of a corpus's steps that is replayed before the first failure, over 30 mutants."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

MUTANTS = 30
# A healthy build is well within these.
MOST_SHARE = 0.05
MOST_OF_BY_NAME = 0.5
# A mutant that hangs in hundreds of cases waits for the timeout in each, and is passed over.
LONGEST_RUN_SECONDS = 30
TIMED_OUT = 124


def run(quiver: str, folder: Path, mutant: int, *flags: str) -> list[dict[str, Any]]:
    """The cases that a run replayed, in order of name, with no earlier run to learn from."""
    (folder / ".quiver/last-run.json").unlink(missing_ok=True)
    command = [
        "timeout",
        str(LONGEST_RUN_SECONDS),
        quiver,
        "-C",
        str(folder),
        "run",
        "--json",
        *flags,
    ]
    environment = os.environ | {"MUTANTS": str(mutant)}
    ran = subprocess.run(command, env=environment, capture_output=True, check=False)
    if ran.returncode == TIMED_OUT:
        print(f"mutant {mutant}: too slow, passed over", flush=True)
        return []
    cases: list[dict[str, Any]] = json.loads(ran.stdout)["cases"]
    return cases


def steps(cases: list[dict[str, Any]]) -> int:
    return sum(case["decisions"] + 1 for case in cases)


def main(quiver: str, folder: Path) -> int:
    ordered, by_name = [], []
    for mutant in json.loads((folder / "mutants.json").read_text()):
        cases = run(quiver, folder, mutant["id"])
        failing = [at for at, case in enumerate(cases) if "group" in case]
        replayed = run(quiver, folder, mutant["id"], "--fail-fast", "-j1") if failing else []
        if not replayed:
            continue
        ordered.append(steps(replayed) / steps(cases))
        by_name.append(steps(cases[: failing[0] + 1]) / steps(cases))
        print(f"mutant {mutant['id']}: {ordered[-1]:.2%}, by name {by_name[-1]:.2%}", flush=True)
        if len(ordered) == MUTANTS:
            break
    ours, theirs = statistics.median(ordered), statistics.median(by_name)
    print(f"Median of {len(ordered)} mutants: {ours:.2%} of the steps; by name, {theirs:.2%}")
    return 0 if ours <= MOST_SHARE and ours <= MOST_OF_BY_NAME * theirs else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

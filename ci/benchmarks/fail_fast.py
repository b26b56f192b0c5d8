"""The share of a corpus's steps that is replayed before the first failure, over 30 mutants."""

import statistics
import sys
from pathlib import Path
from typing import Any

from mutant_project import MutantProject, failing

MUTANTS = 30
# A healthy build is well within these.
MOST_SHARE = 0.05
MOST_OF_BY_NAME = 0.5


def steps(cases: list[dict[str, Any]]) -> int:
    return sum(case["decisions"] + 1 for case in cases)


def main(project: MutantProject) -> int:
    ordered, by_name = [], []
    for mutant in project.mutants():
        whole = project.run([mutant])
        if whole is None or not failing(whole):
            continue
        stopped = project.run([mutant], "--fail-fast", "-j1")
        if stopped is None:
            continue
        cases = whole["cases"]
        first = cases.index(failing(whole)[0])
        ordered.append(steps(stopped["cases"]) / steps(cases))
        by_name.append(steps(cases[: first + 1]) / steps(cases))
        print(f"mutant {mutant['id']}: {ordered[-1]:.2%}, by name {by_name[-1]:.2%}", flush=True)
        if len(ordered) == MUTANTS:
            break
    ours, theirs = statistics.median(ordered), statistics.median(by_name)
    print(f"Median of {len(ordered)} mutants: {ours:.2%} of the steps; by name, {theirs:.2%}")
    return 0 if ours <= MOST_SHARE and ours <= MOST_OF_BY_NAME * theirs else 1


if __name__ == "__main__":
    sys.exit(main(MutantProject(sys.argv[1], Path(sys.argv[2]))))

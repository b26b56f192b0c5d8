"""Counts the causes of single mutants and of pairs, in a project that mutant-engine made."""

import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mutant_project import Mutant, MutantProject, Results

SINGLES, PAIRS = 30, 10
# The first mutants of seed 1 served to tune how groups are joined, so they measure nothing.
PASSED_OVER = 50


def run(project: MutantProject, *mutants: Mutant) -> Results | None:
    results = project.run(mutants)
    if results:
        causes = "; ".join(f"{it['cases']} of {it['shared']:.60}" for it in results["causes"])
        print(f"mutants {[mutant['id'] for mutant in mutants]}: {causes}", file=sys.stderr)
    return results


def caught(project: MutantProject) -> Iterator[tuple[Mutant, Results]]:
    for mutant in project.mutants()[PASSED_OVER:]:
        results = run(project, mutant)
        if results and results["causes"]:
            yield mutant, results


def first_to_show(one: Results, other: Results) -> dict[str, int]:
    """For each case in which one of two mutants shows before the other, 0 or 1."""
    never = float("inf")
    steps = [{it["name"]: it.get("step", never) for it in run["cases"]} for run in (one, other)]
    differing = [name for name in steps[0] if steps[0][name] != steps[1][name]]
    return {name: int(steps[1][name] < steps[0][name]) for name in differing}


def unrelated_pairs(
    singles: list[tuple[Mutant, Results]],
) -> Iterator[tuple[Mutant, Mutant, dict[str, int]]]:
    """Mutants of different modules, neither of which always hides the other. None is in two."""
    waiting: list[tuple[Mutant, Results]] = []
    for mutant, results in singles:
        for at, (earlier, theirs) in enumerate(waiting):
            owners = first_to_show(theirs, results)
            modules = {it["file"].split("/")[0] for it in (earlier, mutant)}
            if len(modules) == 2 and len(set(owners.values())) == 2:
                del waiting[at]
                yield earlier, mutant, owners
                break
        else:
            waiting.append((mutant, results))


def is_told_apart(results: Results, owners: dict[str, int]) -> bool:
    """Two causes, and nine in ten of each mutant's cases in one of its own."""
    homes = set()
    for owner in 0, 1:
        own = [case for case in results["cases"] if owners.get(case["name"]) == owner]
        home, count = Counter(case.get("cause") for case in own).most_common(1)[0]
        if 10 * count >= 9 * len(own):
            homes.add(home)
    return len(results["causes"]) == len(homes) == 2


def main(project: MutantProject) -> None:
    project.require_passing()
    singles = list(islice(caught(project), SINGLES))
    pairs = list(islice(unrelated_pairs(singles), PAIRS))
    if (len(singles), len(pairs)) != (SINGLES, PAIRS):
        sys.exit("too few mutants were caught. Try another seed")

    causes = [len(results["causes"]) for _, results in singles]
    groups = statistics.median(len(results["groups"]) for _, results in singles)
    median, few = statistics.median(causes), sum(count <= 3 for count in causes)
    print(
        f"| Any one change | Median {median:g} cause, from {groups:g} groups. "
        f"Of {SINGLES} mutants, {causes.count(1)} make one and {few} at most three |"
    )
    together = [(run(project, one, other), owners) for one, other, owners in pairs]
    two = sum(len(results["causes"]) == 2 for results, _ in together if results)
    apart = sum(is_told_apart(results, owners) for results, owners in together if results)
    print(
        f"| Two unrelated changes | Of {PAIRS} pairs, {two} make two causes, "
        f"and in {apart} those are the two changes |"
    )
    if median > 1 or 10 * few < 9 * SINGLES or 10 * two < 9 * PAIRS:
        sys.exit("FAILED: wanted a median of 1, at most 3 in 90%, and 2 in 90% of pairs")


if __name__ == "__main__":
    main(MutantProject(sys.argv[1], Path(sys.argv[2])))

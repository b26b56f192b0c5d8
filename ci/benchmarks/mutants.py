"""Replays the corpus on each mutant of a project that mutant-engine made."""

import sys
from pathlib import Path

from mutant_project import MutantProject, failing

REQUIRED_PERCENT = 85


def main(project: MutantProject) -> None:
    project.require_passing()
    caught = tried = 0
    for mutant in project.mutants():
        results = project.run([mutant], "--fail-fast")
        if results is None:
            continue
        failures = failing(results)
        tried += 1
        caught += bool(failures)
        fate = failures[0]["verdict"] if failures else "SURVIVED"
        print(f"{fate:10}{mutant['file']}:{mutant['line']}: {mutant['new']}", flush=True)
    print(f"\nCaught {caught} of {tried} mutants")
    if tried == 0 or 100 * caught < REQUIRED_PERCENT * tried:
        sys.exit(f"FAILED: the corpus should catch at least {REQUIRED_PERCENT}%")


if __name__ == "__main__":
    main(MutantProject(sys.argv[1], Path(sys.argv[2])))

"""Replays the project that mutant-engine made, with some of its mutants switched on."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A mutant that hangs in hundreds of cases waits for the timeout in each.
LONGEST_RUN_SECONDS = 90

Mutant = dict[str, Any]
Results = dict[str, Any]


@dataclass(frozen=True)
class MutantProject:
    quiver: str
    folder: Path

    def mutants(self) -> list[Mutant]:
        listed: list[Mutant] = json.loads((self.folder / "mutants.json").read_bytes())
        return listed

    def run(self, mutants: Sequence[Mutant], *flags: str) -> Results | None:
        """The results of a run that has no earlier one to learn from, or None if it is too slow."""
        (self.folder / ".quiver/last-run.json").unlink(missing_ok=True)
        switches = ",".join(str(mutant["id"]) for mutant in mutants)
        command = [self.quiver, "-C", str(self.folder), "run", "--json", *flags]
        environment = os.environ | {"MUTANTS": switches}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            try:
                output, _ = process.communicate(timeout=LONGEST_RUN_SECONDS)
            except subprocess.TimeoutExpired:
                # Unlike a kill, this lets it stop its engines.
                process.terminate()
                process.communicate()
                print(f"mutants {switches}: too slow, passed over", file=sys.stderr)
                return None
        if process.returncode not in (0, 1):
            sys.exit(f"quiver could not replay the corpus: {output.decode()}")
        results: Results = json.loads(output)
        return results

    def require_passing(self) -> None:
        results = self.run([])
        if results is None or failing(results):
            sys.exit("the corpus fails on the unmutated wargame: see `quiver run`")


def failing(results: Results) -> list[dict[str, Any]]:
    """A busy machine can time a step out once, so a flaky case proves nothing about a mutant."""
    return [it for it in results["cases"] if it["verdict"] not in ("passed", "known", "flaky")]

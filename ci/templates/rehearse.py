"""Runs each template's jobs, as far as quiver is concerned: `rehearse.py SCRATCH_FOLDER`."""

import importlib
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEMPLATES = Path(__file__).parent
# There only if something was found.
FINDINGS = ".quiver/findings/"


@dataclass
class Job:
    script: str
    shards: int
    artifacts: list[str]


def read(path: Path) -> Any:
    return importlib.import_module("yaml").safe_load(path.read_text())


def github_jobs() -> Iterator[Job]:
    for path in sorted(TEMPLATES.glob("github/workflows/*.yml")):
        for job in read(path)["jobs"].values():
            steps = job["steps"]
            uploads = [step["with"]["path"] for step in steps if "upload" in step.get("uses", "")]
            yield Job(
                "\n".join(step.get("run", "") for step in steps),
                len(job["strategy"]["matrix"]["shard"]) if "strategy" in job else 1,
                "\n".join(uploads).split(),
            )


def gitlab_jobs() -> Iterator[Job]:
    pipeline = read(TEMPLATES / "gitlab-ci.yml")
    for name, job in pipeline.items():
        if name != "stages" and not name.startswith("."):
            assert job["stage"] in pipeline["stages"], name
            assert all(other in pipeline for other in [job["extends"], *job.get("needs", [])]), name
            artifacts = [*job["artifacts"]["paths"], *job["artifacts"].get("reports", {}).values()]
            yield Job("\n".join(job["script"]), job.get("parallel", 1), artifacts)


def shell(script: str, project: Path, **variables: str) -> None:
    ran = subprocess.run(
        ["bash", "-euc", script],
        cwd=project,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, f"{script}\n{ran.stdout}{ran.stderr}"


def rehearse(jobs: list[Job], project: Path) -> None:
    project.mkdir()
    (project / "quiver.toml").write_text('[engines.draughts]\nbuiltin = "draughts"\n')
    shell("quiver record --games 5 --steps 6 --seed 1 && quiver bug new 'An example'", project)
    for job in jobs:
        for shard in range(1, job.shards + 1):
            index, total = str(shard), str(job.shards)
            names = {
                "SHARD": index,
                "SHARDS": total,
                "CI_NODE_INDEX": index,
                "CI_NODE_TOTAL": total,
            }
            shell(job.script, project, EXPLORE_SECONDS="1", **names)
        for artifact in job.artifacts:
            assert artifact == FINDINGS or any(project.glob(artifact)), f"no {artifact}"
    print(f"{project.name}: {len(jobs)} jobs ran")


rehearse(list(github_jobs()), Path(sys.argv[1], "github"))
rehearse(list(gitlab_jobs()), Path(sys.argv[1], "gitlab"))

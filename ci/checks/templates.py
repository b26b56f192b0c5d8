"""Runs each template's scripts: `templates.py TEMPLATES QUIVER SCRATCH_FOLDER`."""

import hashlib
import importlib
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEMPLATES, QUIVER, SCRATCH = map(Path, sys.argv[1:])
# There only if something was found.
FINDINGS = ".quiver/findings/"
UNSET = dict.fromkeys(["QUIVER_ARCHIVE", "QUIVER_SHA256", "QUIVER_GIT", "QUIVER_REV"], "")
FIRST_ON_NODE_24 = {"cache": 5, "checkout": 5, "download-artifact": 7, "upload-artifact": 6}
# Stands in for a build of minutes. It fails where the game's toolchain would be used.
CARGO = f"""#!/bin/sh
[ ! -e quiver.toml ] || exit 1
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && ln -s '{QUIVER}' "$2/bin/quiver"
"""


@dataclass
class Job:
    script: str
    shards: int
    artifacts: list[str]


def read(path: Path) -> Any:
    return importlib.import_module("yaml").safe_load(path.read_text())


def github_install() -> str:
    steps = read(TEMPLATES / "github/actions/quiver/action.yml")["runs"]["steps"]
    script = "".join(step.get("run", "") for step in steps)
    return f'(\n{script})\nPATH=$(cat "$GITHUB_PATH"):$PATH'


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


def gitlab_install() -> str:
    return "\n".join(read(TEMPLATES / "gitlab-ci.yml")[".quiver"]["before_script"])


def gitlab_jobs() -> Iterator[Job]:
    pipeline = read(TEMPLATES / "gitlab-ci.yml")
    for name, job in pipeline.items():
        if name not in ["workflow", ".quiver"]:
            assert name.startswith("quiver-") and "stage" not in job, f"{name} may clash"
            assert all(other in pipeline for other in [job["extends"], *job.get("needs", [])]), name
            kept = job.get("artifacts", {})
            artifacts = [*kept.get("paths", []), *kept.get("reports", {}).values()]
            yield Job("\n".join(job["script"]), job.get("parallel", 1), artifacts)


def shell(script: str, project: Path, variables: dict[str, str], complaint: str = "") -> None:
    """Runs a script as on a fresh runner. It must succeed, or else fail with the complaint."""
    temporary = tempfile.mkdtemp(dir=SCRATCH)
    runner = {
        "RUNNER_TEMP": temporary,
        "TMPDIR": temporary,
        "GITHUB_PATH": f"{temporary}/path",
        "PATH": f"{SCRATCH}/bin:/usr/bin:/bin",
    }
    ran = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=project,
        env=os.environ | runner | UNSET | variables,
        capture_output=True,
        text=True,
    )
    output = ran.stdout + ran.stderr
    assert (ran.returncode != 0) == bool(complaint) and complaint in output, f"{script}\n{output}"


def make_archive() -> dict[str, str]:
    path = SCRATCH / "quiver.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        link = tarfile.TarInfo("quiver-0-linux/bin/quiver")
        link.type, link.linkname = tarfile.SYMTYPE, str(QUIVER)
        archive.addfile(link)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return {"QUIVER_ARCHIVE": path.as_uri(), "QUIVER_SHA256": digest}


def rehearse(install: str, jobs: list[Job], project: Path) -> None:
    project.mkdir()
    subprocess.check_output([QUIVER, "init", "--language", "python"], cwd=project)
    archive = make_archive()
    shell(install, project, {}, "Name an archive")
    shell(install, project, archive | {"QUIVER_SHA256": "0" * 64}, "did NOT match")
    begin = "quiver record --games 8 --seed 1 && quiver bug new 'An example'"
    shell(f"{install}\n{begin}", project, {"QUIVER_GIT": "address", "QUIVER_REV": "tag"})
    for job in jobs:
        for shard in range(1, job.shards + 1):
            index, total = str(shard), str(job.shards)
            names = {
                "SHARD": index,
                "SHARDS": total,
                "CI_NODE_INDEX": index,
                "CI_NODE_TOTAL": total,
                "EXPLORE_SECONDS": "1",
            }
            shell(f"{install}\n{job.script}", project, archive | names)
        for artifact in job.artifacts:
            assert artifact == FINDINGS or any(project.glob(artifact)), f"no {artifact}"
    print(f"{project.name}: {len(jobs)} jobs ran")


def check_what_only_the_services_would_show() -> None:
    for path in TEMPLATES.glob("github/**/*.yml"):
        text = path.read_text()
        assert "vars." not in text, f"a fork's pull request would break {path.name}"
        for action, version in re.findall(r"uses: actions/([\w-]+)\S*@v(\d+)", text):
            assert int(version) >= FIRST_ON_NODE_24[action], f"{action} is old in {path.name}"
        if "runs-on" in text:
            assert read(path)["defaults"]["run"]["shell"] == "bash", f"Windows breaks {path.name}"
        assert "actions/cache@" not in text, f"a failing job would cache nothing in {path.name}"
    pipeline = read(TEMPLATES / "gitlab-ci.yml")
    assert pipeline[".quiver"]["cache"].get("when") == "always", "a failing job would cache nothing"
    first = pipeline["workflow"]["rules"][0]
    is_refused = "$CI_OPEN_MERGE_REQUESTS" in first.get("if", "") and first["when"] == "never"
    assert is_refused, "a push to a merge request would start two pipelines"


check_what_only_the_services_would_show()
(SCRATCH / "bin").mkdir()
(SCRATCH / "bin/cargo").write_text(CARGO)
(SCRATCH / "bin/cargo").chmod(0o755)
rehearse(github_install(), list(github_jobs()), SCRATCH / "github")
rehearse(gitlab_install(), list(gitlab_jobs()), SCRATCH / "gitlab")

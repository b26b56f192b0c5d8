"""Carries two corpora over changes to their games as a developer would, and prints what it took.

Usage: upkeep.py QUIVER ENGINES SCRATCH GAME[:CHANGE]...
ENGINES is the folder of the programs that ci/benchmarks/upkeep builds.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
QUIVER, ENGINES, SCRATCH = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
BASELINE = Path(__file__).with_name("upkeep-baseline.json")
# One in so many of the wargame's cases is taken, by its name, so new cases shift no others.
SAMPLE = 10
SCREEN = 24
# Where each game's accident shows first.
ACCIDENT = {"wargame": r"/state/weather", "bazaar": r"/state/traders/\w+/(fame|renown)"}

Report = dict[str, Any]


@dataclass(frozen=True)
class Change:
    name: str
    title: str
    command: str = "repair"
    needs_accept: bool = False
    # The wargame is respelt by sed, on the way out and on the way in.
    replies: str = ""
    requests: str = ""


CHANGES = {
    "wargame": [
        Change(
            "renamed",
            "The member `at` becomes `location`",
            "migrate --rename /state/**/at=location",
            replies='s/"at":/"location":/g',
            requests='s/"location":/"at":/g',
        ),
        Change(
            "rephased",
            "A phase is renamed",
            "migrate --phase land-movement=marching",
            replies='s/"phase":"land-movement/"phase":"marching/',
        ),
        Change(
            "respelt",
            "`march` is spelt `walk`",
            """migrate --decision 'if .do == "march" then .do = "walk" end'""",
            replies='s/"do":"march"/"do":"walk"/g',
            requests='s/"do":"march"/"do":"gone"/;s/"do":"walk"/"do":"march"/',
        ),
        Change("asks-always", "Air rebase is asked for even if no aircraft can fly"),
        Change("takes-forced", "A decision with no alternative is no longer asked for"),
        Change("orders-late", "Standing orders come after the initiative"),
        Change("fewer-moves", "A land action moves 3 units, not 16", needs_accept=True),
        Change("six-is-seven", "A ten-sided die's 6 counts as 7", needs_accept=True),
    ],
    "bazaar": [
        Change(
            "renamed",
            "Two members are renamed",
            "migrate --rename /state/traders/*/gold=coins --rename /state/traders/*/fame=renown",
        ),
        Change("rephased", "A phase is renamed", "migrate --phase trade=market"),
        Change(
            "respelt",
            "`buy` is spelt `purchase`",
            "migrate --decision 'if .buy? // false then {purchase: .buy} end'",
        ),
        Change("confirm", "A purchase must be confirmed"),
        Change("no-idle-loan", "The rich are no longer offered a loan"),
        Change("ship-first", "Shipping comes before borrowing"),
        Change("rationed", "At most 2 goods may be bought, not 3", needs_accept=True),
        Change("toll", "Shipping pays 1 less", needs_accept=True),
    ],
}


class Project:
    """A copy of a game's corpus, under git."""

    def __init__(self, game: str, name: str) -> None:
        self.game, self.folder, self.changes = game, SCRATCH / f"{game}-{name}", ""
        self.folder.mkdir()
        self.switch(None)
        recorded = SCRATCH / f"{game}-recorded/saved-games"
        if name != "recorded":
            shutil.copytree(recorded, self.folder / "saved-games")
        elif game == "wargame":
            shutil.copytree(ROOT / "saved-games/wargame", recorded / "wargame")
            for case in self.cases():
                if zlib.crc32(case.encode()) % SAMPLE:
                    self.remove(case)
            # The ledger stays behind, so the cases of open bugs would fail for want of it.
            for failed in self.failing():
                self.remove(failed["name"])
        else:
            self.changes = "bot"
            self.quiver("record --games 8 --seed 1")

    def cases(self) -> list[str]:
        corpus = self.folder / "saved-games"
        plays = sorted(corpus.glob("**/*.jsonl"))
        return [play.relative_to(corpus).with_suffix("").as_posix() for play in plays]

    def remove(self, case: str) -> None:
        for file in (self.folder / "saved-games").glob(f"{case}.*"):
            file.unlink()

    def switch(self, change: Change | None, *, accident: bool = False) -> None:
        self.changes = "+".join([change.name if change else "", "accident" if accident else ""])
        stages = [shlex.quote(str(ENGINES / self.game))]
        if change and change.requests:
            stages.insert(0, f"sed -u {shlex.quote(change.requests)}")
        if change and change.replies:
            stages.append(f"stdbuf -oL sed {shlex.quote(change.replies)}")
        setups = "setups = [{ rounds = 40 }]" if self.game == "bazaar" else ""
        command = json.dumps(["sh", "-c", " | ".join(stages)])
        table = f"[engines.{self.game}]\ncommand = {command}\nstep_timeout = 60\n{setups}\n"
        (self.folder / "quiver.toml").write_text(table)

    def output(self, *command: str) -> str:
        environment = os.environ | {"CHANGES": self.changes}
        ran = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        if ran.returncode not in (0, 1, 3):
            sys.exit(f"{shlex.join(command)} failed in {self.folder}:\n{ran.stdout}{ran.stderr}")
        return ran.stdout

    def quiver(self, line: str) -> Report:
        report: Report = json.loads(self.output(QUIVER, *shlex.split(line), "--json"))
        return report

    def failing(self) -> list[Report]:
        return [case for case in self.quiver("run")["cases"] if case["verdict"] != "passed"]

    def decisions(self, case: str = "**/*") -> int:
        plays = (self.folder / "saved-games").glob(f"{case}.jsonl")
        return sum(play.read_text().count('\n{"decision"') for play in plays)

    def edit_assertions(self, migrated: Report) -> None:
        """Renames `at` in the `assert` lines that `migrate` lists and leaves to the developer."""
        mentions = [it for it in migrated["mentions"] if it.startswith("saved-games/")]
        for play in {self.folder / mention.partition(": ")[0] for mention in mentions}:
            lines = play.read_text().splitlines(keepends=True)
            play.write_text("".join(map(with_location, lines)))

    def makers(self, case: str) -> list[set[str]]:
        """Who was to act before each step, the first of which is step 1."""
        text = self.output(QUIVER, "textconv", f"saved-games/{case}.expected.zst")
        lines = [line for line in text.splitlines() if line.startswith("step")]
        return [set(re.split(", | and | or ", line.partition(", by ")[2])) for line in lines]

    def shows_accident(self, case: Report) -> bool:
        return any(re.match(ACCIDENT[self.game], it["path"]) for it in case.get("changes", []))


def with_location(line: str) -> str:
    return re.sub(r'(?<=[."])at\b', "location", line) if line.startswith('{"assert"') else line


def stem(case: Report) -> str:
    """A renamed phase moves cases to other folders."""
    return Path(case["name"]).name


def changed_hands(before: Project, after: Project, repaired: Report) -> int:
    """How many of a case's kept decisions are now another player's."""
    old, new = before.makers(repaired["case"]), after.makers(repaired["case"])
    edits = repaired["edits"]
    pairs = [(it["old_step"], it["new_step"]) for it in edits if it["kind"] == "move"]
    unedited = [
        sorted(set(range(1, len(makers) + 1)) - {edit.get(side) for edit in edits})
        for side, makers in (("old_step", old), ("new_step", new))
    ]
    pairs += zip(unedited[0], unedited[1], strict=True)
    return sum(old[then - 1].isdisjoint(new[now - 1]) for then, now in pairs)


def accident_beside(project: Project, change: Change) -> tuple[int, int]:
    """Of the cases that the accident touches, how many still fail if it came with the change.

    `project` has been carried over the change alone, and so tells which cases those are.
    """
    without = {case["name"]: case.get("changes") for case in project.failing()}
    project.switch(change, accident=True)
    differing = [
        case for case in project.failing() if case.get("changes") != without.get(case["name"])
    ]
    touched = {stem(case) for case in differing if project.shows_accident(case)}
    beside = Project(project.game, f"{change.name}-accident")
    for case in beside.cases():
        if Path(case).name not in touched:
            beside.remove(case)
    beside.switch(change, accident=True)
    beside.quiver(change.command)
    # The developer accepts every cause in which the accident is not to be seen.
    while True:
        failing = beside.failing()
        noticed = {case["cause"] for case in failing if beside.shows_accident(case)}
        meant = {case["cause"] for case in failing} - noticed
        flags = " ".join(f"--cause {cause}" for cause in meant)
        if not (meant and beside.quiver(f"accept {flags}")["accepted"]):
            return len({stem(case) for case in failing}), len(touched)


def must_be_read(project: Project, case: Report) -> bool:
    """Whether no edit could keep what the case expected.

    An assertion may be about a step that is gone, and a play may begin or end on a position that
    the game no longer stops at.
    """
    ends = (0, project.decisions(case["name"]))
    return case["verdict"] == "violated" or (case["verdict"] == "diverged" and case["step"] in ends)


def measure(recorded: Project, change: Change) -> Report:
    project = Project(recorded.game, change.name)
    project.switch(change)
    failed = len(project.failing())
    commands = f"`{change.command.split()[0]}`"
    report = project.quiver(change.command)
    if change.name == "renamed":
        project.edit_assertions(report)
    repaired = report.get("repaired", [])
    # A case that is left alone counts as lost whole.
    lost = sum(project.decisions(case["case"]) for case in report["declined"])
    edits = Counter(edit["kind"] for case in repaired for edit in case["edits"])
    if change.needs_accept:
        # Here no decision goes because the game takes it unasked, so every one that goes is lost.
        lost += edits["drop"] + edits["replace"]
        project.quiver("run")
        project.quiver("accept --all")
        commands += ", `accept`"
    else:
        lost += report.get("lost", 0)
    left = project.failing()
    unexplained = [case["name"] for case in left if not must_be_read(project, case)]
    print(f"{change.name}: {dict(edits)}; unexplained: {unexplained}", file=sys.stderr)
    caught, touched = accident_beside(project, change)
    sent, played = (sum(case[member] for case in repaired) for member in ("sent", "decisions"))
    row = {
        "failing": failed,
        "kept": round(100 * (1 - lost / recorded.decisions()), 1),
        "replays": round(sent / max(played, 1), 1),
        "to_read": len(left) - len(unexplained),
        "unexplained": len(unexplained),
        "changed_hands": sum(changed_hands(recorded, project, case) for case in repaired),
        "accidents_missed": touched - caught,
    }
    cells = [recorded.game, change.title, failed, commands, f"{row['kept']}%", row["replays"] or ""]
    cells += [row["to_read"], row["unexplained"], f"{caught} of {touched}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return row


def steps_back(name: str, row: Report, baseline: Report) -> list[str]:
    counts = ("to_read", "unexplained", "changed_hands", "accidents_missed")
    worse = [member for member in counts if row[member] > baseline[member]]
    worse += ["kept"] if row["kept"] < baseline["kept"] else []
    worse += ["replays"] if row["replays"] > 1.2 * baseline["replays"] else []
    # A change that fails no case measures nothing.
    worse += ["failing"] if row["failing"] == 0 else []
    return [f"{name}: {member} is {row[member]}, and was {baseline[member]}" for member in worse]


def measure_diff() -> bool:
    project = Project("bazaar", "diff")
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    project.output(*git, "init")
    project.quiver("init")
    project.output(*git, "add", ".")
    project.output(*git, "commit", "--no-gpg-sign", "--message=Record")
    before = project.decisions()
    project.switch(Change("no-idle-loan", ""))
    project.quiver("repair")
    lines = len(project.output(QUIVER, "diff", "HEAD").splitlines())
    textconv = f"diff.quiver.textconv={shlex.quote(QUIVER)} textconv"
    patch = project.output(*git, "-c", textconv, "diff", "saved-games").splitlines()
    changed = sum(line[:1] in "+-" and line[:3] not in ("+++", "---") for line in patch)
    print(
        f"\nWith {before - project.decisions()} passes dropped from 8 games, `quiver diff` prints "
        f"{lines} lines, and `git diff` shows {changed} changed lines."
    )
    return lines <= SCREEN


def main() -> None:
    print("| Game | Change | Cases failing | Commands | Decisions kept | Replays ", end="")
    print("| Left to read | Left otherwise | Accident caught |\n" + "| --- " * 9 + "|")
    rows: dict[str, Report] = {}
    for game, _, only in (argument.partition(":") for argument in sys.argv[4:]):
        recorded = Project(game, "recorded")
        size = f"{len(recorded.cases())} cases of {recorded.decisions()} decisions"
        print(f"{game}: {size}", file=sys.stderr)
        by_name = {change.name: change for change in CHANGES[game]}
        changes = [by_name[name] for name in only.split(",")] if only else CHANGES[game]
        rows |= {f"{game}:{change.name}": measure(recorded, change) for change in changes}
    baseline = json.loads(BASELINE.read_text())
    if os.environ.get("UPDATE"):
        baseline |= rows
        lines = [
            f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in sorted(baseline.items())
        ]
        BASELINE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    worse = [line for name, row in rows.items() for line in steps_back(name, row, baseline[name])]
    if "bazaar" in sys.argv[4:] and not measure_diff():
        worse.append("`quiver diff` no longer fits a screen")
    if worse:
        sys.exit("\n".join(["FAILED: a step back from the baseline", *worse]))


if __name__ == "__main__":
    main()

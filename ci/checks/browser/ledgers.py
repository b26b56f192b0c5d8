"""Writes bugs.csv, releases.csv and notes.md of invented data: `ledgers.py crowded|thousands`."""

import sys
from pathlib import Path

WIDE_PHASES = [
    "supply",
    "WWW-MMM-" * 8,
    "海戦の索敵と航空攻撃と対空砲火と撤退と帰港と補給",
    "strategic-bombardment-interception",
]
NOTES = """\
| Scenario | Played | Finished | Abandoned | Crashed | Reloaded | Remarks |
| :-- | :-: | --: | --- | --- | --- | --- |
| Occident | 12 | 9 | 2 | 1 | 30 | Unremarkable |
"""


def crowded() -> list[str]:
    """Bugs in every month of a year and in many years before, under long and wide names."""
    years = [f"{year}-01-01" for year in range(1996, 2011)]
    months = [f"2011-{month:02}-01" for month in range(1, 13)]
    days = ["", *years, *months, *["2011-12-02"] * 120]
    return [
        *(f"{'Long' * 30},{phase},{day}," for phase in WIDE_PHASES for day in days),
        f"{'Mended' * 30},{WIDE_PHASES[1]},2011-12-01,2011-12-02",
        "היחידה HQ נעלמת מהמפה,supply,2011-12-01,",
    ]


def thousands() -> list[str]:
    """5,000 open bugs and 1,000 fixes, in 100 phases."""
    return [
        f"Invented bug {number}: cargo stays aboard after the fleet reaches port,"
        f"stage-{number % 10}/phase-{number % 100},"
        f"{2008 + number % 4}-{1 + number % 11:02}-{1 + number % 28:02},"
        + (f"2011-12-{1 + number % 28:02}" if number >= 5000 else "")
        for number in range(6000)
    ]


bugs = {"crowded": crowded, "thousands": thousands}[sys.argv[1]]()
rows = "".join(f"{number},{row}\n" for number, row in enumerate(bugs))
Path("bugs.csv").write_text(f"id,title,phase,reported,closed\n{rows}", encoding="utf-8")
releases = "".join(f"WWWWWWWWWWWWWW-{day},2011-12-{day:02}\n" for day in (3, 4, 5, 30, 31))
Path("releases.csv").write_text(f"version,date\n{releases}", encoding="utf-8")
Path("notes.md").write_text(NOTES, encoding="utf-8")

"""Checks that the JSON of a `quiver run` or `quiver audit` shows the failures that it should."""

import argparse
import json
import pathlib
import sys
from typing import Any


def faults(outcome: dict[str, Any], wanted: argparse.Namespace) -> list[str]:
    failed = [case for case in outcome["cases"] if case["verdict"] != "passed"]
    print(f"{len(failed)} failed" + "".join(f"; for example {brief(case)}" for case in failed[:1]))
    found = [f"unexpected: {brief(case)}" for case in failed if not is_wanted(case, wanted)]
    if len(failed) < wanted.at_least:
        found.append(f"at least {wanted.at_least} should have failed")
    if outcome.get("checks", {}).get("undo") == "not-offered":
        found.append("undo was not checked")
    return found


def is_wanted(case: dict[str, Any], wanted: argparse.Namespace) -> bool:
    paths = [change["path"] for change in case.get("changes", [])]
    on_path = bool(paths) and all(path.startswith(wanted.path or "") for path in paths)
    return bool(case["verdict"] == wanted.verdict) and (on_path or wanted.path is None)


def brief(case: dict[str, Any]) -> str:
    detail = json.dumps(case.get("changes") or case.get("message"), ensure_ascii=False)
    return f"{case['name']} {case['verdict']} at step {case.get('step')}: {detail:.300}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outcome", type=pathlib.Path)
    parser.add_argument("--at-least", type=int, default=0, help="how many cases must fail")
    parser.add_argument("--verdict", help="the verdict of every failure; by default none may fail")
    parser.add_argument("--path", help="what every changed path must start with")
    wanted = parser.parse_args()
    sys.exit("\n".join(faults(json.loads(wanted.outcome.read_bytes()), wanted)) or None)


if __name__ == "__main__":
    main()

"""Prints a Freeciv save as JSON, with the columns of its tables by name."""

import csv
import gzip
import json
import sys

state: dict[str, dict[str, object]] = {}
with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
    for line in lines:
        key, _, value = line.rstrip("\n").partition("=")
        if line.startswith("["):
            section = state[key.strip("[]")] = {}
        elif value.startswith("{"):
            rows = [value[1:], *iter(lines.readline, "}\n")]
            section[key] = list(csv.DictReader(rows, escapechar="\\"))
        elif key:
            section[key] = value
print(json.dumps(state))

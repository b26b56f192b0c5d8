"""Builds the wargame with a seeded sample of mutants, each switched on by the variable MUTANTS.

mutant-engine runs this in a scratch copy of the repository, whose sources it changes. A mutant
is a second copy of one function's body with one edit in it. It prints the mutants as JSON.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

SOURCE = Path("engine/wargame/src")
RULES = ["air", "economy", "ferry", "game", "land", "naval", "politics", "route", "sequence"]
# The sources are formatted, so spaces tell an operator from a generic, a reference or a closure.
EDITS = {
    r"(?<=\s)==(?=\s)": "!=",
    r"(?<=\s)!=(?=\s)": "==",
    r"(?<=\s)<(?=\s)": "<=",
    r"(?<=\s)<=(?=\s)": "<",
    r"(?<=\s)>(?=\s)": ">=",
    r"(?<=\s)>=(?=\s)": ">",
    r"(?<=\s)&&(?=\s)": "||",
    r"(?<=\s)\|\|(?=\s)": "&&",
    r"(?<=\s)\+(?=\s)": "-",
    r"(?<=\s)[-*](?=\s)": "+",
    r"(?<=\s)/(?=\s)": "*",
    r"\+=": "-=",
    r"-=": "+=",
    r"(?<=[\s(])!(?=[\w(])": "",
    r"\btrue\b": "false",
    r"\bfalse\b": "true",
    r"(?<=\.)min(?=\()": "max",
    r"(?<=\.)max(?=\()": "min",
    r"(?<=\.)any(?=\()": "all",
    r"(?<=\.)all(?=\()": "any",
    r"(?<![\w.])\d+(?![\w.])": r"(\g<0> + 1)",
    r"(?m)(?<=^ {8})[a-z][\w.]* = [^\n]*;$": "",
}
# Invariants check the rules, and decide nothing in a game.
FUNCTION = re.compile(
    r"(?ms)^( *)(?:pub(?:\(\w+\))? )?fn (?!invariants\b)(\w+)([^{;]*)\{\n(.*?)^\1\}"
)
NOT_CODE = re.compile(r'(?s)"(?:\\.|[^"\\])*"|//[^\n]*|#\[cfg\(test\)\]\nmod \w+ \{.*')
SWITCH = """
fn mutant(id: &str) -> bool {
    static ON: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| std::env::var("MUTANTS").unwrap_or_default());
    !ON.is_empty() && ON.split(',').any(|on| on == id)
}
"""
# About a tenth of the edits do not compile.
SPARE = 1.4


@dataclass(frozen=True)
class Mutant:
    file: Path
    function: str
    body: tuple[int, int]
    gives_iterator: bool
    span: tuple[int, int]
    replacement: str
    line: int
    old: str
    new: str


def mutants_of(file: Path, source: str) -> Iterator[Mutant]:
    code = NOT_CODE.sub(lambda found: re.sub(r"[^\n]", "_", found[0]), source)
    for function in FUNCTION.finditer(code):
        for pattern, template in EDITS.items():
            for edit in re.compile(pattern).finditer(code, *function.span(4)):
                start, end = edit.span()
                before = source[source.rfind("\n", 0, start) + 1 : start]
                after = source[end : source.find("\n", end)]
                replacement = edit.expand(template)
                yield Mutant(
                    file=file,
                    function=function[2],
                    body=function.span(4),
                    gives_iterator="-> impl Iterator" in function[3],
                    span=(start, end),
                    replacement=replacement,
                    line=source.count("\n", 0, start) + 1,
                    old=(before + source[start:end] + after).strip(),
                    new=(before + replacement + after).strip(),
                )


def rank(seed: str, mutant: Mutant) -> bytes:
    """A shuffle that edits elsewhere in the game do not disturb."""
    name = f"{seed} {mutant.file} {mutant.function} {mutant.old} {mutant.new}"
    return hashlib.sha256(name.encode()).digest()


def switched(source: str, mutants: dict[int, Mutant]) -> str:
    """The source with a branch for each mutant. Each line of a branch ends with its number."""
    by_body: dict[tuple[int, int], list[int]] = defaultdict(list)
    for number, mutant in mutants.items():
        by_body[mutant.body].append(number)
    for (start, end), numbers in sorted(by_body.items(), reverse=True):
        # Two copies of a closure have two types, which the branches of an `if` may not.
        is_iterator = mutants[numbers[0]].gives_iterator
        left, right = ("Vec::from_iter({", "}).into_iter()") if is_iterator else ("", "")
        branches = ""
        for number in numbers:
            mutant = mutants[number]
            body = source[start : mutant.span[0]] + mutant.replacement
            body += source[mutant.span[1] : end]
            branch = f'if crate::mutant("{number}") {{ {left}\n{body}{right} }} else\n'
            branches += branch.replace("\n", f" // mutant {number}\n")
        source = f"{source[:start]}{branches}{{ {left}\n{source[start:end]}{right} }}{source[end:]}"
    return source


def unviable(command: str, sources: dict[Path, str], mutants: dict[int, Mutant]) -> set[int]:
    """Compiles them all, and names those that the compiler objects to."""
    for file, source in sources.items():
        own = {number: mutant for number, mutant in mutants.items() if mutant.file == file}
        file.write_text(switched(source, own), encoding="utf-8")
    cargo = ["cargo", command, "--release", "--package", "quiver-wargame", "--message-format=json"]
    built = subprocess.run(cargo, capture_output=True, text=True, check=False)
    messages = [json.loads(line).get("message", {}) for line in built.stdout.splitlines()]
    errors = [message["rendered"] for message in messages if message.get("level") == "error"]
    blamed = {int(number) for error in errors for number in re.findall(r"// mutant (\d+)", error)}
    if built.returncode != 0 and not blamed:
        sys.exit(f"the wargame does not build:\n{''.join(errors)}{built.stderr}")
    return blamed


def main(seed: str, count: str) -> None:
    files = [file for module in RULES for file in sorted((SOURCE / module).rglob("*.rs"))]
    sources = {file: file.read_text(encoding="utf-8") for file in files if "tests" not in str(file)}
    with (SOURCE / "lib.rs").open("a", encoding="utf-8") as lib:
        lib.write(SWITCH)
    pool = [mutant for file, source in sources.items() for mutant in mutants_of(file, source)]
    pool.sort(key=lambda mutant: rank(seed, mutant))
    drawn = dict(enumerate(pool[: int(int(count) * SPARE)], start=1))
    # A check is quicker, but only a build finds arithmetic that is sure to overflow.
    for command, most in ("check", len(drawn)), ("build", int(count)):
        while blamed := unviable(command, sources, dict(islice(drawn.items(), most))):
            drawn = {number: mutant for number, mutant in drawn.items() if number not in blamed}
    drawn = dict(islice(drawn.items(), int(count)))
    print(f"Built {len(drawn)} of {len(pool)} possible mutants", file=sys.stderr)
    listed = [
        {
            "id": number,
            "file": mutant.file.relative_to(SOURCE).as_posix(),
            "line": mutant.line,
            "function": mutant.function,
            "old": mutant.old,
            "new": mutant.new,
        }
        for number, mutant in drawn.items()
    ]
    print(json.dumps(listed, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])

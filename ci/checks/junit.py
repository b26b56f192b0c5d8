"""Checks what `ci/checks/junit` made: `junit.py XML LOG SUMMARY`."""

import importlib
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

MARKUP = "<script>ran=1</script>"


def check_junit(path: Path) -> None:
    """ElementTree reads with expat, which rejects every character that XML 1.0 forbids."""
    report = ElementTree.parse(path).getroot()
    tests = report.findall("testsuite/testcase")
    assert len({(test.get("classname"), test.get("name")) for test in tests}) == len(tests) == 5
    assert all(len(test) <= 1 for test in tests), "a test has two results"
    for element in [report, *report, *tests]:
        assert re.fullmatch(r"\d+\.\d+", element.attrib["time"])
    for count, tag, wanted in ("failures", "failure", 2), ("errors", "error", 1):
        assert int(report.attrib[count]) == len(report.findall(f".//{tag}")) == wanted
    for result in report.findall("testsuite/testcase/*"):
        assert result.attrib["message"] in (result.text or ""), "GitLab reads only the body"
    crash = report.findtext(".//error", "")
    for spelt_out in MARKUP, "]]>&", r"\u{0}", r"\u{1b}", r"\u{fffe}\u{ffff}":
        assert spelt_out in crash, f"no {spelt_out} in {crash}"
    [known] = report.findall(".//skipped")
    assert re.match(r"known bug \w+: </title>", known.attrib["message"])


def check_log(path: Path) -> None:
    """GitHub's runner obeys `::` after any indent, and `##[` anywhere."""
    log = path.read_text()
    assert "##[" not in log
    commands = [line for line in log.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 2, commands
    for command in commands:
        assert re.match(r"::error file=saved-games/[^,:]+\.jsonl,title=[^,:]+::", command), command


def check_summary(path: Path) -> None:
    """Whatever the engine or a tester wrote must be in a code block."""
    tokens = importlib.import_module("markdown_it").MarkdownIt().parse(path.read_text())
    blocks = [token.content for token in tokens if token.type == "fence"]
    assert len(blocks) == 3, blocks
    assert all(MARKUP in block for block in blocks)
    prose = "".join(token.content for token in tokens if token.type != "fence")
    assert "3 of 5 cases failed" in prose
    assert "<" not in prose, prose


check_junit(Path(sys.argv[1]))
check_log(Path(sys.argv[2]))
check_summary(Path(sys.argv[3]))

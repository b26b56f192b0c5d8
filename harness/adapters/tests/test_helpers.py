"""One set of tests for both helpers, which ci/helper-packages runs on the installed packages."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

HERE = pathlib.Path(__file__).parent
START = {"op": "start"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def apply(decision, **members):
    return {"op": "apply", "decision": decision, **members}


class HelperTests:
    def talk(self, *requests, arguments=()):
        """Sends every request ahead of any reply, as Quiver may."""
        lines = [r if isinstance(r, str) else json.dumps(r, ensure_ascii=False) for r in requests]
        self.process = subprocess.run(
            [self.interpreter, self.probe, *arguments],
            input="".join(line + "\r\n" for line in lines).encode(),
            capture_output=True,
            env=os.environ | ASCII_LOCALE,
            timeout=60,
            check=False,
        )
        lines = self.process.stdout.split(b"\n")[:-1]
        return [json.loads(line.partition(b"@quiver ")[2]) for line in lines]

    def last(self, *requests):
        replies = self.talk(START, *requests)
        self.assertEqual((len(replies), self.process.returncode), (len(requests) + 1, 0))
        return replies[-1]

    def scratch(self, name):
        return pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / name

    def test_hello_lists_exactly_what_the_game_defines(self):
        bare = {"protocol": 1, "name": "Bare", "version": "unknown", "can": []}
        self.assertEqual(self.talk({"op": "hello"}, arguments=["bare"]), [bare])
        can = ["files", "mirror", "picture", "rolls", "save", "seats", "suggest", "undo"]
        full = {"name": "probe", "version": "1.2", "phases": ["a/b"], "marks": ["rolled"]}
        self.assertEqual(self.last({"op": "hello"}), {"protocol": 1, "can": can, **full})

    def test_replies_may_go_to_a_file(self):
        with self.scratch("replies").open("w+b") as replies:
            command = [self.interpreter, self.probe]
            hello = b'{"op":"hello"}\n'
            subprocess.run(command, input=hello, stdout=replies, stderr=subprocess.PIPE, check=True)
            replies.seek(0)
            self.assertIn(b'"protocol":1', replies.read())

    def test_null_and_unknown_members_count_as_absent(self):
        reply = self.last({"op": "start", "setup": None, "seed": None, "seat": None, "new": 1})
        self.assertEqual(reply, {"state": {"setup": {}, "seed": 1}})

    def test_a_refusal_always_has_a_reason(self):
        self.assertEqual(self.last(apply("refuse")), {"refused": "not now"})
        self.assertEqual(self.last(apply("refuse silently")), {"refused": "no reason given"})

    def test_an_exception_is_an_error_with_its_place(self):
        lines = self.probe.read_text(encoding="utf-8").splitlines()
        number = next(n for n, line in enumerate(lines, 1) if "the ferry sank" in line)
        error = self.last(apply("fail"))["error"]
        self.assertTrue(error.endswith(f"the ferry sank at {self.probe.name}:{number}"), error)

    def test_bad_requests_are_errors_and_serving_goes_on(self):
        replies = self.talk(apply(1), "{oops", "", {"op": "dance"}, {"op": "mirror"}, START)
        self.assertEqual([next(iter(reply)) for reply in replies], ["error"] * 4 + ["state"])

    def test_printing_goes_to_the_log(self):
        self.assertEqual(self.last(apply(5), apply("print")), {"state": 5})
        self.assertIn('forged"}\né', self.process.stderr.decode())

    def test_text_and_numbers_come_back_exactly(self):
        text = 'é 战 🎲 \u2028 \\" 12345678901234567890'
        values = [
            text,
            2**64 + 1,
            -(2**53) - 1,
            2**53 - 1,
            0.1234567890123456,
            1e300,
            "é" * 200_000,
        ]
        self.assertEqual(self.last(apply(values)), {"state": values})

    def test_collections_are_written_out(self):
        state = {"seen": [1, 2], "units": {"7": 2**64 + 1}}
        self.assertEqual(self.last(apply("rich")), {"state": state})

    def test_what_would_escape_comparison_is_an_error(self):
        self.assertIn("JSON", self.last(apply("nan"))["error"])
        self.assertIn("observe", self.last(apply("stray"))["error"])

    def test_stored_rolls_replace_drawn_ones_for_one_step(self):
        reply = self.last(apply("roll", rolls=[4, 7, 2]))
        self.assertEqual((reply["state"], reply["marks"]), ([4, 1, 2, 1], ["rolled"]))
        self.assertEqual(reply["rolls"][0], {"for": "attack", "sides": 6, "value": 4})
        self.assertEqual(self.last(apply("roll", rolls=[6] * 9), apply("roll"))["state"], [1] * 4)

    def test_saves_travel_as_text_base64_or_files(self):
        for save, state in [({"save": "é"}, [195, 169]), ({"save_base64": "/wA="}, [255, 0])]:
            self.assertEqual(
                self.talk({"op": "load", **save}, {"op": "save"}), [{"state": state}, save]
            )
        file = str(self.scratch("game.sav"))
        reply = self.last(apply([9]), {"op": "save", "file": file}, {"op": "load", "file": file})
        self.assertEqual(reply, {"state": [9]})

    def test_the_other_optional_requests(self):
        self.assertEqual(self.last(apply(1), apply(2), {"op": "undo"}), {"state": 1})
        self.assertEqual(self.last({"op": "suggest", "seed": 1}), {})
        self.assertEqual(self.last({"op": "suggest", "seed": 2}), {"decision": 0})
        self.assertEqual(self.last(apply("x|o"), {"op": "picture"}), {"text": "x|o"})
        self.assertEqual(self.last(apply("<svg></svg>"), {"op": "picture"}), {"svg": "<svg></svg>"})
        self.assertEqual(self.last({"op": "start", "seat": "red"}), {"state": "red"})
        self.assertEqual(self.talk({"op": "mirror", "setup": 0}), [{"setup": ["setup", 0]}])

    def test_a_journal_survives_a_crash_and_is_never_overwritten(self):
        path = self.scratch("game.jsonl")
        self.talk(START, apply({"journal": str(path)}))
        self.assertIn("error", self.last(apply({"journal": str(path)})))
        self.assertEqual(
            path.read_text(encoding="utf-8"),
            '{"quiver":1,"version":"8.0","setup":{"map":"é"},"seed":7}\n'
            '{"decision":{"gold":18446744073709551617}}\n{"undo":true}\n',
        )
        loaded = path.with_name("game.jsonl.loaded").read_text(encoding="utf-8")
        self.assertEqual(loaded, '{"quiver":1,"version":"8.0","save_base64":"/w=="}\n')


class Python(HelperTests, unittest.TestCase):
    interpreter, probe = sys.executable, HERE / "probe.py"


class JavaScript(HelperTests, unittest.TestCase):
    interpreter, probe = "node", HERE / "probe.mjs"


if __name__ == "__main__":
    unittest.main()

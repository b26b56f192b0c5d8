"""What every helper must do. Usage: conformance.py PROBE COMMAND...

PROBE is the source of a game that does whatever its decision names, such as probes/probe.py, and
COMMAND runs it. The variable QUIVER names the program. A locale with a decimal comma must be
installed as de_DE.UTF-8.
"""

import base64
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
import unittest

PROBE, COMMAND = pathlib.Path(sys.argv[1]), sys.argv[2:]
START = {"op": "start"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
UTF8_LOCALE = {"LC_ALL": "C.UTF-8"}
PATIENCE = 120


def apply(decision, **members):
    return {"op": "apply", "decision": decision, **members}


def encode(*requests):
    lines = [r if isinstance(r, str) else json.dumps(r, ensure_ascii=False) for r in requests]
    return "".join(line + "\r\n" for line in lines).encode()


def decode(output):
    """The default phase is the same as none."""
    replies = [json.loads(line.partition(b"@quiver ")[2]) for line in output.split(b"\n")[:-1]]
    return [{k: v for k, v in reply.items() if (k, v) != ("phase", "play")} for reply in replies]


def environment(more):
    # PYTHONUNBUFFERED would hide a log that is lost in a buffer.
    return {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"} | ASCII_LOCALE | more


class Case(unittest.TestCase):
    def talk(self, *requests, arguments=(), env=None):
        """Sends every request ahead of any reply, as Quiver may."""
        self.process = subprocess.run(
            [*COMMAND, *arguments],
            input=encode(*requests),
            capture_output=True,
            env=environment(env or {}),
            timeout=PATIENCE,
            check=False,
        )
        return decode(self.process.stdout)

    def play(self, *requests, env=None):
        """The replies to these requests, in a game just started."""
        replies = self.talk(START, *requests, env=env)
        outcome = (len(replies), self.process.returncode)
        self.assertEqual(outcome, (len(requests) + 1, 0), self.process.stderr[-2000:])
        return replies[1:]

    def launch(self, *requests, env=None):
        """Both output streams come through one pipe, which shows their order."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = self.enterContext(subprocess.Popen(COMMAND, env=environment(env or {}), **pipes))
        self.addCleanup(process.kill)
        process.stdin.write(encode(*requests))
        process.stdin.flush()
        return process

    def scratch(self, name):
        return pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / name


class Serving(Case):
    def test_hello_lists_exactly_what_the_game_defines(self):
        hello, _, undo = self.talk({"op": "hello"}, START, {"op": "undo"}, arguments=["bare"])
        self.assertEqual(hello, {"protocol": 1, "name": "Bare", "version": "unknown", "can": []})
        self.assertRegex(undo["error"], "(?i)(has no|does not implement) undo")
        can = ["files", "mirror", "picture", "rolls", "save", "seats", "suggest", "undo"]
        full = {"name": "probe", "version": "1.2", "phases": ["a/b"], "marks": ["rolled"]}
        (hello,) = self.play({"op": "hello"})
        self.assertEqual(hello | {"can": sorted(hello["can"])}, {"protocol": 1, "can": can, **full})

    def test_each_reply_is_sent_before_the_next_request_comes(self):
        process = self.launch()
        for seed in (5, 6):
            process.stdin.write(encode({"op": "start", "seed": seed}))
            process.stdin.flush()
            self.assertEqual(decode(process.stdout.readline())[0]["state"]["seed"], seed)

    def test_replies_may_go_to_a_file_and_the_last_request_needs_no_line_feed(self):
        with self.scratch("replies").open("w+b") as replies:
            hello = b'{"op":"hello"}'
            subprocess.run(COMMAND, input=hello, stdout=replies, stderr=subprocess.PIPE, check=True)
            replies.seek(0)
            self.assertIn(b'"protocol":1', replies.read())

    def test_null_and_unknown_members_count_as_absent(self):
        start = {"op": "start", "setup": None, "seed": None, "seat": None, "new": {"op": "x"}}
        self.assertEqual(self.play(start), [{"state": {"setup": {}, "seed": 1}}])

    def test_every_member_of_an_observation(self):
        seen = {"phase": "a/b", "to_act": ["red"], "result": "won", "violations": ["odd"]}
        self.assertEqual(self.play(apply("all")), [{"state": "all", "legal": [], **seen}])

    def test_a_refusal_always_has_a_reason(self):
        replies = self.play(apply("refuse"), apply("refuse silently"))
        self.assertEqual(replies, [{"refused": "not now"}, {"refused": "no reason given"}])

    def test_an_exception_is_an_error_with_its_place(self):
        lines = PROBE.read_text(encoding="utf-8").splitlines()
        number = next(n for n, line in enumerate(lines, 1) if "the ferry sank" in line)
        failed, after = self.play(apply("fail"), apply(1))
        self.assertIn("the ferry sank", failed["error"])
        self.assertRegex(failed["error"], rf" at \S*{re.escape(PROBE.name)}:{number}\b")
        self.assertEqual(after, {"state": 1})

    def test_bad_requests_are_errors_and_serving_goes_on(self):
        bad = ["{oops", '{"op":"start"', '{"op":"start"}]', '{"op":"\\u12', "[" * 100_000, "7"]
        bad += [{"op": "dance"}, {"op": "mirror"}, {"op": "load"}, {}]
        replies = self.talk(apply(1), START, "", " \t", *bad, START)
        kinds = [next(iter(reply)) for reply in replies]
        self.assertEqual(kinds, ["error", "state"] + ["error"] * len(bad) + ["state"])

    def test_a_decision_of_the_wrong_shape_is_an_error_and_not_a_refusal(self):
        for reply in self.play(apply({"integer": "seven"}), apply({"integer": 1.5})):
            self.assertEqual(list(reply), ["error"])

    def test_stored_rolls_replace_drawn_ones_for_one_step(self):
        stored, _, drawn = self.play(
            apply("roll", rolls=[4, 7, 2, 2**32 + 3]), apply("roll", rolls=[6] * 9), apply("roll")
        )
        self.assertEqual((stored["state"], stored["marks"]), ([4, 1, 2, 1], ["rolled"]))
        self.assertEqual(stored["rolls"][0], {"for": "attack", "sides": 6, "value": 4})
        self.assertEqual((drawn["state"], len(drawn["rolls"])), ([1] * 4, 4))

    def test_the_other_optional_requests(self):
        exchanges = [
            (apply("x|o"), {"state": "x|o"}),
            (apply("<svg></svg>\n"), {"state": "<svg></svg>\n"}),
            ({"op": "picture"}, {"svg": "<svg></svg>\n"}),
            ({"op": "undo"}, {"state": "x|o"}),
            ({"op": "picture"}, {"text": "x|o"}),
            ({"op": "suggest", "seed": 1}, {}),
            ({"op": "suggest", "seed": 2}, {"decision": 0}),
            ({"op": "start", "seat": "red"}, {"state": "red"}),
        ]
        requests, replies = zip(*exchanges, strict=True)
        self.assertEqual(self.play(*requests), list(replies))
        self.assertEqual(self.talk({"op": "mirror", "setup": 0}), [{"setup": ["setup", 0]}])


class Values(Case):
    def test_other_alphabets_come_back_exactly_raw_or_escaped(self):
        value = {'é "战"': ['Ж ع 🎲 \u2028 \x85 \\" \0\x01\b\f\n\r\t/\x7f', True, None, {}, []]}
        replies = self.play(apply(value), json.dumps(apply(value)).replace("/", "\\/"))
        self.assertEqual(replies, [{"state": value}] * 2)

    def test_long_lines(self):
        value = ["é\n" * 700_000, list(range(20_000))]
        self.assertTrue(self.play(apply(value), apply(1)) == [{"state": value}, {"state": 1}])

    def test_integers_past_2_to_the_53(self):
        value = ["12345678901234567890", 2**64 + 1, -(2**53) - 1, 2**53 - 1, 10**40 + 1]
        echo, above, below, seed = self.play(
            apply(value),
            apply({"integer": 2**53}),
            apply({"integer": -(2**63)}),
            {"op": "start", "seed": 2**62 + 1},
        )
        self.assertEqual(echo, {"state": value})
        self.assertEqual([above["state"], below["state"]], [2**53 + 1, 1 - 2**63])
        self.assertEqual(seed["state"]["seed"], 2**62 + 1)

    def test_fractions_keep_every_digit_and_their_point_under_a_decimal_comma(self):
        values = [1.5, -0.1, 0.1 + 0.2, 1 / 3, 1e300, 2.5e-7, 1234567.25, 1.7976931348623157e308]
        requests = [apply({"fraction": value}) for value in values]
        comma, *replies = self.play(apply("comma"), *requests, env={"LC_ALL": "de_DE.UTF-8"})
        # Rust has no locale, so there is nothing for its probe to switch on.
        self.assertEqual(comma["state"], "1.5" if PROBE.suffix == ".rs" else "1,5")
        self.assertEqual([float(reply["state"]) for reply in replies], values)
        self.assertIn(b'"state":-0.1}', self.process.stdout)

    def test_collections_are_written_out(self):
        state = {"seen": [1, 2], "units": {"7": {"gold": 2**63 - 1}}}
        self.assertEqual(self.play(apply("rich")), [{"state": state}])

    def test_nan_and_infinity_are_errors(self):
        for reply in self.play(apply("nan"), apply("infinity")):
            self.assertIn("JSON", reply["error"])

    @unittest.skipIf(PROBE.suffix not in (".py", ".mjs", ".c"), "the compiler refuses it")
    def test_a_misspelt_member_of_an_observation_is_an_error(self):
        self.assertIn("observe", self.play(apply("stray"))[0]["error"])

    @unittest.skipIf(PROBE.suffix in (".rs", ".mjs"), "it cannot arise, or Quiver refuses it")
    def test_half_a_character_is_an_error(self):
        self.assertEqual(list(self.play(apply("half"))[0]), ["error"])

    def test_saves_travel_as_text_or_base64(self):
        saves = [b"", "é\r\n\0".encode(), "\ufeffmark".encode(), bytes(range(256))]
        saves += [b"\xff", b"\xff\0", b"\xed\xa0\x80", b"\xc0\x80", b"\xf4\x90\x80\x80", b"a\xc3"]
        requests, replies = [], []
        for save in saves:
            try:
                member = {"save": save.decode()}
            except UnicodeDecodeError:
                member = {"save_base64": base64.b64encode(save).decode()}
            requests += [{"op": "load", **member}, {"op": "save"}]
            replies += [{"state": list(save)}, member]
        self.assertEqual(self.talk(*requests), replies)

    def test_saves_travel_as_files(self):
        file = {"file": str(self.scratch("game.sav"))}
        requests = [apply([255, 10]), {"op": "save", **file}, START, {"op": "load", **file}]
        self.assertEqual(self.play(*requests)[1::2], [{}, {"state": [255, 10]}])


class Log(Case):
    def test_printing_goes_to_the_log(self):
        self.assertEqual(self.play(apply(5), apply("print")), [{"state": 5}] * 2)
        self.assertIn('forged"}\né', self.process.stderr.decode().replace("\r\n", "\n"))

    def output_after_a_full_pipe(self, decision):
        process = self.launch(START, apply(decision))
        process.stdout.readline()
        time.sleep(0.2)
        return process.communicate(timeout=PATIENCE)[0], process.returncode

    def test_a_long_log_comes_whole_before_its_reply(self):
        output, _ = self.output_after_a_full_pipe("chatter")
        self.assertRegex(output[-300:], rb"LAST WORDS\r?\n@quiver ")

    def test_the_end_of_the_log_survives_a_crash(self):
        output, code = self.output_after_a_full_pipe("crash")
        self.assertNotEqual(code, 0)
        self.assertIn(b"LAST WORDS", output[-8192:])


class Journals(Case):
    def test_its_lines_and_that_it_never_overwrites(self):
        path = self.scratch("игра é.jsonl")
        request = apply({"journal": str(path), "line": {"gold": 2**64 + 1}})
        request = json.dumps(request, separators=(",", ":"))
        first, second = self.play(request, request, env=UTF8_LOCALE)
        self.assertEqual((list(first), list(second)), (["state"], ["error"]))
        self.assertEqual(
            path.read_bytes().decode(),
            '{"quiver":1,"version":"8.0","setup":{"map":"é"},"seed":7}\n'
            '{"decision":{"gold":18446744073709551617}}\n{"undo":true}\n',
        )
        loaded = pathlib.Path(f"{path}.loaded").read_bytes()
        self.assertEqual(loaded, b'{"quiver":1,"version":"8.0","save_base64":"/w=="}\n')

    def test_a_kill_loses_no_decision_and_quiver_reads_what_is_left(self):
        path = self.scratch("game.jsonl")
        process = self.launch(START, apply({"endless": str(path)}))
        self.assertIn(b"wrote 40", (line.strip() for line in process.stdout))
        process.kill()
        process.wait()
        header, *lines, _ = path.read_bytes().split(b"\n")
        decisions = [json.loads(line)["decision"] for line in lines]
        self.assertEqual(decisions, list(range(1, max(40, len(lines)) + 1)))

        # A kill seldom falls within a line, so cut one.
        path.write_bytes(b"\n".join([header, *lines[:40]])[:-3])
        path.with_name("quiver.toml").write_text(f"engines.probe.command = {json.dumps(COMMAND)}")
        quiver = [os.environ["QUIVER"], "-C", path.parent]
        added = subprocess.run([*quiver, "add", path], capture_output=True, check=True)
        self.assertIn(b"cut off", added.stderr)
        shown = subprocess.check_output([*quiver, "show", "game", "--json"])
        self.assertEqual(json.loads(shown)["steps"][-1]["decision"], 39)


class Debugging(Case):
    def files(self):
        requests = self.scratch("запросы 1.jsonl")
        requests.write_bytes(encode({"op": "hello"}, START, apply("é"), {"op": "undo"}, apply(3)))
        self.replies = requests.with_name("replies")
        return UTF8_LOCALE | {"QUIVER_REQUESTS": str(requests)}

    def test_requests_come_from_the_file_that_is_named(self):
        replies = self.talk(apply("not this"), env=self.files())
        self.assertEqual((len(replies), replies[2]), (5, {"state": "é"}))

    def test_the_other_variables_mean_nothing_without_it(self):
        env = {"QUIVER_REQUESTS": "", "QUIVER_STOP": "1", "QUIVER_REPLIES": str(self.scratch("r"))}
        self.assertEqual(self.play(apply(1), env=env), [{"state": 1}])
        self.assertEqual(self.process.stderr, b"")

    def test_it_waits_before_the_step_until_enter_is_pressed(self):
        for step in (0, 3):
            env = self.files() | {"QUIVER_STOP": str(step), "QUIVER_WAIT": "1"}
            process = self.launch(env=env | {"QUIVER_REPLIES": str(self.replies)})
            waiting = rf"Process \d+ is waiting before step {step}\."
            self.assertRegex(process.stdout.readline().decode(), waiting)
            time.sleep(0.1)
            self.assertEqual(len(decode(self.replies.read_bytes())), 1 + step)
            process.stdin.write(b"\n")
            process.stdin.flush()
            self.assertEqual((process.wait(PATIENCE), process.stdout.read()), (0, b""))
            self.assertEqual(decode(self.replies.read_bytes())[4:], [{"state": 3}])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

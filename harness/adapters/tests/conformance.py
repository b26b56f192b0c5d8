"""What every helper must do. Usage: conformance.py PROBE COMMAND...

PROBE is the source of a game that does whatever its decision names, such as probes/probe.py, and
COMMAND runs it. The variable QUIVER names the program. A locale with a decimal comma must be
installed as de_DE.UTF-8. The variable TESTS may name some of the tests.
"""

import base64
import json
import os
import pathlib
import re
import select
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


def only(*suffixes, because):
    return unittest.skipIf(PROBE.suffix not in suffixes, because)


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

    def test_a_die_takes_a_stored_face_of_its_own_purpose_first(self):
        faces = {"ba": [5, 2], "xab": [2, 2, 5], "aab": [2, 1, 5], "xy": [2, 5], "abx": [2, 5, 1]}
        stored = {"rolls": [2, 5], "rolls_for": ["a", "b"]}
        replies = self.play(*(apply({"dice": dice}, **stored) for dice in faces))
        self.assertEqual([reply["state"] for reply in replies], list(faces.values()))

    def test_a_die_that_counts_from_zero_is_an_error_even_with_a_stored_face(self):
        for reply in self.play(apply("zero"), apply("zero", rolls=[3])):
            self.assertIn("attack drew 0, but its faces must be 1 to 6", reply["error"])

    @only(".py", ".java", ".rs", because="elsewhere it ends the process")
    def test_a_failure_on_another_thread_is_an_error(self):
        failed, after = self.play(apply("thread"), apply(1))
        self.assertIn("the mill burned", failed["error"])
        self.assertEqual(after, {"state": 1})

    @only(".cs", because="elsewhere a failed assertion is an exception or a crash")
    def test_a_failed_assertion_is_an_error(self):
        self.assertIn("the wall stands", self.play(apply("assert"))[0]["error"])

    @only(".c", because="only C's assertions can open a dialog")
    def test_a_failed_assertion_ends_the_process_with_its_words(self):
        self.assertEqual(len(self.talk(START, apply("assert"))), 1)
        self.assertIn(b"the wall stands", self.process.stderr)

    @only(".py", ".mjs", ".c", ".cs", ".java", ".pas", because="Rust lists its own offers")
    def test_a_game_that_only_loads_is_offered_saves_and_refuses_to_write_one(self):
        file = self.scratch("game.sav")
        file.write_bytes(b"A")
        named = {"file": str(file)}
        requests = [{"op": "hello"}, {"op": "load", **named}, {"op": "save", **named}]
        hello, loaded, saved = self.talk(*requests, arguments=["loads"])
        self.assertEqual((hello["can"], loaded), (["files", "save"], {"state": [65]}))
        self.assertEqual(list(saved), ["refused"])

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


class Asking(Case):
    """A game with a loop of its own. Its state is a number."""

    def exchange(self, *exchanges):
        """Expects of each reply the members that are given."""
        requests, expected = zip(*exchanges, strict=True)
        replies = self.talk(*requests, arguments=["asks"])
        outcome = (len(replies), self.process.returncode)
        self.assertEqual(outcome, (len(requests), 0), self.process.stderr[-2000:])
        for request, members, reply in zip(requests, expected, replies, strict=True):
            self.assertEqual({name: reply.get(name) for name in members}, members, (request, reply))
        return replies

    def test_each_question_is_a_step_with_its_own_dice(self):
        die = {"sides": 6, "value": 4}
        self.exchange(
            (START | {"rolls": [4]}, {"state": 3, "rolls": [{"for": "deal", **die}]}),
            (apply("add", rolls=[4]), {"state": 7, "rolls": [{"for": "add", **die}]}),
            (apply("add"), {"state": 8}),
        )

    def test_a_question_within_a_rule_has_its_phase_and_takes_only_its_choices(self):
        question = {"phase": "retreat", "legal": [10, 20, {"a": 1, "b": [2]}], "rolls": None}
        refused = {"refused": "that is not one of the choices"}
        wrong = [15, "10", None, {"a": 1}, {"a": 1, "b": [3]}, {"a": 1, "b": [2], "c": 3}]
        self.exchange(
            (START, {"state": 0}),
            (apply("attack"), question),
            *((apply(decision), refused) for decision in [*wrong, {"a": True, "b": [2]}]),
            (apply(20), {"state": 20, "phase": None, "legal": None}),
            (apply("attack"), question),
            (apply({"b": [2], "a": 1}), {"state": 50}),
        )

    def test_it_refuses_and_asks_again(self):
        self.exchange(
            (START, {}), (apply("no"), {"refused": "not now"}), (apply("add"), {"state": 1})
        )

    def test_the_game_is_over_when_its_loop_returns(self):
        self.exchange(
            (START, {}),
            (apply("end"), {"state": 0, "result": "over"}),
            (apply("add"), {"refused": "the game is over"}),
            ({"op": "save"}, {"save": "0"}),
            ({"op": "undo"}, {"state": -1}),
            (apply("add"), {"state": 0}),
        )

    def test_other_requests_leave_a_question_open(self):
        replies = self.exchange(
            (START, {}),
            (apply("attack"), {}),
            ({"op": "hello"}, {}),
            ({"op": "save"}, {"save": "0"}),
            ("{oops", {}),
            ({"op": "picture"}, {}),
            (apply(10), {"state": 10}),
        )
        self.assertEqual(sorted(replies[2]["can"]), ["reseed", "save", "undo"])
        self.assertEqual([list(reply) for reply in replies[4:6]], [["error"]] * 2)

    def test_start_load_undo_and_the_end_of_input_leave_the_deepest_question(self):
        attack = (apply("attack"), {"phase": "retreat"})
        self.exchange(
            (START, {}),
            attack,
            ({"op": "load", "save": "5"}, {"state": 5, "phase": None}),
            attack,
            ({"op": "undo"}, {"state": -1, "phase": None}),
            attack,
            ({"op": "load", "save": "5", "seed": 100}, {"state": 105}),
            *[attack, (START, {"state": 0, "phase": None})] * 2000,
            attack,
        )
        self.assertEqual(self.process.stderr, b"")

    def test_a_failure_ends_the_loop_and_the_next_game_is_sound(self):
        steps = [START, apply("fail"), apply("add"), START]
        replies = self.exchange(*((step, {}) for step in steps), (apply("add"), {"state": 1}))
        self.assertIn("the bridge fell", replies[1]["error"])
        self.assertIn("no game is in progress", replies[2]["error"])

    @only(".py", ".mjs", ".c", ".cs", ".java", ".pas", because="in Rust only a loop can ask")
    def test_apply_may_ask_too(self):
        requests = [apply("ask"), apply(15), apply(20), apply("ask"), START, apply(7)]
        question, wrong, answered, _, _, after = self.play(*requests)
        self.assertEqual((question["phase"], question["legal"]), ("retreat", [10, 20]))
        self.assertEqual((list(wrong), answered, after), (["refused"], {"state": 20}, {"state": 7}))

    @only(".py", ".mjs", ".cs", ".java", ".pas", because="nothing there catches everything")
    def test_a_game_that_will_not_be_left_ends_the_process_and_says_why(self):
        self.assertEqual(len(self.talk(START, apply("stubborn"), arguments=["asks"])), 2)
        self.assertEqual(self.process.returncode, 0)
        self.talk(START, apply("stubborn"), START, arguments=["asks"])
        self.assertNotEqual(self.process.returncode, 0)
        self.assertIn(b"fresh_process", self.process.stderr)

    @only(".py", ".cs", ".java", ".pas", because="elsewhere it waits, and so times out")
    def test_a_forgotten_prompt_is_an_error_even_if_the_game_goes_on(self):
        failed, after = self.play(apply("prompt"), apply(1))
        self.assertIn("standard input", failed["error"])
        self.assertEqual(after, {"state": 1})

    @only(".c", ".mjs", because="elsewhere it is an error")
    def test_a_forgotten_prompt_is_never_answered(self):
        process = self.launch(START, apply("prompt"))
        self.assertIn(b"Retreat?", (line.strip() for line in process.stdout))
        process.stdin.write(encode(apply(1)))
        process.stdin.flush()
        self.assertEqual(select.select([process.stdout], [], [], 1)[0], [])


class Objects(Case):
    """What a helper makes of the game's own classes. It writes each part, or names its path."""

    def state(self, name):
        (reply,) = self.play(apply({"object": name}))
        return reply.get("state") or reply["error"]

    @only(".py", ".mjs", ".cs", ".java", because="it is written by hand")
    def test_a_list_of_the_games_own_keeps_its_other_fields(self):
        self.assertEqual(self.state("hand"), {"gold": 9, "$items": [1, 2]})

    @only(".py", ".mjs", ".cs", ".java", because="it is written by hand")
    def test_two_classes_that_can_stand_in_one_place_differ(self):
        army = [{"$type": "Infantry", "hp": 3}, {"$type": "Armour", "hp": 3}]
        self.assertEqual(self.state("army"), army)

    @only(".py", ".mjs", ".cs", ".java", because="it is written by hand")
    def test_a_decision_names_no_class_and_refers_to_nothing(self):
        self.assertEqual(self.play(apply("moves"))[0]["legal"], [{"hp": 3}, {"hp": 3}])

    @only(".py", ".mjs", ".cs", ".java", because="it is written by hand")
    def test_what_cannot_be_written_is_named_by_its_path(self):
        self.assertIn("/state/bag/0/dice ", self.state("opaque"))

    @only(".py", ".mjs", ".cs", because="Java has no such fields")
    def test_fields_that_a_serialiser_would_miss(self):
        """Set after construction, behind a getter, or marked NonSerialized."""
        self.assertEqual(self.state("hidden"), {"id": 1, "hp": 10})

    @only(".mjs", because="elsewhere private fields can be read")
    def test_a_private_field_with_no_getter_is_an_error(self):
        self.assertRegex(self.state("secret"), "/state/0 .*#plan")

    @only(".py", ".mjs", because="elsewhere it is a reference")
    def test_a_cycle_is_an_error_with_its_path(self):
        self.assertIn("/state/unit/tile ", self.state("cycle"))

    @only(".cs", ".java", because="only these write references")
    def test_a_shared_object_stands_once_and_stays_in_its_list(self):
        state = self.state("map")
        self.assertEqual(state["first"], {"$ref": "/state/tiles/0"})
        ring = [{"id": id, "next": {"$ref": f"/state/tiles/{(id + 1) % 500}"}} for id in range(500)]
        self.assertEqual(state["tiles"], ring)

    @only(".cs", ".java", because="only these write references")
    def test_references_do_not_depend_on_the_order_of_a_set(self):
        first = {"id": 1, "next": {"id": 0, "next": None}}
        others = [{"id": id, "next": {"$ref": "/state/0/next"}} for id in range(2, 9)]
        self.assertEqual(self.state("set"), [first, *others])

    @only(".cs", ".java", because="only these write references")
    def test_an_object_as_a_key_is_a_reference_too(self):
        owners = [{"key": {"$ref": "/state/tile"}, "value": "red"}]
        self.assertEqual(self.state("keys")["owners"], owners)

    @only(".cs", ".java", because="only these have attributes")
    def test_members_are_skipped_by_attribute_or_from_outside(self):
        self.assertEqual(self.state("skipped"), {"kept": 1})

    @only(".cs", ".java", because="only these have static fields")
    def test_statics_that_can_change_and_those_that_are_asked_for(self):
        statics = {"Calendar": {"turn": 9}, "Bank": {"loans": [5]}}
        self.assertEqual(self.state("statics"), {"day": 1, "$statics": statics})

    @only(".cs", because="only C# has such arrays")
    def test_an_array_keeps_its_shape(self):
        self.assertEqual(self.state("grid"), [[1, 2, 3], [4, 5, 6]])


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

    @only(".py", ".mjs", ".c", because="the compiler refuses it")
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
        seeded = pathlib.Path(f"{path}.seeded").read_bytes()
        self.assertEqual(seeded, b'{"quiver":2,"version":"8.0","save":"s","seed":9}\n')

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
    unittest.main(argv=[sys.argv[0], *os.environ.get("TESTS", "").split()])

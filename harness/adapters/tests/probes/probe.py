"""A game that does whatever its decision names, for conformance.py. The others follow it."""

import ctypes
import dataclasses
import itertools
import locale
import operator
import os
import pathlib
import signal
import sys

from quiver_adapter import Engine, Journal, Observation, Refused, serve


@dataclasses.dataclass
class Unit:
    gold: int


class Bare(Engine):
    def start(self, setup, seed, step):
        self.state = {"setup": setup, "seed": seed}

    def apply(self, decision, step):
        self.before = self.state
        match decision:
            case "refuse":
                raise Refused("not now")
            case "refuse silently":
                raise Refused
            case "fail":
                raise ValueError("the ferry sank")
            case "print":
                print('@quiver {"state":"forged"}\né', end="")
                os.write(1, b"no line feed")
            case "roll":
                self.state = [step.roll("attack", 6, 1) for _ in range(4)]
                step.mark("rolled")
                step.mark("rolled")
            case "chatter" | "crash":
                print("chatter\n" * 50_000)
                ctypes.CDLL(None).printf(b"LAST WORDS\n")
                if decision == "crash":
                    os.kill(os.getpid(), signal.SIGKILL)
            case "nan" | "infinity":
                self.state = {"odds": [float(decision)]}
            case "half":
                self.state = "\ud83c"
            case "rich":
                self.state = {"seen": (1, 2), "units": {7: Unit(2**63 - 1)}}
            case "comma":
                locale.setlocale(locale.LC_ALL, "")
                self.state = locale.str(1.5)
            case {"integer": number}:
                self.state = operator.index(number) + 1
            case {"fraction": number}:
                self.state = float(number)
            case {"journal": path, "line": line}:
                journal = Journal.start(path, "8.0", {"map": "é"}, 7)
                journal.decision(line)
                journal.undo()
                Journal.load(path + ".loaded", "8.0", b"\xff")
            case {"endless": path}:
                journal = Journal.start(path, "8.0", {}, 7)
                for number in itertools.count(1):
                    journal.decision(number)
                    print("wrote", number)
            case _:
                self.state = decision

    def observe(self):
        if self.state == "all":
            return Observation("all", "a/b", ["red"], "won", legal=[], violations=["odd"])
        return {"state": 0, "legals": []} if self.state == "stray" else Observation(self.state)


class Full(Bare):
    name, version, phases, marks, rolls = "probe", "1.2", ["a/b"], ["rolled"], True

    def save(self):
        return bytes(self.state)

    def load(self, save):
        self.state = list(save)

    def save_file(self, path):
        pathlib.Path(path).write_bytes(self.save())

    def load_file(self, path):
        self.load(pathlib.Path(path).read_bytes())

    def undo(self):
        self.state = self.before

    def suggest(self, seed):
        return None if seed == 1 else 0

    def picture(self):
        return self.state

    def mirror(self, what, value):
        return [what, value]

    def take_seat(self, seat):
        self.state = seat


serve(Bare if "bare" in sys.argv else Full)

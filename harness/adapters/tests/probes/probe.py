"""A game that does whatever its decision names, for conformance.py. The others follow it."""

import contextlib
import ctypes
import dataclasses
import itertools
import locale
import operator
import os
import pathlib
import random
import signal
import sys
import threading

from quiver_adapter import Engine, Journal, Observation, Refused, ask, refuse, serve


@dataclasses.dataclass
class Unit:
    gold: int


class Hand(list):
    def __init__(self):
        super().__init__([1, 2])
        self.gold = 9


@dataclasses.dataclass
class Soldier:
    hp: int = 3


class Infantry(Soldier):
    pass


class Armour(Soldier):
    pass


@dataclasses.dataclass
class Hidden:
    id: int = 1

    def __post_init__(self):
        self.hp = 10


def make(name):
    tile = {}
    tile["unit"] = {"tile": tile}
    return {
        "hand": Hand(),
        "army": [Infantry(), Armour()],
        "opaque": {"bag": [{"dice": random.Random()}]},
        "hidden": Hidden(),
        "cycle": tile,
    }[name]


def burn():
    raise ValueError("the mill burned")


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
            case "zero":
                step.roll("attack", 6, 0)
            case "thread":
                thread = threading.Thread(target=burn)
                thread.start()
                thread.join()
            case "ask":
                self.state = ask("retreat", [10, 20])
            case "prompt":
                with contextlib.suppress(EOFError):
                    input("Retreat?")
            case {"dice": dice}:
                self.state = [step.roll(die, 6, 1) for die in dice]
            case {"object": name}:
                self.state = make(name)
            case {"integer": number}:
                self.state = operator.index(number) + 1
            case {"fraction": number}:
                self.state = float(number)
            case {"journal": path, "line": line}:
                journal = Journal.start(path, "8.0", {"map": "é"}, 7)
                journal.decision(line)
                journal.undo()
                Journal.load(path + ".loaded", "8.0", b"\xff")
                Journal.load(path + ".seeded", "8.0", b"s", 9)
            case {"endless": path}:
                journal = Journal.start(path, "8.0", {}, 7)
                for number in itertools.count(1):
                    journal.decision(number)
                    print("wrote", number)
            case _:
                self.state = decision

    def observe(self):
        if self.state == "moves":
            return Observation(0, legal=[Infantry()] * 2)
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


class Loads(Bare):
    def load_file(self, path):
        self.state = list(pathlib.Path(path).read_bytes())


class Asking(Engine):
    def start(self, setup, seed, step):
        self.total = 0

    def run(self, step):
        self.total += step.roll("deal", 6, 1) - 1
        while (decision := ask()) != "end":
            match decision:
                case "add":
                    self.total += step.roll("add", 6, 1)
                case "attack":
                    answer = ask("retreat", [10, 20, {"a": 1, "b": (2,)}])
                    self.total += answer if isinstance(answer, int) else 30
                case "fail":
                    raise ValueError("the bridge fell")
                case "stubborn":
                    while True:
                        with contextlib.suppress(BaseException):
                            ask()
                case _:
                    refuse("not now")

    def observe(self):
        return Observation(self.total)

    def save(self):
        return str(self.total)

    def load(self, save):
        self.total = int(save)

    def reseed(self, seed):
        self.total += seed

    def undo(self):
        self.total = -1


serve({"bare": Bare, "loads": Loads, "asks": Asking}.get(sys.argv[-1], Full))

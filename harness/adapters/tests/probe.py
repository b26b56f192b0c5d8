"""A game that does whatever its decision names, to test the Python helper. See probe.mjs."""

import os
import pathlib
import sys

from quiver_adapter import Engine, Journal, Observation, Refused, serve


class Bare(Engine):
    def start(self, setup, seed, step):
        self.state = {"setup": setup, "seed": seed}
        self.stray = False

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
            case "nan":
                self.state = {"odds": [float("nan")]}
            case "rich":
                self.state = {"seen": (1, 2), "units": {7: 2**64 + 1}}
            case "stray":
                self.stray = True
            case {"journal": path}:
                journal = Journal.start(path, "8.0", {"map": "é"}, 7)
                journal.decision({"gold": 2**64 + 1})
                journal.undo()
                Journal.load(path + ".loaded", "8.0", b"\xff")
                os._exit(1)
            case _:
                self.state = decision

    def observe(self):
        return {"state": 0, "legals": []} if self.stray else Observation(self.state)


class Full(Bare):
    name, version, phases, marks, rolls = "probe", "1.2", ["a/b"], ["rolled"], True

    def save(self):
        return bytes(self.state)

    def load(self, save):
        self.state, self.stray = list(save), False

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

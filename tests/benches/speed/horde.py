"""A sound Python game with a state of 100 KB, of which each decision changes a little."""

import random
import sys
import time

from quiver_adapter import Engine, Observation, serve

UNITS = 600


class Horde(Engine):
    name, version = "horde", "1.0"

    def start(self, setup, seed, step):
        self.dice = random.Random(seed)
        self.state = {"turn": 0, "units": {f"u{n}": self.recruit(n) for n in range(UNITS)}}

    def recruit(self, number):
        return {
            "name": f"Regiment {number}",
            "nation": self.dice.choice(["north", "south", "east", "west"]),
            "kind": self.dice.choice(["infantry", "cavalry", "artillery"]),
            "hex": [self.dice.randrange(100), self.dice.randrange(100)],
            "strength": self.dice.randrange(20),
            "supply": self.dice.randrange(100),
            "moves_left": self.dice.randrange(6),
            "organised": True,
            "orders": "hold ground",
        }

    def apply(self, decision, step):
        self.state["units"][decision]["hex"] = [self.dice.randrange(100), self.dice.randrange(100)]
        self.state["turn"] += 1

    def observe(self):
        if "timestamp" in sys.argv:
            self.state["stamp"] = time.time_ns()
        first = self.state["turn"] * 97
        return Observation(self.state, legal=[f"u{(first + n) % UNITS}" for n in range(6)])


serve(Horde)

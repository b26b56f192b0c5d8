"""Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.

- In your own game, seed every generator in `start`. In `observe`, report all of the state, and name
  the phase.
- Let `save` and `load` use the game's own format, so that any tester's save will do. If a save
  holds no generator, add `reseed(seed)`, which follows `load`.
- If the game waits for input, write `run` in place of `apply`. It runs the game's loop, and calls
  `quiver_adapter.ask(phase, choices)` wherever that would wait.
- The game's folder is the current one: `sys.path.insert(0, ".")` lets you import from it.
"""

import json
from typing import Any

from quiver_adapter import Engine, Observation, Refused, Step, serve

PLAYERS = ["first", "second"]


class Nim(Engine):
    name, version, phases = "nim", "1.0", ("play",)

    def start(self, setup: Any, seed: int, step: Step) -> None:
        self.stones, self.turn = setup.get("stones", 21), 0

    def legal(self) -> list[dict[str, int]]:
        return [{"take": take} for take in (1, 2, 3) if take <= self.stones]

    def apply(self, decision: Any, step: Step) -> None:
        if decision not in self.legal():
            raise Refused("take one to three of the stones that are left")
        self.stones, self.turn = self.stones - decision["take"], 1 - self.turn

    def observe(self) -> Observation:
        state = {"stones": self.stones}
        if self.stones == 0:
            return Observation(state, legal=[], result={"winner": PLAYERS[1 - self.turn]})
        return Observation(state, legal=self.legal(), to_act=[PLAYERS[self.turn]])

    def save(self) -> str:
        return json.dumps([self.stones, self.turn], separators=(",", ":"))

    def load(self, save: bytes) -> None:
        self.stones, self.turn = json.loads(save)


serve(Nim)

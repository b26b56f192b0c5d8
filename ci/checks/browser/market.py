"""An engine in which several things can go wrong at once: `market.py [FAULT...]`."""

import json
import sys
from typing import Any

from quiver_adapter import Engine, Observation, Step, serve

FAULTS = sys.argv[1:]
# Under the fault `toll`, the stalls with lower numbers each take an amount of their own.
USUAL_STALL = 9


class Market(Engine):
    name = "market"

    def start(self, setup: Any, seed: int, step: Step) -> None:
        self.state = {"stall": setup["stall"], "purse": 100, "flag": "down", "sold": False}

    def apply(self, decision: Any, step: Step) -> None:
        stall = self.state["stall"]
        if decision == "buy":
            self.state["purse"] -= 5
            if "toll" in FAULTS:
                self.state["purse"] -= 1 if stall >= USUAL_STALL else 700 * stall
        if decision == "sell":
            self.state["sold"] = True
            if "flag" in FAULTS and stall in (20, 21):
                self.state["flag"] = "up"
        if decision == "riot" and "riot" in FAULTS:
            raise RuntimeError("the stalls are overturned")

    def observe(self) -> Observation:
        phase = ["trade", "buy" if self.state["purse"] == 100 else "sell"]
        return Observation(self.state, phase=phase)

    def save(self) -> str:
        return json.dumps(self.state | ({"sold": False} if "lossy" in FAULTS else {}))

    def load(self, save: bytes) -> None:
        self.state = json.loads(save)


serve(Market)

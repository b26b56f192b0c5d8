"""An engine for checking Quiver's outputs: `tally.py [FAULT...]`.

It keeps a count. Its names, messages and pictures try to be markup, scripts and CI commands.
"""

import base64
import os
import random
import sys
from typing import Any

from quiver_adapter import Engine, Observation, Refused, Step, serve

FAULTS = sys.argv[1:]
MARKUP = '</script></pre><img src="beacon.png" onerror="ran=1"><script>ran=1</script>'
HOSTILE = f"{MARKUP}]]>&\x00\x1b[31m\x85\ufffe\uffff\r\n::warning::obeyed ##[warning]obeyed\n```"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="80" onload="top.ran=1">
<script>top.ran=1</script><image href="beacon.png"/><text y="40">{}</text>
<style>@import "beacon.css";</style><defs><g id="chest"><rect width="30" height="30"/>
<use href="#chest"/></g></defs><a href="javascript:top.ran=1" onmouseover="top.ran=1" style="x:y">
<title>treasury &lt;script>ran=1&lt;/script></title><use href="#chest" x="150" y="20"/>
<set attributeName="x" to="1" onbegin="top.ran=1"/></a></svg>"""
WRONG_STEP, REFUSED_STEP = 3, 5
TREASURY = 2**70
# Three such pictures fit in a page, and five do not.
NOISE_BYTES = 1_500_000


class Tally(Engine):
    name, rolls = "tally", True

    def start(self, setup: Any, seed: int, step: Step) -> None:
        self.count, self.kind = 0, setup.get("kind")

    def apply(self, decision: Any, step: Step) -> None:
        self.count += 1
        step.roll(MARKUP, 6, self.count % 6 + 1)
        if self.strikes("crash"):
            print(HOSTILE, file=sys.stderr, flush=True)
            raise RuntimeError(HOSTILE)
        if self.strikes("flake") and not os.path.exists("flaked"):
            os.mkdir("flaked")
            raise RuntimeError("a race was lost")
        if "stubborn" in FAULTS and self.count == REFUSED_STEP:
            raise Refused("enough")

    def observe(self) -> Observation:
        slipped = self.strikes("slip")
        state = {
            "count": self.count,
            "treasury": TREASURY + self.count + slipped,
            "__proto__": {MARKUP: HOSTILE if slipped else "calm"},
            "marks": list(range(self.count)),
        }
        return Observation(
            state,
            phase=["count", "odd" if self.count % 2 else "even"] if self.count < 4 else [MARKUP],
            to_act=[MARKUP if self.count % 2 else "red"],
            violations=[HOSTILE] if self.strikes("violation") else None,
        )

    def picture(self) -> str:
        if "blind" in FAULTS and self.count == WRONG_STEP:
            raise RuntimeError("no ink")
        if "noisy" in FAULTS:
            noise = base64.b64encode(random.Random(self.count).randbytes(NOISE_BYTES)).decode()
            return SVG.format(f"<!--{noise}-->")
        return f"{self.count} {MARKUP}" if "text" in FAULTS else SVG.format(self.count)

    def strikes(self, fault: str) -> bool:
        return fault in FAULTS and self.kind == fault and self.count == WRONG_STEP


serve(Tally)

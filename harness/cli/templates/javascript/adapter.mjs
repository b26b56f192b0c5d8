// Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
//
// - In your own game, seed every generator in `start`. In `observe`, report all of the state, and
//   name the phase.
// - Let `save` and `load` use the game's own format, so that any tester's save will do. If a save
//   holds no generator, add `reseed(seed)`, which follows `load`.
// - If the game waits for input, write `run` in place of `apply`. It runs the game's loop, and
//   calls `ask(phase, choices)` wherever that would wait.

import { Refused, serve } from "./quiver-adapter.mjs";

const PLAYERS = ["first", "second"];

class Nim {
  stones = 0;
  turn = 0;

  /** @param {{stones?: number}} setup */
  start({ stones = 21 }) { this.stones = stones; }

  legal() { return [1, 2, 3].filter((take) => take <= this.stones).map((take) => ({ take })); }

  /** @param {{take: number}} decision */
  apply({ take }) {
    if (!this.legal().some((allowed) => allowed.take === take)) {
      throw new Refused("take one to three of the stones that are left");
    }
    this.stones -= take;
    this.turn = 1 - this.turn;
  }

  observe() {
    const seen = { state: { stones: this.stones }, legal: this.legal() };
    if (this.stones === 0) return { ...seen, result: { winner: PLAYERS[1 - this.turn] } };
    return { ...seen, to_act: [PLAYERS[this.turn]] };
  }

  save() { return JSON.stringify([this.stones, this.turn]); }

  /** @param {Buffer} save */
  load(save) { [this.stones, this.turn] = JSON.parse(save.toString()); }
}

await serve(Nim, { name: "nim", version: "1.0", phases: ["play"] });

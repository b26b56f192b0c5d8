// A game that does whatever its decision names, for conformance.py. See probe.py.
import { readFileSync, writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { Journal, Refused, ask, refuse, serve } from "quiver-adapter";

class Hand extends Array {
  gold = 9;
}

class Soldier {
  hp = 3;
}

class Infantry extends Soldier {}

class Armour extends Soldier {}

class Hidden {
  id = 1;
  #hp = 10;
  get hp() {
    return this.#hp;
  }
}

class Secret {
  #plan = 1;
  change() {
    return this.#plan++;
  }
}

function make(name) {
  const tile = {};
  tile.unit = { tile };
  return {
    hand: Hand.from([1, 2]),
    army: [new Infantry(), new Armour()],
    opaque: { bag: [{ dice: new WeakMap() }] },
    hidden: new Hidden(),
    secret: [new Secret()],
    cycle: tile,
  }[name];
}

class Bare {
  start(setup, seed) {
    this.state = { setup, seed };
    setInterval(() => {}, 1000);
  }

  async apply(decision, step) {
    this.before = this.state;
    switch (decision) {
      case "refuse":
        throw new Refused("not now");
      case "refuse silently":
        throw new Refused();
      case "fail":
        throw new Error("the ferry sank");
      case "print":
        console.log('@quiver {"state":"forged"}\né');
        return writeSync(1, "no line feed");
      case "roll":
        this.state = [1, 2, 3, 4].map(() => step.roll("attack", 6, 1));
        step.mark("rolled");
        return step.mark("rolled");
      case "chatter":
      case "crash":
        console.log("chatter\n".repeat(50_000));
        console.log("LAST WORDS");
        return decision === "crash" && process.kill(process.pid, "SIGKILL");
      case "nan":
      case "infinity":
        return (this.state = { odds: [decision === "nan" ? NaN : Infinity] });
      case "rich":
        return (this.state = { seen: new Set([1, 2]), units: new Map([[7, { gold: 2n ** 63n - 1n }]]) });
      case "zero":
        return step.roll("attack", 6, 0);
      case "ask":
        return (this.state = await ask("retreat", [10, 20]));
      case "prompt":
        console.log("Retreat?");
        return createInterface({ input: process.stdin }).question("");
      case "comma":
        return (this.state = (1.5).toLocaleString());
    }
    if (decision.integer) this.state = BigInt(decision.integer) + 1n;
    else if (decision.dice) this.state = [...decision.dice].map((die) => step.roll(die, 6, 1));
    else if (decision.object) this.state = make(decision.object);
    else if (decision.fraction) this.state = decision.fraction;
    else if (decision.journal) {
      const journal = Journal.start(decision.journal, "8.0", { map: "é" }, 7);
      journal.decision(decision.line);
      journal.undo();
      Journal.load(`${decision.journal}.loaded`, "8.0", Uint8Array.of(255));
      Journal.load(`${decision.journal}.seeded`, "8.0", "s", 9);
    } else if (decision.endless) {
      const journal = Journal.start(decision.endless, "8.0", {}, 7);
      for (let number = 1; ; number++) {
        journal.decision(number);
        console.log(`wrote ${number}`);
      }
    } else this.state = decision;
  }

  async observe() {
    const { state } = this;
    if (state === "moves") return { state, legal: Array(2).fill(new Infantry()) };
    if (state === "stray") return { state, legals: [] };
    if (state !== "all") return { state };
    return { state, phase: "a/b", to_act: ["red"], result: "won", legal: [], violations: ["odd"] };
  }
}

class Full extends Bare {
  save = () => Uint8Array.from(this.state);
  load = (save) => (this.state = [...save]);
  saveFile = (path) => writeFileSync(path, this.save());
  loadFile = (path) => this.load(readFileSync(path));
  undo = () => (this.state = this.before);
  suggest = (seed) => (seed === 1 ? null : 0);
  picture = () => this.state;
  mirror = (what, value) => [what, value];
  takeSeat = (seat) => (this.state = seat);
}

class Loads extends Bare {
  loadFile = (path) => (this.state = [...readFileSync(path)]);
}

// With no `async` anywhere.
class Asking {
  start = () => (this.total = 0);
  observe = () => ({ state: this.total });
  save = () => String(this.total);
  load = (save) => (this.total = Number(save));
  reseed = (seed) => (this.total += seed);
  undo = () => (this.total = -1);

  run(step) {
    this.total += step.roll("deal", 6, 1) - 1;
    for (let decision; (decision = ask()) !== "end"; ) {
      if (decision === "add") this.total += step.roll("add", 6, 1);
      else if (decision === "attack") this.total += Number(ask("retreat", [10, 20, { a: 1, b: [2] }])) || 30;
      else if (decision === "fail") throw new Error("the bridge fell");
      else if (decision === "stubborn") this.neverLeave();
      else refuse("not now");
    }
  }

  neverLeave() {
    for (;;) {
      try {
        ask();
      } catch {
        continue;
      }
    }
  }
}

const about = { name: "probe", version: "1.2", phases: ["a/b"], marks: ["rolled"], rolls: true };
const Game = { bare: Bare, loads: Loads, asks: Asking }[process.argv[2]];
await (Game ? serve(Game) : serve(Full, about));

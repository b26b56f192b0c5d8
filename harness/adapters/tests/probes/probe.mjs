// A game that does whatever its decision names, for conformance.py. See probe.py.
import { readFileSync, writeFileSync, writeSync } from "node:fs";
import { Journal, Refused, serve } from "quiver-adapter";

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
      case "comma":
        return (this.state = (1.5).toLocaleString());
    }
    if (decision.integer) this.state = BigInt(decision.integer) + 1n;
    else if (decision.fraction) this.state = decision.fraction;
    else if (decision.journal) {
      const journal = Journal.start(decision.journal, "8.0", { map: "é" }, 7);
      journal.decision(decision.line);
      journal.undo();
      Journal.load(`${decision.journal}.loaded`, "8.0", Uint8Array.of(255));
    } else if (decision.endless) {
      const journal = Journal.start(decision.endless, "8.0", {}, 7);
      for (let number = 1; ; number++) {
        journal.decision(number);
        console.log(`wrote ${number}`);
      }
    } else this.state = decision;
  }

  observe() {
    const { state } = this;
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

const about = { name: "probe", version: "1.2", phases: ["a/b"], marks: ["rolled"], rolls: true };
await (process.argv.includes("bare") ? serve(Bare) : serve(Full, about));

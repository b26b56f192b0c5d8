// A game that does whatever its decision names, to test the JavaScript helper. See probe.py.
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
      case "nan":
        return (this.state = { odds: [NaN] });
      case "rich":
        return (this.state = { seen: new Set([1, 2]), units: new Map([[7, 2n ** 64n + 1n]]) });
      case "stray":
        return (this.stray = true);
    }
    if (decision.journal) {
      const journal = Journal.start(decision.journal, "8.0", { map: "é" }, 7);
      journal.decision({ gold: 2n ** 64n + 1n });
      journal.undo();
      Journal.load(`${decision.journal}.loaded`, "8.0", Uint8Array.of(255));
      process.kill(process.pid, "SIGKILL");
    }
    this.state = decision;
  }

  observe() {
    return this.stray ? { state: 0, legals: [] } : { state: this.state };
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

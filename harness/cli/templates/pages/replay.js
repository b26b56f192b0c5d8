// Steps through a replay. Only the step in view is ever drawn.

import { figure, find, make, unpack } from "./shared.js";
import { States, patched, tree } from "./states.js";
import { Picture } from "./picture.js";
import { changes, facts } from "./account.js";

/** @import { Value } from "./states.js" */

/**
 * As `reel.rs` and `sides.rs` write them.
 * @typedef {{steps: Step[], pieces: string[], expected: Value | null}} Reel
 * @typedef {{step: number, phase: string, decider: string, decision: string | null,
 *   notes: string[], outcome: Outcome | null}} Step
 * @typedef {{phase: string, to_act: string, result: string | null,
 *   rolls: {value: string, purpose: string}[], changes: Sides[], more_changes: number,
 *   delta: Value | null, still: Still | null}} Outcome
 * @typedef {{kind: "svg" | "text", runs: [number, number][]}} Still
 * @typedef {{path: string, old: Side | null, new: Side | null}} Sides
 * @typedef {{before: string, differing: string, after: string}} Side
 */

// Browsers limit how often the address may change.
const ADDRESS_DELAY_MS = 300;

export class Player {
  /** Of the step in view, among the reel's. */
  index = 0;
  #addressTimer = 0;
  /** @type {Map<string, boolean>} */
  #opened = new Map();

  /** @param {HTMLElement} root */
  static async load(root) {
    return new Player(root, /** @type {Reel} */ (await unpack(root)));
  }

  /**
   * @param {HTMLElement} root
   * @param {Reel} reel
   */
  constructor(root, reel) {
    this.root = root;
    this.reel = reel;
    this.steps = reel.steps;
    this.wrong = Number(root.dataset.wrong);
    this.states = new States(reel.steps.map((step) => step.outcome?.delta ?? {}));
    this.slider = find(root, "[name=step]", HTMLInputElement);
    this.statesBox = find(root, ".states", HTMLDetailsElement);
    this.picture = new Picture(find(root, ".picture", HTMLElement), reel.pieces);
    this.hasPictures = reel.steps.some((step) => step.outcome?.still);
    this.statesBox.hidden = !reel.steps[0].outcome?.delta;
    this.statesBox.open = !this.hasPictures;
    this.#listen();
    this.#listPhases();
  }

  /** Goes to the step that the address names, or else to the one that matters most. */
  open() {
    const step = new URLSearchParams(location.hash.slice(1)).get("step") ?? "";
    this.#show(Number(/^\d+$/.test(step) ? step : this.root.dataset.opening));
  }

  /** @param {number} step */
  go(step) {
    this.#show(step);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => {
      const address = new URLSearchParams(location.hash.slice(1));
      address.set("step", String(this.step));
      if (!this.root.hidden) history.replaceState(null, "", `#${address}`);
    }, ADDRESS_DELAY_MS);
  }

  get step() {
    return this.steps[this.index].step;
  }

  #listen() {
    /** @type {Record<string, () => number>} */
    const buttons = {
      previous: () => this.step - 1,
      next: () => this.step + 1,
      wrong: () => this.wrong,
    };
    for (const [name, target] of Object.entries(buttons)) {
      this.root
        .querySelector(`button[name=${name}]`)
        ?.addEventListener("click", () => this.go(target()));
    }
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.statesBox.ontoggle = () => this.#showStates();
    document.addEventListener("keydown", (event) => {
      const isForBrowser = event.altKey || event.ctrlKey || event.metaKey;
      if (this.root.hidden || isForBrowser || event.target instanceof HTMLSelectElement) return;
      const target = this.#targetOf(event);
      if (Number.isNaN(target)) return;
      event.preventDefault();
      this.go(target);
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {number} NaN for a key that means nothing here
   */
  #targetOf({ key, shiftKey }) {
    const phase = this.steps[this.index].phase;
    const nearestElsewhere = (/** @type {Step[]} */ steps) =>
      steps.find((step) => step.phase !== phase)?.step;
    switch (key) {
      case "ArrowLeft":
        return shiftKey
          ? (nearestElsewhere(this.steps.slice(0, this.index).reverse()) ?? 0)
          : this.step - 1;
      case "ArrowRight":
        return shiftKey
          ? (nearestElsewhere(this.steps.slice(this.index)) ?? Infinity)
          : this.step + 1;
      case "Home":
        return 0;
      case "End":
        return Infinity;
      default:
        return key.toLowerCase() === "w" ? this.wrong : NaN;
    }
  }

  /** Choosing a phase goes to its next visit, and round to its first. */
  #listPhases() {
    const select = find(this.root, "[name=phase]", HTMLSelectElement);
    const visits = this.steps.filter((step, at) => step.phase !== this.steps[at - 1]?.phase);
    for (const phase of new Set(visits.map((step) => step.phase)))
      select.add(new Option(phase, phase));
    select.onchange = () => {
      const own = visits.filter((step) => step.phase === select.value);
      const visit = own.find((step) => step.step > this.step) ?? own[0];
      if (visit) this.go(visit.step);
    };
  }

  /** @param {number} wanted */
  #show(wanted) {
    this.index = Math.max(0, Math.min(wanted - this.steps[0].step, this.steps.length - 1));
    const step = this.steps[this.index];
    const position = `Step ${figure(step.step)} of ${figure(Number(this.root.dataset.decisions))}`;
    this.slider.valueAsNumber = step.step;
    this.slider.ariaValueText = `${position}, ${step.phase}`;
    find(this.root, "output", HTMLOutputElement).value = position;
    const select = find(this.root, "[name=phase]", HTMLSelectElement);
    if (select.value !== step.phase) select.value = "";
    find(this.root, ".facts", HTMLElement).replaceChildren(...facts(step));
    this.root.querySelector(".failure")?.toggleAttribute("hidden", step.step !== this.wrong);
    find(this.root, ".changed", HTMLElement).replaceChildren(...changes(step, this.wrong));
    if (this.hasPictures) this.picture.show(this.#lastSeen());
    this.#showStates();
  }

  /** A step that gave no observation shows the position that it was tried in. */
  #lastSeen() {
    const step = this.steps[this.index];
    return step.outcome ? step : (this.steps[this.index - 1] ?? step);
  }

  #showStates() {
    if (!this.statesBox.open || this.statesBox.hidden) return;
    const { step, outcome } = this.steps[this.index];
    const before = this.states.at(Math.max(0, this.index - 1));
    const actual = this.index > 0 && outcome?.delta ? patched(before, outcome.delta) : before;
    /** @type {(heading: string, value: Value, other: Value) => HTMLElement} */
    const column = (heading, value, other) =>
      make("div", {}, make("h2", {}, heading), tree(value, other, this.#opened));
    const expected =
      step === this.wrong && this.reel.expected && patched(actual, this.reel.expected);
    const columns = expected
      ? [column("Expected", expected, actual), column("Actual", actual, expected)]
      : [column(`At step ${figure(this.#lastSeen().step)}`, actual, before)];
    find(this.statesBox, "div", HTMLElement).replaceChildren(...columns);
  }
}

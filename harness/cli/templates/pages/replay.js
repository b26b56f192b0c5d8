// Steps through a replay. Only the step in view is ever drawn.

import { address, addressWith, figure, find, make, unpack } from "./shared.js";
import { States, patched } from "./states.js";
import { termsOf, tree } from "./tree.js";
import { Picture } from "./picture.js";
import { changes, facts } from "./account.js";

/** @import { Value } from "./states.js" */

/**
 * As `window.rs` and `sides.rs` write them.
 * @typedef {{steps: Step[], pieces: string[], expected: Value | null}} StepWindow
 * @typedef {{step: number, phase: string, decider: string, decision: string | null,
 *   notes: string[], outcome: Outcome | null}} Step
 * @typedef {{phase: string, to_act: string, result: string | null,
 *   rolls: {value: string, purpose: string}[], changes: Sides[], more_changes: number,
 *   delta: Value | null, still: Still | null}} Outcome
 * @typedef {{kind: "svg" | "text", runs: [number, number][]}} Still
 * @typedef {{path: string, old: Side | null, new: Side | null}} Sides
 * @typedef {{before: string, differing: string, after: string}} Side
 */

// Browsers limit how often the address may change, so a held key or a drag waits this long.
const ADDRESS_DELAY_MS = 300;

export class Player {
  /** Of the step in view, among those that the page has. */
  index = 0;
  #addressTimer = 0;
  /** @type {Map<string, boolean>} */
  #opened = new Map();

  /** @param {HTMLElement} root */
  static async load(root) {
    return new Player(root, /** @type {StepWindow} */ (await unpack(root)));
  }

  /**
   * @param {HTMLElement} root
   * @param {StepWindow} data
   */
  constructor(root, data) {
    this.root = root;
    this.steps = data.steps;
    this.expected = data.expected;
    this.wrong = Number(root.dataset.wrong);
    this.states = new States(data.steps.map((step) => step.outcome?.delta ?? {}));
    this.slider = find(root, "[name=step]", HTMLInputElement);
    this.phases = find(root, "[name=phase]", HTMLSelectElement);
    this.search = find(root, "[name=find]", HTMLInputElement);
    this.statesBox = find(root, ".states", HTMLDetailsElement);
    this.picture = new Picture(find(root, ".picture", HTMLElement), data.pieces);
    this.hasPictures = data.steps.some((step) => step.outcome?.still);
    this.statesBox.hidden = this.search.hidden = !data.steps[0].outcome?.delta;
    this.visits = this.steps.filter((step, at) => step.phase !== this.steps[at - 1]?.phase);
    for (const { step, phase } of this.visits)
      this.phases.add(new Option(`${figure(step)} · ${phase}`, String(step)));
    this.#listen();
  }

  /** Shows the view that the address names, or else the step that matters most. */
  open() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
    const { step = this.root.dataset.opening, find: text = "", whole } = Object.fromEntries(address());
    this.search.value = text;
    this.statesBox.open = whole ? whole === "1" : !this.hasPictures || text !== "";
    this.#show(Number(/^\d+$/.test(step ?? "") ? step : this.root.dataset.opening));
    const [first, last] = [this.steps[0].step, this.steps[this.steps.length - 1].step];
    const notice = find(this.root, "[role=alert]", HTMLElement);
    notice.textContent = `This replay has no step ${step}, only ${figure(first)} to ${figure(last)}.`;
    notice.hidden = String(this.step) === step;
  }

  /**
   * @param {number} step
   * @param {boolean} [isMoving] whether more steps are likely to follow at once
   */
  go(step, isMoving) {
    find(this.root, "[role=alert]", HTMLElement).hidden = true;
    this.#show(step);
    if (isMoving) this.#noteInAddressAfter(ADDRESS_DELAY_MS);
    else this.#noteInAddress();
  }

  /** @param {number} delay */
  #noteInAddressAfter(delay) {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => this.#noteInAddress(), delay);
  }

  #noteInAddress() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
    const isUsual = this.statesBox.open !== this.hasPictures && !this.search.value;
    const whole = isUsual ? "" : String(Number(this.statesBox.open));
    const view = addressWith({ step: String(this.step), find: this.search.value, whole });
    if (!this.root.hidden) history.replaceState(history.state, "", view);
  }

  /** Goes to the first wrong step, and scrolls its failure clear of the controls. */
  #goToFailure() {
    if (Number.isNaN(this.wrong)) return;
    this.go(this.wrong);
    const { top } = find(this.root, ".failure", HTMLElement).getBoundingClientRect();
    const clear = find(this.root, ".controls", HTMLElement).offsetHeight;
    if (top < clear || top > innerHeight * 0.75) scrollBy(0, top - innerHeight / 3);
  }

  get step() {
    return this.steps[this.index].step;
  }

  #listen() {
    const buttons = {
      previous: () => this.go(this.step - 1),
      next: () => this.go(this.step + 1),
      wrong: () => this.#goToFailure(),
    };
    for (const [name, action] of Object.entries(buttons))
      this.root.querySelector(`button[name=${name}]`)?.addEventListener("click", action);
    this.slider.oninput = () => this.go(this.slider.valueAsNumber, true);
    for (const release of ["keyup", "change"])
      document.addEventListener(release, () => this.#addressTimer && this.#noteInAddress());
    this.phases.onchange = () => this.go(Number(this.phases.value));
    this.statesBox.ontoggle = () => this.#showStates();
    find(this.statesBox, "summary", HTMLElement).onclick = () => this.#noteInAddressAfter(0);
    this.search.oninput = () => {
      this.statesBox.open = true;
      this.#opened.clear();
      this.go(this.step);
    };
    // Enter hands the keys back to the replay.
    this.search.onkeydown = ({ key }) => {
      if (key === "Enter") this.root.focus({ preventScroll: true });
    };
    // The menu of phases keeps only the up and down arrows.
    document.addEventListener("keydown", (event) => {
      const isForBrowser = event.altKey || event.ctrlKey || event.metaKey;
      if (this.root.hidden || isForBrowser || event.target === this.search) return;
      if (event.key.toLowerCase() === "w") return this.#goToFailure();
      const target = this.#targetOf(event);
      if (Number.isNaN(target)) return;
      event.preventDefault();
      this.go(target, event.repeat);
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
        return NaN;
    }
  }

  /** @param {number} wanted */
  #show(wanted) {
    this.index = Math.max(0, Math.min(wanted - this.steps[0].step, this.steps.length - 1));
    const step = this.steps[this.index];
    const position = `Step ${figure(step.step)} of ${figure(Number(this.root.dataset.decisions))}`;
    this.slider.valueAsNumber = step.step;
    this.slider.ariaValueText = `${position}, ${step.phase}`;
    find(this.root, "output", HTMLOutputElement).value = position;
    this.phases.selectedIndex = this.visits.filter((visit) => visit.step <= step.step).length - 1;
    find(this.root, ".facts", HTMLElement).replaceChildren(...facts(step));
    for (const failure of this.root.querySelectorAll(".failure"))
      failure.toggleAttribute("hidden", failure.getAttribute("data-step") !== String(step.step));
    find(this.root, ".changed", HTMLElement).replaceChildren(...changes(step, this.wrong));
    if (this.hasPictures) this.picture.show(this.#lastSeen());
    this.picture.pickOut(termsOf(this.search.value).flatMap((term) => term ?? []));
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
    const expected = step === this.wrong && this.expected && patched(actual, this.expected);
    const words = termsOf(this.search.value);
    // What was closed at another step must not hide the difference.
    const view = { words, opened: expected ? new Map() : this.#opened, isPaired: !!expected };
    /** @type {(heading: string, value: Value, other: Value) => HTMLElement} */
    const column = (heading, value, other) =>
      make("div", {}, make("h2", {}, heading), tree(value, other, view));
    const columns = expected
      ? [column("Expected", expected, actual), column("Actual", actual, expected)]
      : [column(`At step ${figure(this.#lastSeen().step)}`, actual, before)];
    find(this.statesBox, "div", HTMLElement).replaceChildren(...columns);
  }
}

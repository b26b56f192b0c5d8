// The account of a step: who decided what, the dice, and the fields that changed.

import { figure, make } from "./shared.js";

/** @import { Side, Step } from "./replay.js" */

/** @param {Step} step */
export function facts({ phase, decider, decision, notes, outcome }) {
  const rolls = (outcome?.rolls ?? []).map(({ value, purpose }) =>
    make("span", { className: "roll" }, make("span", { className: "die" }, value), ` ${purpose}`),
  );
  const next = outcome && `${outcome.phase}${outcome.to_act && `, ${outcome.to_act} to act`}`;
  /** @type {[string, Node | string | null | undefined][]} */
  const rows = [
    ["Phase", phase],
    ["By", decider],
    ["Decision", decision === null ? "None yet: this is the start" : make("code", {}, decision)],
    ["Dice", rolls.length > 0 ? make("span", {}, ...rolls) : null],
    ...notes.map((note) => /** @type {[string, string]} */ (["Play file", note])),
    outcome?.result ? ["Result", outcome.result] : ["Next", next],
  ];
  return rows.flatMap(([name, value]) =>
    value ? [make("dt", {}, name), make("dd", {}, value)] : [],
  );
}

/**
 * @param {Step} step
 * @param {number} wrong
 */
export function changes({ step, outcome }, wrong) {
  if (!outcome || step === 0) return [];
  const aside = (/** @type {string} */ text) => make("p", { className: "aside" }, text);
  /** @type {(side: Side | null, tag: "del" | "ins") => HTMLElement} */
  const cell = (side, tag) =>
    side
      ? make("td", {}, side.before, make(tag, {}, side.differing), side.after)
      : make("td", { className: "absent" }, "absent");
  const headings = ["Field", "Before", "After"].map((name) => make("th", { scope: "col" }, name));
  const rows = outcome.changes.map((change) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, change.path),
      cell(change.old, "del"),
      cell(change.new, "ins"),
    ),
  );
  const head = make("thead", {}, make("tr", {}, ...headings));
  const table = make("table", { className: "changes" }, head, make("tbody", {}, ...rows));
  return [
    make("h2", {}, "What this step changed"),
    rows.length > 0 ? table : aside("Nothing in the state."),
    outcome.more_changes > 0 ? aside(`And ${figure(outcome.more_changes)} more.`) : "",
    step > wrong ? aside("This comes after the first wrong step, and may carry its differences.") : "",
  ];
}

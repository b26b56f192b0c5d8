// The table of cases. Its filters live in the address, and nowhere else.

import { address, addressWith, figure, find, make, wordsOf } from "./shared.js";

/**
 * As `cases.rs` writes it.
 * @typedef {{name: string, verdict: string, tone: string, engine: string, phase: string,
 *   decisions: number, step: number | null, causes: string[], example_of: string[],
 *   bug: string | null, message: string | null, terms: string[], command: string | null}} Case
 */

const ROWS_AT_ONCE = 100;

/** Each filter, with the words that tell of it. */
export const FILTERS = {
  search: "with the words",
  verdict: "with the verdict",
  cause: "of the cause",
  case: "named",
  phase: "under",
};

export class Cases {
  #isTyping = false;

  /**
   * @param {HTMLElement} root
   * @param {Case[]} cases
   * @param {() => void} onChange hears when the reader has changed the address
   */
  constructor(root, cases, onChange) {
    this.root = root;
    this.onChange = onChange;
    this.cases = cases.map((row) => {
      const words = [row.name, row.verdict, row.phase, row.causes, row.bug, row.message, row.terms];
      return { ...row, words: words.flat().join(" ").toLowerCase() };
    });
    this.search = find(root, "[name=search]", HTMLInputElement);
    this.verdict = find(root, "[name=verdict]", HTMLSelectElement);
    this.clear = find(root, "[name=clear]", HTMLButtonElement);
    this.more = find(root, "[name=more]", HTMLButtonElement);
    // One search is one step for Back, however many letters it has.
    this.search.oninput = () => {
      this.#change({ search: this.search.value }, this.#isTyping);
      this.#isTyping = true;
    };
    this.search.onblur = () => (this.#isTyping = false);
    this.verdict.onchange = () => this.#change({ verdict: this.verdict.value });
    this.more.onclick = () => this.#change({ rows: String(2 * rowsWanted()) }, true);
    this.clear.onclick = () =>
      this.#change(Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""])));
  }

  /**
   * @param {Record<string, string>} parts
   * @param {boolean} [replaces] whether Back should skip the view that is left
   */
  #change(parts, replaces) {
    const changed = addressWith({ rows: "", ...parts, at: "cases" });
    history[replaces ? "replaceState" : "pushState"]({ scroll: scrollY }, "", changed);
    this.onChange();
  }

  /** Shows the cases that the address asks for. */
  draw() {
    const asked = address();
    const { search = "", verdict = "", cause, case: name, phase } = Object.fromEntries(asked);
    const [words, most] = [wordsOf(search), rowsWanted()];
    const found = this.cases.filter(
      (row) =>
        (!verdict || row.verdict === verdict) &&
        (!cause || row.causes.some((id) => id.startsWith(cause))) &&
        (!name || row.name === name) &&
        (!phase || `${row.engine}/${row.phase}/`.startsWith(`${phase}/`)) &&
        words.every((word) => row.words.includes(word)),
    );
    if (this.search.value !== search) [this.search.value, this.#isTyping] = [search, false];
    this.verdict.value = verdict;
    const filters = Object.entries(FILTERS).filter(([name]) => asked.get(name));
    const chips = filters.map(([name, words]) => {
      const onclick = () => this.#change({ [name]: "" });
      const title = "Remove this filter";
      return make("button", { className: "chip", title, onclick }, `${words} ${asked.get(name)}`);
    });
    const count = `${figure(found.length)} of ${figure(this.cases.length)}`;
    find(this.root, "[role=status]", HTMLElement).replaceChildren(
      found.length > 0 ? count : `No case matches: ${count}`,
      ...chips.flatMap((chip) => [" ", chip]),
      found.length > most ? `; the first ${figure(most)} are shown` : "",
    );
    find(this.root, "tbody", HTMLElement).replaceChildren(...found.slice(0, most).map(caseRow));
    this.more.hidden = found.length <= most;
    this.clear.hidden = filters.length === 0;
  }
}

function rowsWanted() {
  return Math.max(ROWS_AT_ONCE, Number(address().get("rows")) || 0);
}

/** @param {Case} row */
function caseRow(row) {
  const { name, verdict, tone, phase, decisions, step, causes, bug, message } = row;
  const links = causes.flatMap((id) => {
    const href = document.getElementById(`cause-${id}`) ? `#cause-${id}` : `#cause=${id}`;
    return [make("a", { href }, id), " "];
  });
  const steps = step === null ? figure(decisions) : `${figure(step)} of ${figure(decisions)}`;
  const said = make("div", { className: "said", title: message ?? "" }, message ?? "");
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, name, said, wayToReplay(row)),
    make("td", {}, make("span", { className: `verdict ${tone}` }, verdict)),
    make("td", {}, phase),
    make("td", { className: "number" }, steps),
    make("td", { className: "id" }, ...links, bug ? `bug ${bug}` : ""),
  );
}

/**
 * The case's own replay, or else the command that makes it.
 * @param {Case} row
 */
function wayToReplay({ example_of, command }) {
  const cause = example_of.find((id) => document.getElementById(`replay-${id}`));
  if (cause) return make("a", { href: `#replay=${cause}` }, "Replay this case");
  if (!command) return "";
  const copy = make("button", { className: "copy" }, "Copy");
  const line = make("p", { className: "next" }, make("code", {}, command), copy);
  return make("details", {}, make("summary", {}, "Make its replay"), line);
}

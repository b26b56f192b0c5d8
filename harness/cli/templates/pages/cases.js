// The table of cases. Its filters live in the address, and nowhere else.

import { address, addressWith, figure, find, make, wordsOf } from "./shared.js";

/**
 * As `cases.rs` writes it.
 * @typedef {{name: string, verdict: string, tone: string, engine: string, phase: string,
 *   decisions: number, step: number | null, cause: string | null, group: string | null,
 *   bug: string | null, message: string | null, is_example: boolean, command: string | null}} Case
 */

const ROWS_AT_ONCE = 100;

/** Each filter, with the words that tell of it. */
export const FILTERS = {
  search: "with the words",
  verdict: "with the verdict",
  cause: "of the cause",
  group: "in the group",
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
      const words = [row.name, row.verdict, row.phase, row.cause, row.group, row.bug, row.message];
      return { ...row, words: words.join(" ").toLowerCase() };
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
    const { search = "", verdict = "", cause, group, phase } = Object.fromEntries(asked);
    const [words, most] = [wordsOf(search), rowsWanted()];
    const found = this.cases.filter(
      (row) =>
        (!verdict || row.verdict === verdict) &&
        (!cause || row.cause?.startsWith(cause)) &&
        (!group || row.group?.startsWith(group)) &&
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
  const { name, verdict, tone, phase, decisions, step, cause, bug, message } = row;
  const href = document.getElementById(`cause-${cause}`) ? `#cause-${cause}` : `#cause=${cause}`;
  const steps = step === null ? figure(decisions) : `${figure(step)} of ${figure(decisions)}`;
  const said = make("div", { className: "said", title: message ?? "" }, message ?? "");
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, name, said, wayToReplay(row)),
    make("td", {}, make("span", { className: `verdict ${tone}` }, verdict)),
    make("td", {}, phase),
    make("td", { className: "number" }, steps),
    make(
      "td",
      { className: "id" },
      cause ? make("a", { href }, cause) : "",
      bug ? ` bug ${bug}` : "",
    ),
  );
}

/**
 * The case's own replay, or else the command that makes it.
 * @param {Case} row
 */
function wayToReplay({ group, is_example, command }) {
  if (is_example && document.getElementById(`replay-${group}`))
    return make("a", { href: `#replay=${group}` }, "Replay this case");
  if (!command) return "";
  const line = make("p", { className: "next" }, make("code", {}, command));
  return make("details", {}, make("summary", {}, "Make its replay"), line);
}

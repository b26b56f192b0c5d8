// The run's page: its table of cases, and the links that filter it or open a replay.

import { Player } from "./replay.js";
import { figure, find, make, unpack } from "./shared.js";

/**
 * As `cases.rs` writes it.
 * @typedef {{name: string, verdict: string, tone: string, engine: string, phase: string,
 *   decisions: number, step: number | null, group: string | null, bug: string | null,
 *   message: string | null}} Case
 */

const ROWS_AT_ONCE = 100;
const FILTERS = ["verdict", "group", "phase"];

class Cases {
  #shown = ROWS_AT_ONCE;
  /** The filters that only links can set. */
  #linked = { group: "", phase: "" };

  /**
   * @param {HTMLElement} root
   * @param {Case[]} cases
   */
  constructor(root, cases) {
    this.root = root;
    this.cases = cases.map((row) => {
      const words = [row.name, row.verdict, row.phase, row.group, row.bug, row.message];
      return { ...row, words: words.join(" ").toLowerCase() };
    });
    this.search = find(root, "[name=search]", HTMLInputElement);
    this.verdict = find(root, "[name=verdict]", HTMLSelectElement);
    this.clear = find(root, "[name=clear]", HTMLButtonElement);
    this.more = find(root, "[name=more]", HTMLButtonElement);
    this.search.oninput = this.verdict.onchange = () => this.#draw(ROWS_AT_ONCE);
    this.more.onclick = () => this.#draw(2 * this.#shown);
    this.clear.onclick = () => {
      history.replaceState(null, "", "#cases");
      this.follow(new URLSearchParams());
    };
    this.#draw(ROWS_AT_ONCE);
  }

  /** @param {URLSearchParams} address */
  follow(address) {
    this.#linked = { group: address.get("group") ?? "", phase: address.get("phase") ?? "" };
    this.verdict.value = address.get("verdict") ?? "";
    this.search.value = "";
    this.#draw(ROWS_AT_ONCE);
    this.search.focus({ preventScroll: true });
    this.root.scrollIntoView();
  }

  /** @param {number} most */
  #draw(most) {
    const { group, phase } = this.#linked;
    const [verdict, words] = [this.verdict.value, this.search.value.toLowerCase().split(/\s+/)];
    const found = this.cases.filter(
      (row) =>
        (!verdict || row.verdict === verdict) &&
        (!group || row.group === group) &&
        (!phase || `${row.engine}/${row.phase}/`.startsWith(`${phase}/`)) &&
        words.every((word) => row.words.includes(word)),
    );
    this.#shown = most;
    find(this.root, "tbody", HTMLElement).replaceChildren(...found.slice(0, most).map(caseRow));
    find(this.root, "[role=status]", HTMLElement).textContent = [
      `${figure(found.length)} of ${figure(this.cases.length)}`,
      group && `, in the group ${group}`,
      phase && `, under ${phase}`,
      found.length > most ? `; the first ${figure(most)} are shown` : "",
    ].join("");
    this.more.hidden = found.length <= most;
    this.clear.hidden = !(verdict || group || phase || this.search.value);
  }
}

/** @param {Case} row */
function caseRow({ name, verdict, tone, phase, decisions, step, group, bug, message }) {
  const href = document.getElementById(`group-${group}`) ? `#group-${group}` : `#group=${group}`;
  const steps = step === null ? figure(decisions) : `${figure(step)} of ${figure(decisions)}`;
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, name, make("div", { title: message ?? "" }, message ?? "")),
    make("td", {}, make("span", { className: `verdict ${tone}` }, verdict)),
    make("td", {}, phase),
    make("td", { className: "number" }, steps),
    make(
      "td",
      { className: "id" },
      group ? make("a", { href }, group) : "",
      bug ? ` bug ${bug}` : "",
    ),
  );
}

/** @type {Map<HTMLElement, Promise<Player>>} */
const players = new Map();

/**
 * Shows what the address names: a replay, some of the cases, or a place in the run.
 * @param {Cases | null} cases
 */
async function route(cases) {
  const address = new URLSearchParams(location.hash.slice(1));
  const replay = document.getElementById(`replay-${address.get("replay")}`);
  find(document, "#run", HTMLElement).hidden = replay !== null;
  for (const other of document.querySelectorAll(".replay"))
    other.toggleAttribute("hidden", other !== replay);
  if (replay) {
    if (!players.has(replay)) players.set(replay, Player.load(replay));
    (await players.get(replay))?.open();
    replay.focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (FILTERS.some((name) => address.has(name))) {
    cases?.follow(address);
  } else {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
}

function offerCopying() {
  for (const line of document.querySelectorAll(".next")) {
    const button = find(line, "button", HTMLButtonElement);
    button.hidden = !navigator.clipboard;
    button.onblur = () => button.replaceChildren("Copy");
    button.onclick = () =>
      navigator.clipboard.writeText(find(line, "code", HTMLElement).innerText).then(
        () => button.replaceChildren("Copied"),
        () => button.replaceChildren("The browser refused"),
      );
  }
}

async function start() {
  offerCopying();
  const table = document.getElementById("cases");
  const cases = table && new Cases(table, /** @type {Case[]} */ (await unpack(table)));
  addEventListener("hashchange", () => route(cases));
  // A link to the address already shown changes no hash, but should still lead somewhere.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) route(cases);
  });
  await route(cases);
}

start();

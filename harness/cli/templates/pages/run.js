// The run's page: shows the view that the address names, and keeps the reader's place in it.

import { Cases, FILTERS } from "./cases.js";
import { foldPhases } from "./phases.js";
import { Player } from "./replay.js";
import { address, find, unpack } from "./shared.js";

/** @import { Case } from "./cases.js" */

const SCROLL_DELAY_MS = 200;
const KEPT_BY_LINKS = [...Object.keys(FILTERS), "rows"];

/** @type {Map<HTMLElement, Promise<Player>>} */
const players = new Map();

/** The element that the address leads to: `#phases`, or beside filters `#at=phases&…`. */
function placeNamed() {
  const asked = address();
  if (!location.hash.includes("=")) return location.hash.slice(1);
  return asked.get("at") ?? (KEPT_BY_LINKS.some((name) => asked.has(name)) ? "cases" : "");
}

/**
 * Makes the filters in force outlast a visit to another part. A link that is itself a filter
 * replaces them, so that it shows as many cases as it says.
 */
function carryFilters() {
  const filters = [...address()].filter(([name]) => KEPT_BY_LINKS.includes(name));
  for (const link of document.querySelectorAll("a")) {
    const own = (link.dataset.own ??= link.hash.slice(1));
    const parts = new URLSearchParams(own.includes("=") ? own : { at: own });
    if (KEPT_BY_LINKS.some((name) => parts.has(name))) continue;
    link.href = `#${filters.length > 0 ? new URLSearchParams([...parts, ...filters]) : own}`;
  }
}

/** @param {Cases | null} cases */
async function route(cases) {
  const [asked, place, scroll] = [address().get("replay"), placeNamed(), history.state?.scroll];
  const replay = document.getElementById(`replay-${asked}`);
  const target = document.getElementById(place);
  const missing = asked ? !replay && `replay ${asked}` : place && !target && `part called ${place}`;
  const notice = find(document, "#notice", HTMLElement);
  notice.textContent = `This page has no ${missing}. The link may be from another run.`;
  notice.hidden = !missing;
  find(document, "#run", HTMLElement).hidden = replay !== null;
  for (const other of document.querySelectorAll(".replay"))
    other.toggleAttribute("hidden", other !== replay);
  for (const card of document.querySelectorAll(".cause"))
    card.classList.toggle("chosen", card === target);
  cases?.draw();
  carryFilters();
  if (replay) {
    if (!players.has(replay)) players.set(replay, Player.load(replay));
    (await players.get(replay))?.open();
    replay.focus({ preventScroll: true });
  }
  if (scroll !== undefined || !target || replay || missing) return scrollTo(0, scroll ?? 0);
  // Tab then goes on from what is in view, and not from the link that led there.
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/** The browser cannot: the run is hidden, or its table not yet drawn, when it would try. */
function rememberScrolling() {
  history.scrollRestoration = "manual";
  let timer = 0;
  const remember = () => {
    clearTimeout(timer);
    history.replaceState({ ...history.state, scroll: scrollY }, "");
  };
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = window.setTimeout(remember, SCROLL_DELAY_MS);
  });
  addEventListener("click", remember, { capture: true });
}

/** @param {Cases | null} cases */
function followLinks(cases) {
  addEventListener("hashchange", ({ oldURL }) => {
    const isNewReplay = !history.state && address().has("replay") && !oldURL.includes("replay=");
    if (isNewReplay) history.replaceState({ followsRun: true }, "");
    route(cases);
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.classList.contains("back") && history.state?.followsRun) {
      event.preventDefault();
      history.back();
    } else if (link.href === location.href) {
      // A link to the address already shown changes no hash, but should still lead somewhere.
      event.preventDefault();
      history.replaceState(null, "");
      route(cases);
    }
  });
}

/** Rows of cases come and go, so one listener serves every button. */
function offerCopying() {
  document.body.classList.toggle("can-copy", !!navigator.clipboard);
  addEventListener("click", ({ target: button }) => {
    if (!(button instanceof HTMLButtonElement && button.matches(".copy"))) return;
    button.onblur = () => button.replaceChildren("Copy");
    navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "").then(
      () => button.replaceChildren("Copied"),
      () => button.replaceChildren("The browser refused"),
    );
  });
}

async function start() {
  offerCopying();
  const phases = document.getElementById("phases");
  if (phases) foldPhases(phases);
  const table = document.getElementById("cases");
  const rows = /** @type {Case[]} */ (table && (await unpack(table)));
  /** @type {Cases | null} */
  const cases = table && new Cases(table, rows, () => route(cases));
  followLinks(cases);
  await route(cases);
  rememberScrolling();
}

start();

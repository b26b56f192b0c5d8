// An observation drawn as a tree that opens on demand, at its changes or at what is searched for.

import { figure, make, wordsOf } from "./shared.js";

/** @import { Value } from "./states.js" */

/**
 * A word, or the names that a path has yet to pass through. Null is a path that was left.
 * @typedef {string | string[] | null} Term
 */

/**
 * @typedef {object} View
 * @property {Term[]} words those of the search, each of which a path or its value must hold
 * @property {Map<string, boolean>} opened what the reader has opened or closed, by path
 * @property {boolean} isPaired whether it stands beside another, and so shows little but the difference
 */

const ITEMS_AT_ONCE = 100;
const ITEMS_BESIDE_A_DIFFERENCE = 6;
const BRANCHES_OPENED = 8;
const LONGEST_LINE = 72;

/**
 * What a search asks for: one path, as a list of changes gives it, or else words.
 * @param {string} text
 * @returns {Term[]}
 */
export function termsOf(text) {
  const path = text.trim().toLowerCase();
  if (!path.startsWith("/")) return wordsOf(text);
  const names = path.split("/").slice(1);
  return [names.map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"))];
}

/**
 * Draws `value`, marking and opening what differs from `other`.
 * @param {Value} value
 * @param {Value} other
 * @param {View} view
 */
export function tree(value, other, view) {
  if (!holds(null, value, view.words))
    return make("p", { className: "aside" }, "Nothing in this observation matches.");
  const list = branches(value, other, "", view);
  list.className = "tree";
  return list;
}

/**
 * The words that a name, and its value if that is a scalar, leave to be found further down.
 * @param {string | null} name null to leave the name aside
 * @param {Value} value
 * @param {Term[]} words
 * @returns {Term[]}
 */
function unfound(name, value, words) {
  const text = `${name ?? ""} ${typeof value === "string" ? value : ""}`.toLowerCase();
  return words.flatMap(/** @returns {Term[]} */ (word) => {
    if (typeof word === "string") return text.includes(word) ? [] : [word];
    if (word === null || name === null) return [word];
    const [[wanted, ...below], own] = [word, name.toLowerCase()];
    // The last name may be half typed.
    if (below.length === 0) return wanted === "*" || own.startsWith(wanted) ? [] : [null];
    return [wanted === "*" || own === wanted ? below : null];
  });
}

/** @type {(name: string | null, value: Value, words: Term[]) => boolean} */
function holds(name, value, words) {
  const rest = unfound(name, value, words);
  if (rest.length === 0) return true;
  if (typeof value === "string" || rest.includes(null)) return false;
  return Object.entries(value).some(([name, part]) => holds(name, part, rest));
}

/**
 * @param {Value} value
 * @param {Value | undefined} other
 * @param {string} path
 * @param {View} view
 * @returns {HTMLUListElement}
 */
function branches(value, other, path, view) {
  const members = Object.entries(value);
  const others = new Map(Object.entries(typeof other === "object" ? other : {}));
  // An item that has only moved along its list has not changed.
  const moved = new Set(Array.isArray(other) && other.length !== value.length ? other : []);
  /** @type {(member: [string, Value]) => Value | undefined} */
  const counterpart = ([name, part]) => (moved.has(part) ? part : others.get(name));
  const isSearching = view.words.length > 0;
  const sought = members.filter((member) =>
    isSearching ? holds(...member, view.words) : member[1] !== counterpart(member),
  );
  const opensSought = isSearching || view.isPaired || path !== "";
  const opening = new Set(opensSought ? sought.slice(0, BRANCHES_OPENED) : []);
  /** @param {[string, Value]} member */
  const item = (member) => {
    const place = `${path}/${member[0]}`;
    const isOpen = opening.has(member) || (place === "/state" && !isSearching && !view.isPaired);
    return make("li", {}, ...branch(member, counterpart(member), place, isOpen, view));
  };
  const isNarrowed =
    isSearching ||
    (view.isPaired && value !== other && other && members.length > ITEMS_BESIDE_A_DIFFERENCE);
  // What is sought is drawn however far down it is.
  const first = new Set([
    ...(isNarrowed ? [] : members.slice(0, ITEMS_AT_ONCE)),
    ...sought.slice(0, ITEMS_AT_ONCE),
  ]);
  const list = make("ul", {}, ...[...first].map(item));
  if (first.size < members.length) {
    const showAll = () => {
      list.replaceChildren();
      for (const member of members) list.append(item(member));
    };
    list.append(
      make("li", {}, make("button", { onclick: showAll }, `Show all ${figure(members.length)}`)),
    );
  }
  return list;
}

/**
 * @param {[string, Value]} member
 * @param {Value | undefined} other
 * @param {string} place
 * @param {boolean} isOpen
 * @param {View} view
 * @returns {(Node | string)[]}
 */
function branch([name, value], other, place, isOpen, view) {
  const line = oneLine(value);
  if (line !== null) {
    const isSame = other !== undefined && line === oneLine(other);
    return [
      make("bdi", { className: "quiet" }, name),
      " ",
      make(isSame ? "bdi" : "mark", {}, line),
    ];
  }
  const size = Object.keys(value).length;
  const count = make(
    "span",
    { className: "quiet" },
    Array.isArray(value) ? ` [${size}]` : ` {${size}}`,
  );
  const summary = make("summary", {}, make(value === other ? "bdi" : "mark", {}, name), count);
  const details = make("details", { open: view.opened.get(place) ?? isOpen }, summary);
  // A record that holds the words in a value of its own is shown whole: the unit, not just its id.
  const rest = unfound(name, value, view.words);
  const isWhole =
    !Array.isArray(value) &&
    Object.values(value).some((part) => typeof part === "string" && holds(null, part, rest));
  const words = isWhole || !holds(null, value, rest) ? [] : rest;
  const fill = () => details.append(branches(value, other, place, { ...view, words }));
  summary.onclick = () => {
    view.opened.set(place, !details.open);
    if (details.children.length === 1) fill();
  };
  if (details.open) fill();
  return [details];
}

/**
 * A scalar, or a short list or object of scalars. Anything else gives null.
 * @param {Value} value
 */
function oneLine(value) {
  if (typeof value === "string") return value;
  const members = Object.entries(value);
  if (members.length > LONGEST_LINE || members.some(([, part]) => typeof part !== "string"))
    return null;
  const isList = Array.isArray(value);
  const line = members.map(([name, part]) => (isList ? part : `${name}: ${part}`)).join(", ");
  if (line.length > LONGEST_LINE) return null;
  return isList ? `[${line}]` : `{${line}}`;
}

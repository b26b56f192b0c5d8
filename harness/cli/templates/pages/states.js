// Whole observations: rebuilt from their deltas, and drawn as trees that open on demand.

import { figure, make } from "./shared.js";

/**
 * Every scalar is its own JSON text, so that no digit is lost.
 * @typedef {string | Values | Members} Value
 * @typedef {Value[]} Values
 * @typedef {{[name: string]: Value}} Members
 */

const STEPS_PER_CHECKPOINT = 50;
const ITEMS_AT_ONCE = 100;
const CHANGES_OPENED = 8;
const LONGEST_LINE = 72;

/**
 * Applies a delta of the kind that expected files hold. Whatever it leaves alone is shared with
 * `value`, so two parts differ only if they are not the same object.
 * @param {Value | undefined} value
 * @param {Value} delta
 * @param {Set<Value>} own copies that may be changed in place
 * @returns {Value}
 */
export function patched(value, delta, own = new Set()) {
  if (Array.isArray(delta)) {
    if (delta.length === 1) return delta[0];
    const [items, at] = [/** @type {Values} */ (value), Number(delta[0])];
    return items.slice(0, at).concat(delta[2], items.slice(at + Number(delta[1])));
  }
  const whole = /** @type {Members} */ (value);
  const copy = own.has(whole)
    ? whole
    : Object.assign(Array.isArray(whole) ? [] : Object.create(null), whole);
  own.add(copy);
  for (const [name, change] of Object.entries(delta)) {
    if (Array.isArray(change) && change.length === 0) delete copy[name];
    else copy[name] = patched(copy[name], change, own);
  }
  return copy;
}

export class States {
  /** @type {Value[]} */
  #checkpoints = [];

  /** @param {Value[]} deltas each from the observation before it */
  constructor(deltas) {
    this.deltas = deltas;
  }

  /**
   * @param {number} index
   * @returns {Value}
   */
  at(index) {
    const wanted = Math.floor(index / STEPS_PER_CHECKPOINT);
    for (let next = this.#checkpoints.length; next <= wanted; next++) {
      const end = next * STEPS_PER_CHECKPOINT;
      const start = Math.max(0, end - STEPS_PER_CHECKPOINT + 1);
      this.#checkpoints.push(this.#advance(this.#checkpoints[next - 1] ?? "null", start, end));
    }
    return this.#advance(this.#checkpoints[wanted], wanted * STEPS_PER_CHECKPOINT + 1, index);
  }

  /**
   * @param {Value} value
   * @param {number} first
   * @param {number} last
   */
  #advance(value, first, last) {
    const own = new Set();
    return this.deltas
      .slice(first, last + 1)
      .reduce((now, delta) => patched(now, delta, own), value);
  }
}

/**
 * Draws `value`, marking and opening what differs from `other`.
 * @param {Value} value
 * @param {Value} other
 * @param {Map<string, boolean>} opened what the reader has opened or closed, by path
 */
export function tree(value, other, opened) {
  const list = branches(value, other, "", opened);
  list.className = "tree";
  return list;
}

/**
 * @param {Value} value
 * @param {Value | undefined} other
 * @param {string} path
 * @param {Map<string, boolean>} opened
 * @returns {HTMLUListElement}
 */
function branches(value, other, path, opened) {
  const others = new Map(Object.entries(typeof other === "object" ? other : {}));
  // An item that has only moved along its list has not changed.
  const moved = new Set(Array.isArray(other) && other.length !== value.length ? other : []);
  let changes = 0;
  /** @param {[string, Value]} member */
  const item = ([name, part]) => {
    const counterpart = moved.has(part) ? part : others.get(name);
    const place = `${path}/${name}`;
    const isOpen =
      place === "/state" || (path !== "" && part !== counterpart && changes++ < CHANGES_OPENED);
    return make("li", {}, ...branch(name, part, counterpart, { place, isOpen, opened }));
  };
  // What changed is drawn however far down it is.
  const members = Object.entries(value);
  const changed = members
    .slice(ITEMS_AT_ONCE)
    .filter(([name, part]) => part !== others.get(name) && !moved.has(part));
  const first = [...members.slice(0, ITEMS_AT_ONCE), ...changed.slice(0, ITEMS_AT_ONCE)];
  const list = make("ul", {}, ...first.map(item));
  if (first.length < members.length) {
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
 * @param {string} name
 * @param {Value} value
 * @param {Value | undefined} other
 * @param {{place: string, isOpen: boolean, opened: Map<string, boolean>}} how
 * @returns {(Node | string)[]}
 */
function branch(name, value, other, { place, isOpen, opened }) {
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
  const details = make("details", { open: opened.get(place) ?? isOpen }, summary);
  const fill = () => details.append(branches(value, other, place, opened));
  summary.onclick = () => {
    opened.set(place, !details.open);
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

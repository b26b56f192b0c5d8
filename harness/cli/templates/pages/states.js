// Whole observations: rebuilt from their deltas.

/**
 * Every scalar is its own JSON text, so that no digit is lost.
 * @typedef {string | Values | Members} Value
 * @typedef {Value[]} Values
 * @typedef {{[name: string]: Value}} Members
 */

const STEPS_PER_CHECKPOINT = 50;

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

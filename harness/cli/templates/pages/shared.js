// What the run and the replay both use. Text only ever becomes text nodes, and never markup.

/**
 * Reads what `packed.rs` put in an element.
 * @param {HTMLElement} holder
 * @returns {Promise<unknown>}
 */
export async function unpack(holder) {
  const text = atob(holder.dataset.packed ?? "");
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).json();
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * An element that the template is known to have.
 * @template {Element} Kind
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(parent, selector, kind) {
  const element = parent.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {number} count */
export function figure(count) {
  return count.toLocaleString("en");
}

/** What the address says after its `#`. Every view is kept there, so that it can be shared. */
export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * The address with these parts changed. An empty one is left out.
 * @param {Record<string, string>} parts
 */
export function addressWith(parts) {
  const changed = address();
  for (const [name, value] of Object.entries(parts)) changed.set(name, value);
  return `#${new URLSearchParams([...changed].filter(([, value]) => value))}`;
}

/**
 * The words of a search, all of which must be found.
 * @param {string} text
 */
export function wordsOf(text) {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

// The engine's picture of a step.

import { figure, make } from "./shared.js";

/** @import { Step } from "./replay.js" */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** An engine's SVG is only ever an image, in which browsers run no script and fetch nothing. */
export class Picture {
  #image = new Image();
  #caption = make("span", {});
  #enlarge = make("button", { type: "button", ariaPressed: "false" }, "Actual size");

  /**
   * @param {HTMLElement} root
   * @param {string[]} pieces
   */
  constructor(root, pieces) {
    this.root = root;
    this.pieces = pieces;
    this.holder = make("div", {});
    root.append(
      this.holder,
      make("figcaption", { className: "aside" }, this.#caption, this.#enlarge),
    );
    this.#enlarge.onclick = () => {
      this.#enlarge.ariaPressed = String(root.classList.toggle("enlarged"));
    };
    this.#image.onerror = () =>
      this.#caption.replaceChildren("The engine’s picture is not valid SVG.");
  }

  /** @param {Step} step */
  show({ step, outcome }) {
    const still = outcome?.still;
    const text =
      still?.runs.map(([start, end]) => this.pieces.slice(start, end).join("")).join("") ?? "";
    const caption = `The position at step ${figure(step)}`;
    this.root.hidden = false;
    this.#caption.replaceChildren(still ? caption : "This page has no picture of this step.");
    this.#enlarge.hidden = still?.kind !== "svg";
    if (still?.kind !== "svg")
      return this.holder.replaceChildren(still ? make("pre", {}, text) : "");
    this.#image.alt = caption;
    this.#image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(text))}`;
    if (!this.#image.isConnected) this.holder.replaceChildren(this.#image);
  }
}

/**
 * SVG that was written to stand within HTML lacks the namespace that an image needs.
 * @param {string} svg
 */
function standalone(svg) {
  const named = (/** @type {string} */ tag) =>
    /\sxmlns\s*=/.test(tag) ? tag : tag.replace("<svg", `<svg xmlns="${SVG_NAMESPACE}"`);
  return svg.trim().replace(/<svg[^>]*>/, named);
}

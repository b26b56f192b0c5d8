// The engine's picture of a step.

import { figure, make } from "./shared.js";
import { SVG_NAMESPACE, tooltipLayer } from "./tooltips.js";

/** @import { Step } from "./replay.js" */

/** An engine's SVG is only ever an image, in which browsers run no script and fetch nothing. */
export class Picture {
  #image = new Image();
  #frame = make("div", { className: "frame" }, this.#image);
  #caption = make("span", {});
  #tip = make("b", {});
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
      make("figcaption", { className: "aside" }, make("span", {}, this.#caption, this.#tip), this.#enlarge),
    );
    // A finger cannot hover, so the caption repeats the tooltip.
    this.#frame.onpointerover = ({ target }) => {
      const titled = target instanceof Element ? target.closest(":has(> title)") : null;
      const title = titled?.querySelector(":scope > title")?.textContent;
      this.#tip.textContent = title ? ` · ${title}` : "";
    };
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
    this.#tip.textContent = "";
    this.#caption.replaceChildren(still ? caption : "This page has no picture of this step.");
    this.#enlarge.hidden = still?.kind !== "svg";
    if (still?.kind !== "svg")
      return this.holder.replaceChildren(still ? make("pre", {}, text) : "");
    this.#image.alt = caption;
    const svg = standalone(text);
    this.#image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    this.#frame.querySelector("svg")?.remove();
    this.#frame.append(tooltipLayer(svg) ?? "");
    if (!this.#frame.isConnected) this.holder.replaceChildren(this.#frame);
  }

  /**
   * Outlines the parts whose tooltips have all these words, leaving aside any that none has.
   * @param {string[]} words
   */
  pickOut(words) {
    const titles = [...this.#frame.querySelectorAll("title")];
    /** @type {(title: Element, word: string) => boolean} */
    const has = (title, word) => (title.textContent ?? "").toLowerCase().includes(word);
    const known = words.filter((word) => titles.some((title) => has(title, word)));
    for (const title of titles) {
      const isFound = known.length > 0 && known.every((word) => has(title, word));
      title.parentElement?.classList.toggle("found", isFound);
    }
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

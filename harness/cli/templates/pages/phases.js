// Folds the phase tree. It starts open only on the way to a failure.

import { find, make } from "./shared.js";

/** @param {HTMLElement} root */
export function foldPhases(root) {
  const rows = [...find(root, "tbody", HTMLTableSectionElement).rows];
  const depths = rows.map((row) => Number(row.dataset.depth));
  const hasOneEngine = depths.lastIndexOf(0) === 0;
  const isOpen = rows.map((row, at) => !!row.querySelector("a.bad") || (hasOneEngine && at === 0));
  const buttons = rows.map((row, at) => {
    if (!(depths[at + 1] > depths[at])) return null;
    const onclick = () => {
      isOpen[at] = !isOpen[at];
      draw();
    };
    const ariaLabel = `The phases within ${row.cells[0].textContent}`;
    const button = make("button", { className: "fold", ariaLabel, onclick });
    row.cells[0].prepend(button);
    return button;
  });
  function draw() {
    let foldedAt = Infinity;
    rows.forEach((row, at) => {
      row.hidden = depths[at] > foldedAt;
      if (!row.hidden) foldedAt = isOpen[at] ? Infinity : depths[at];
      buttons[at]?.setAttribute("aria-expanded", String(isOpen[at]));
    });
  }
  draw();
}

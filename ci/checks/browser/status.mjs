// The status report on a phone: every label of every chart can be read, with no scrolling sideways.
/* global document */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { browser, visit } from "./browser.mjs";

after(() => browser.close());

const PHASES = ["supply", "WWW-MMM-".repeat(8), "海戦の索敵と航空攻撃と対空砲火と撤退と帰港と補給", "strategic-bombardment-interception"];

/** Invented bugs in every month of a year and in many years before, under long and wide names. */
function writeCrowdedReport() {
  const project = mkdtempSync(join(tmpdir(), "status-"));
  const quiver = (...words) => execFileSync(process.env.QUIVER, ["-C", project, ...words]);
  const months = Array.from({ length: 12 }, (_, month) => `2011-${month + 1}-01`);
  const years = Array.from({ length: 15 }, (_, year) => `${1996 + year}-01-01`);
  const days = ["", ...years, ...months, ...Array(120).fill("2011-12-02")];
  const rows = PHASES.flatMap((phase) => days.map((day) => `${"Long".repeat(30)},${phase},${day},`));
  rows.push(`${"Mended".repeat(30)},${PHASES[1]},2011-12-01,2011-12-02`);
  const list = join(project, "bugs.csv");
  writeFileSync(join(project, "quiver.toml"), "");
  writeFileSync(list, `id,title,phase,reported,closed\n${rows.map((row, id) => `${id},${row}\n`).join("")}`);
  quiver("bug", "import", list);
  for (const day of [3, 4, 5, 31]) quiver("release", "add", `WWWWWWWWWWWWWW-${day}`, "--date", `2011-12-${day}`);
  quiver("report", "--month", "2011-12", "--out", resolve("crowded.html"));
  rmSync(project, { recursive: true });
}

/** Runs in the page. Gives the labels that leave their figure, or that lie on one another. */
function unreadableLabels() {
  return [...document.querySelectorAll("figure")].flatMap((figure) => {
    const frame = figure.getBoundingClientRect();
    const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const isInside = (box) =>
      box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
    const overlap = (one, other) =>
      Math.min(one.right, other.right) - Math.max(one.left, other.left) > 2 &&
      Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 2;
    const isCovered = (box) => labels.some(([, other]) => other !== box && overlap(box, other));
    return labels.filter(([, box]) => !isInside(box) || isCovered(box)).map(([words]) => words);
  });
}

writeCrowdedReport();
for (const [file, month] of [["march.html", "Mar"], ["crowded.html", "Dec"]]) {
  for (const width of [360, 390, 1360]) {
    test(`${file} can be read at ${width} pixels`, async () => {
      const check = async (page) => {
        assert.deepEqual(await page.evaluate(unreadableLabels), []);
        assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
        const heatMap = page.getByRole("img", { name: "by phase and date first reported" });
        assert.ok((await heatMap.locator("text").allTextContents()).includes(month));
      };
      await visit(file, check, { viewport: { width, height: 740 } });
    });
  }
}

// The status report on a phone and on paper, and with thousands of bugs.
/* global document, getComputedStyle */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { after, test } from "node:test";

import { A4, PHONE, browser, inView, isFirefox, sees, visit } from "./browser.mjs";

after(() => browser.close());

/** Runs in the page. Gives the labels that leave their figure, or that lie on one another. */
function unreadableLabels(padding) {
  return [...document.querySelectorAll("figure")].flatMap((figure) => {
    const frame = figure.getBoundingClientRect();
    const inner = ({ left, right, top, bottom }) =>
      ({ left: left + padding, right: right - padding, top: top + padding, bottom: bottom - padding });
    const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, inner(text.getBoundingClientRect())]);
    const isInside = (box) =>
      box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
    const overlap = (one, other) =>
      Math.min(one.right, other.right) - Math.max(one.left, other.left) > 2 &&
      Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 2;
    const isCovered = (box) => labels.some(([, other]) => other !== box && overlap(box, other));
    return labels.filter(([, box]) => !isInside(box) || isCovered(box)).map(([words]) => words);
  });
}

for (const file of ["march.html", "crowded.html"]) {
  for (const width of [360, 390, 1360]) {
    const check = async (page) => {
      // Firefox adds two pixels all round the box of a text in SVG.
      assert.deepEqual(await page.evaluate(unreadableLabels, isFirefox ? 2 : 0), []);
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    };
    test(`${file} can be read at ${width} pixels`, () => visit(file, check, { viewport: { width, height: 740 } }));
  }
}

test("both breakdowns are on the first screen, and a phase leads to its open bugs", () =>
  visit("march.html", async (page) => {
    await sees(page, ".headlines", "83");
    for (const part of ["#by-phase", "#by-date-first-reported"]) await inView(page, `${part} table`);
    await page.locator("#by-phase").getByRole("link", { name: "naval-combat" }).click();
    await inView(page, "h3:target + ul");
    assert.equal(await page.locator("h3:target + ul li").count(), 13);
    await page.locator("nav").getByText("Fixes").click();
    await inView(page, "#fixes h2");
    await page.locator("#open-bugs-over-time summary").press("Enter");
    await sees(page, "details[open] td", "81");
  }));

test("on a phone the phases stay in view as their figures scroll, and titles can be read", () =>
  visit("crowded.html", async (page) => {
    const table = page.locator("#by-phase-and-date-first-reported .wide");
    assert.ok((await table.evaluate((box) => (box.scrollBy(9999, 0), box.scrollLeft))) > 0);
    for (const part of [table.locator("tbody th"), table.locator("td:last-child"), page.locator(".bugs p")]) {
      const { x, width } = await part.first().boundingBox();
      assert.ok(x >= 0 && x + width <= PHONE.width);
    }
  }, { viewport: PHONE }));

test("a table in the notes scrolls in its box, and keeps its alignment", () =>
  visit("crowded.html", async (page) => {
    assert.ok(await page.locator(".prose .wide").evaluate((box) => box.scrollWidth > box.clientWidth));
    const alignments = (cells) => cells.slice(0, 3).map((cell) => getComputedStyle(cell).textAlign);
    assert.deepEqual(await page.locator(".prose td").evaluateAll(alignments), ["left", "center", "right"]);
  }, { viewport: PHONE }));

test("a Hebrew title with a Latin word in it reads from the right", () =>
  visit("crowded.html", async (page) => {
    const ends = (title) =>
      [0, title.textContent.length - 1].map((at) => {
        const letter = document.createRange();
        letter.setStart(title.firstChild, at);
        letter.setEnd(title.firstChild, at + 1);
        return letter.getBoundingClientRect().x;
      });
    const [first, last] = await page.locator(".bugs p span", { hasText: "HQ" }).evaluate(ends);
    assert.ok(first > last);
  }));

/** For each sheet, its lines of text and how far down it they reach, from 0 to 1. */
function sheetsOf(pdf) {
  const layout = execFileSync("pdftotext", ["-bbox-layout", pdf, "-"], { encoding: "utf8" });
  return layout.split("<page ").slice(1).map((sheet) => {
    const lines = [...sheet.matchAll(/<line [^>]*yMax="([\d.]+)">([^]*?)<\/line>/g)].map(([, bottom, words]) => ({
      bottom: Number(bottom),
      text: words.replace(/<[^>]*>/g, "").trim().replace(/\s+/g, " "),
    }));
    lines.sort((one, other) => one.bottom - other.bottom);
    return { lines: lines.map(({ text }) => text), reach: lines.at(-1).bottom / Number(/height="([\d.]+)"/.exec(sheet)[1]) };
  });
}

for (const name of ["march", "wargame-status"]) {
  test(`on A4, ${name}.html keeps headings with their content, and fills its sheets`, () =>
    visit(`${name}.html`, async (page) => {
      const path = `${name}-${isFirefox ? "firefox" : "chromium"}.pdf`;
      await page.pdf({ path, ...A4 });
      const headings = await page.locator("h2, h3, h4, section > header p, thead th").allTextContents();
      for (const { lines, reach } of sheetsOf(path).slice(0, -1)) {
        assert.ok(!headings.includes(lines.at(-1)), `a sheet ends with ${lines.at(-1)}`);
        assert.ok(reach > 0.6, `a sheet stops at ${lines.at(-1)}`);
        assert.deepEqual(lines.filter((line) => /\d{4}-(\d\d-)?$/.test(line)), []);
      }
    }));
}

/** Fails on size alone. Times depend on the machine, so they are only printed. */
test("5,000 open bugs are all on a page of under 2 MB", (context) =>
  visit("thousands.html", async (page, began) => {
    await inView(page, "h1");
    const [milliseconds, bytes] = [performance.now() - began, statSync("thousands.html").size];
    context.diagnostic(`thousands.html: ${bytes} bytes, opened in ${milliseconds.toFixed(0)} ms`);
    assert.ok(bytes < 2_000_000);
    assert.equal(await page.evaluate("document.querySelectorAll('#open-bugs li').length"), 5000);
    await page.locator("#by-phase").getByRole("link", { name: "phase-57" }).click();
    await inView(page, "h3:target + ul li");
  }));

test("a bug's title is text", () => visit("tally-status.html", (page) => sees(page, ".bugs", "<script>ran=1</script>")));

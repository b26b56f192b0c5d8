// The run and the replay on a phone and on paper.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { A4, PHONE, browser, inView, isFirefox, visit } from "./browser.mjs";
import { atStep, counts, texts } from "./reading.mjs";

after(() => browser.close());

// Firefox takes its scroll bar out of the width.
const overflow = (page) => page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth);

test("no page is wider than a phone", async () => {
  for (const name of ["tally-run", "tally-replay", "wargame-run", "long", "march"]) {
    const fits = async (page) => {
      await page.locator("#cases tbody tr, .facts dd, .chart").first().waitFor();
      assert.equal(await overflow(page), 0, name);
    };
    await visit(`${name}.html`, fits, { viewport: PHONE, colorScheme: "dark" });
  }
});

test("on a phone, a card's example and first command come within one screen", async () => {
  for (const file of ["market-run.html", "wargame-run.html"]) {
    const check = async (page) => {
      const [top, command] = [page.locator(".cause"), page.locator(".cause .next")];
      const [{ y: start }, { y }] = [await top.first().boundingBox(), await command.first().boundingBox()];
      assert.ok(y - start < PHONE.height, `${file}: ${y - start} pixels`);
      assert.equal(await overflow(page), 0, file);
    };
    await visit(file, check, { viewport: PHONE });
  }
});

test("W brings the failure into view", async () => {
  for (const viewport of [{ width: 1360, height: 400 }, PHONE]) {
    const check = async (page) => {
      await atStep(page, 6);
      await page.evaluate("document.body.style.minHeight = '500vh', scrollTo(0, 1500)");
      await page.keyboard.press("w");
      await inView(page, ".failure h2");
      const [controls, heading] = [page.locator(".controls"), page.locator(".failure h2")];
      const [above, below] = [await controls.boundingBox(), await heading.boundingBox()];
      assert.ok(above.y + above.height <= below.y);
    };
    await visit("tally-replay.html#step=6&whole=1", check, { viewport });
  }
});

test("on A4, a run has every cause with its commands", () =>
  visit("market-run.html", async (page) => {
    await counts(page, "132 of 132");
    const path = `market-run-${isFirefox ? "firefox" : "chromium"}.pdf`;
    await page.pdf({ path, ...A4 });
    const unspaced = (text) => text.normalize("NFKC").replace(/\s/g, "");
    const printed = unspaced(execFileSync("pdftotext", ["-raw", path, "-"], { encoding: "utf8" }));
    const wanted = await texts(page, ".cause h3, .cause .next code");
    assert.ok(wanted.length > 3);
    assert.deepEqual(wanted.filter((text) => !printed.includes(unspaced(text))), []);
  }));

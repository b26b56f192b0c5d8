// Uses the pages of replays, as a reader would.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";

import { browser, inView, sees, visit } from "./browser.mjs";
import { LARGEST_PAGE, MARKUP, TREASURY, atStep, drawn, measure, picture, texts } from "./reading.mjs";

after(() => browser.close());

test("a replay that a refusal ends says so, and blames no lack of room", () =>
  visit("tally-stubborn.html", async (page) => {
    await atStep(page, 3);
    const notes = await texts(page, "header .aside");
    assert.deepEqual(notes, ["The play cannot go on to its end: the engine refuses decision 5."]);
  }));

test("the menu of phases is in order of play, and leaves the keys to the replay", () =>
  visit("tally-replay.html", async (page) => {
    await atStep(page, 3);
    const menu = page.getByLabel("Jump to a phase");
    const entries = await menu.locator("option").allTextContents();
    assert.deepEqual(entries.slice(0, 3), ["0 · count/even", "2 · count/odd", "3 · count/even"]);
    await menu.focus();
    await menu.selectOption("5");
    for (const [key, step] of Object.entries({ ArrowRight: 6, ArrowLeft: 5, w: 3 })) {
      await page.keyboard.press(key);
      await atStep(page, step);
    }
  }));

test("the picture's tooltips show, and nothing of the picture's runs", () =>
  visit("tally-replay.html", async (page) => {
    await drawn(page);
    const { x, y } = await picture(page).boundingBox();
    await page.mouse.click(x + 165, y + 35);
    await sees(page, "figcaption", `treasury ${MARKUP}`);
    await page.mouse.move(x + 100, y + 70);
    await sees(page, "figcaption", /step 3Actual size$/);
    const layer = await page.locator(".frame svg").evaluate((svg) => svg.outerHTML);
    assert.doesNotMatch(layer, /href|style|<script|<set|<image| on\w+=/);
  }));

test("a unit can be found, with the map in view beside it", () =>
  visit("long.html", async (page) => {
    await drawn(page);
    const [unit] = (await page.locator(".frame title").last().textContent()).split(" ");
    await page.getByLabel("Find in the state").pressSequentially(`units ${unit}`);
    await sees(page, ".states li", unit);
    assert.ok((await page.locator(".states li").count()) < 30);
    assert.ok((await page.locator(".frame .found").count()) > 0);
    await atStep(page, 0);
    await page.waitForURL(/find=units/);
    await page.reload();
    await sees(page, ".states li", unit);
    await page.getByLabel("Find in the state").fill("no such thing");
    await sees(page, ".states", "Nothing in this observation matches");
    await page.getByLabel("Find in the state").fill("units");
    await page.locator(".states li").last().scrollIntoViewIfNeeded();
    assert.ok((await page.evaluate("scrollY")) > 500);
    await inView(page, ".picture img");
  }));

test("a replay steps by key, button, slider and phase", () =>
  visit("tally-replay.html", async (page) => {
    await atStep(page, 3);
    const keys = { Home: 0, ArrowRight: 1, End: 6, "Shift+ArrowLeft": 4, w: 3, ArrowLeft: 2 };
    for (const [key, step] of Object.entries(keys)) {
      await page.keyboard.press(key);
      await atStep(page, step);
      assert.match(decodeURIComponent(await drawn(page)), new RegExp(`<text y="40">${step}<`));
      assert.equal(await page.locator(".failure").isVisible(), step === 3);
    }
    await page.getByLabel("Jump to a phase").selectOption("4");
    await atStep(page, 4);
    await page.getByLabel("Step", { exact: true }).fill("5");
    await page.getByLabel("Next step").click();
    await sees(page, ".facts", '{"add":18446744073709551617}');
    await sees(page, ".die", "1");
    await sees(page, ".changed tr", `/state/treasury${TREASURY + 5n}${TREASURY + 6n}`);
    await page.waitForURL(/step=6/);
    await page.reload();
    await atStep(page, 6);
  }));

test("at the failure, expected and actual stand side by side", () =>
  visit("tally-replay.html", async (page) => {
    await atStep(page, 3);
    await page.getByText("The whole observation").click();
    await sees(page, ".states h2", "Expected");
    for (const marked of [".failure :is(del, ins)", ".states mark"]) {
      const place = (value) => page.locator(marked, { hasText: `${value}` }).boundingBox();
      const [expected, actual] = [await place(TREASURY + 3n), await place(TREASURY + 4n)];
      assert.ok(expected.x + expected.width <= actual.x, marked);
    }
    await page.keyboard.press("End");
    await sees(page, ".states li", "marks [0, 1, 2, 3, 4, 5]");
    await sees(page, ".states li", "__proto__");
  }));

test("a replay does without SVG, without pictures and without an engine", async () => {
  await visit("tally-text.html", (page) => sees(page, ".picture pre", MARKUP));
  await visit("tally-blind.html", async (page) => {
    await sees(page, "header", "no ink");
    await sees(page, ".states li", "count 3");
  });
  await visit("tally-merged.html", async (page) => {
    await page.getByText("Step through it").first().click();
    await sees(page, ".failure", `${TREASURY + 4n}`);
    await page.keyboard.press("ArrowLeft");
    await sees(page, ".changed tr", "/state/count12");
  });
});

test("a replay too large for a page keeps the pictures nearest its failure", () =>
  visit("tally-noisy.html", async (page) => {
    assert.ok(statSync("tally-noisy.html").size < LARGEST_PAGE);
    await sees(page, "header", "pictures only for steps 2 to 4");
    await drawn(page);
    await page.keyboard.press("End");
    await sees(page, "figcaption", "no picture of this step");
  }));

test("a replay of 2,000 steps is whole, and answers", (context) =>
  visit("long.html", async (page, began) => {
    await sees(page, "output", "Step 0 of 2,000");
    await drawn(page);
    measure(context, "long.html", began);
    assert.deepEqual(await texts(page, "header .aside"), []);
    const times = [];
    for (const key of ["End", ...Array(20).fill("ArrowLeft")]) {
      const pressed = performance.now();
      await page.keyboard.press(key);
      await drawn(page);
      times.push(Math.round(performance.now() - pressed));
    }
    await atStep(page, "1,980");
    times.sort((a, b) => a - b);
    context.diagnostic(
      `from key to decoded picture: median ${times[10]} ms, worst ${times[20]} ms`,
    );
    await page.getByText("The whole observation").click();
    await sees(page, ".states h2", "At step 1,980");
  }));

test("a path from the list of changes can be found in the state", () =>
  visit("long.html#step=3", async (page) => {
    await atStep(page, 3);
    const search = page.getByLabel("Find in the state");
    const path = (await texts(page, ".changed tbody th")).find((path) => path.startsWith("/state/units/"));
    await search.fill(path);
    await sees(page, ".states li", path.split("/")[3]);
    assert.ok((await page.locator(".states li").count()) < 12);
    await search.fill(path.replace("/units/", "/"));
    await sees(page, ".states", "Nothing in this observation matches");
  }));

test("a reload straight after a step keeps the step", () =>
  visit("tally-replay.html", async (page) => {
    await atStep(page, 3);
    await page.evaluate("document.querySelector('[name=next]').click(), location.reload()");
    await page.waitForURL(/step=4/);
    await atStep(page, 4);
  }));

// Uses each page that ci/pages made, as a reader would.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";

import { PHONE, browser, sees, visit } from "./browser.mjs";

const LARGEST_PAGE = 10_000_000;
const MARKUP = "<script>ran=1</script>";
const TREASURY = 2n ** 70n;

after(() => browser.close());

const atStep = (page, step) => sees(page, "output", `Step ${step} of`);
const counts = (page, text) => sees(page, "#cases [role=status]", text);
const texts = (page, selector) =>
  page.locator(selector).filter({ visible: true }).allTextContents();
const picture = (page) => page.locator(".picture img").filter({ visible: true });
const drawn = (page) => picture(page).evaluate((img) => img.decode().then(() => img.src));

test("the run gives its verdict, its groups and its known bugs", () =>
  visit("tally-run.html", async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["3 of 5 cases failed, from 2 causes"]);
    const [diverged] = await texts(page, ".group");
    assert.match(diverged, new RegExp(`${TREASURY + 3n}${TREASURY + 4n}`));
    assert.match(diverged, /quiver accept --group [0-9a-f]{8}/);
    await sees(page, ".group .log", MARKUP);
    await sees(page, "#known td", MARKUP);
  }));

test("the cases can be searched, and filtered by hand or by link", () =>
  visit("tally-run.html", async (page) => {
    await counts(page, "5 of 5");
    await page.getByLabel("Search the cases").fill("TREASURY nothing");
    await counts(page, "0 of 5");
    await page.getByLabel("Search the cases").fill("SOUND even");
    await counts(page, "1 of 5");
    await page.getByText("Clear the filters").click();
    await page.getByLabel("Verdict").selectOption("known");
    await counts(page, "1 of 5");
    await sees(page, "#cases td", "bug ");
    await page.locator(".group").getByRole("link", { name: "2 cases" }).click();
    await counts(page, "2 of 5, in the group");
    await page.locator("#cases tbody a").first().click();
    await sees(page, ".group:target", "diverged");
    await page.locator("#phases a", { hasText: "even" }).click();
    await counts(page, "5 of 5, under tally/count/even");
    await page.locator(".headlines a").first().click();
    await counts(page, "2 of 5");
  }));

test("a group's replay opens by keyboard at its wrong step, and leads back", () =>
  visit("tally-run.html", async (page) => {
    await counts(page, "5 of 5");
    while ((await page.evaluate("document.activeElement.textContent")) !== "Step through it") {
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await atStep(page, 3);
    await page.keyboard.press("ArrowLeft");
    await atStep(page, 2);
    await page.goBack();
    await page.getByText("Step through it").last().click();
    await sees(page, ".failure", "crashed");
    assert.match(decodeURIComponent(await drawn(page)), /<text y="40">2</);
    await page.getByRole("link", { name: "Back to the run" }).click();
    await sees(page, ".group:target", "crashed");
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
    await page.getByLabel("Jump to a phase").selectOption("count/odd");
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

test("the wargame's map is drawn at its wrong step", () =>
  visit("wargame-run.html", async (page) => {
    await page.getByText("Step through it").first().click();
    await sees(page, ".failure", "/rolls");
    await drawn(page);
  }));

test("the status report shows its figures, and a bug's title as text", async () => {
  await visit("march.html", async (page) => {
    await sees(page, ".headlines", "83");
    assert.ok((await page.locator("svg.chart").count()) >= 4);
    await page.locator("summary").first().press("Enter");
    await sees(page, "details[open] td", "81");
  });
  await visit("tally-status.html", (page) => sees(page, "main", MARKUP));
});

test("no page is wider than a phone", async () => {
  for (const name of ["tally-run", "tally-replay", "wargame-run", "long", "march"]) {
    const fits = async (page) => {
      await page.locator("#cases tbody tr, .facts dd, .chart").first().waitFor();
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.width, name);
    };
    await visit(`${name}.html`, fits, { viewport: PHONE, colorScheme: "dark" });
  }
});

/** Fails on size alone. Times depend on the machine, so they are only printed. */
function measure(context, file, began) {
  const [milliseconds, bytes] = [performance.now() - began, statSync(file).size];
  context.diagnostic(`${file}: ${bytes} bytes, opened in ${milliseconds.toFixed(0)} ms`);
  assert.ok(bytes < LARGEST_PAGE);
}

test("5,000 failing cases make a small page", (context) =>
  visit("many.html", async (page, began) => {
    await counts(page, "5,000 of 5,000; the first 100");
    measure(context, "many.html", began);
    await page.getByText("Show more").click();
    await counts(page, "the first 200");
    await page.getByLabel("Search the cases").fill("copy-4999");
    await counts(page, "1 of 5,000");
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

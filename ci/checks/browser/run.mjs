// Uses the pages of runs, as a reader would.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { browser, inView, sees, until, visit } from "./browser.mjs";
import { MARKUP, TREASURY, atStep, counts, drawn, measure, texts } from "./reading.mjs";

after(() => browser.close());

test("the run leads with its causes, and has its known bugs", () =>
  visit("tally-run.html", async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["4 of 6 cases failed, from 3 causes"]);
    const [diverged] = await texts(page, ".cause");
    assert.match(diverged, new RegExp(`${TREASURY + 3n}${TREASURY + 4n}`));
    assert.match(diverged, /treasury changed at add: rose by 1 \(2 cases\)/);
    assert.match(diverged, /Not meant[^]*bisect --cause[^]*Meant[^]*accept --cause [0-9a-f]{8}/);
    await sees(page, ".cause", "1 case flaky");
    await sees(page, ".cause .log", MARKUP);
    await sees(page, "#known td", MARKUP);
    for (const [link, part] of Object.entries({ Phases: "#phases", "Search the cases": "#cases" })) {
      await page.evaluate("scrollTo(0, 0)");
      await page.locator("nav").getByText(link).click();
      await inView(page, `${part} h2`);
    }
  }));

test("each verdict has one colour", () =>
  visit("tally-run.html", async (page) => {
    await counts(page, "6 of 6");
    const colour = (selector, hasText) =>
      page.locator(selector, { hasText }).first().evaluate((it) => globalThis.getComputedStyle(it).color);
    const colours = [];
    for (const verdict of ["passed", "known", "diverged", "crashed", "flaky"]) {
      colours.push(await colour("#cases .verdict", verdict));
      assert.equal(await colour(`.headlines [data-own="verdict=${verdict}"]`), colours.at(-1));
    }
    assert.deepEqual(colours.map((it) => colours.indexOf(it)), [0, 1, 2, 2, 2]);
  }));

test("filters combine, and survive a reload, Back and a shared link", async () => {
  let shared;
  await visit("tally-run.html", async (page) => {
    await counts(page, "6 of 6");
    await page.locator(".cause").getByRole("link", { name: "2 cases" }).click();
    await page.getByLabel("Verdict").selectOption("diverged");
    await page.getByLabel("Search the cases").pressSequentially("SLIP %0A");
    const all = /^1 of 6 with the words SLIP %0A with the verdict diverged of the cause \w+$/;
    await counts(page, all);
    await page.locator("#cases tbody .id a").first().click();
    await inView(page, ".cause.chosen h3");
    await page.reload();
    await counts(page, all);
    assert.equal(await page.getByLabel("Verdict").inputValue(), "diverged");
    shared = new URL(page.url()).hash;
    await page.getByRole("button", { name: "with the words" }).click();
    await counts(page, "2 of 6");
    await page.getByText("Clear the filters").click();
    await counts(page, /^6 of 6$/);
    for (let back = 0; back < 5; back++) await page.goBack();
    await counts(page, /^2 of 6 of the cause \w+$/);
    await page.goBack();
    await counts(page, /^6 of 6$/);
    assert.equal(await page.getByLabel("Search the cases").inputValue(), "");
  });
  await visit(`tally-run.html${shared}`, (page) => counts(page, "1 of 6 with the words SLIP %0A"));
});

test("a link that matches nothing says so", async () => {
  for (const [hash, selector, text] of [
    ["verdict=timed-out", "[role=status]", "No case matches: 0 of 6 with the verdict timed-out"],
    ["case=feed", "[role=status]", "No case matches"],
    ["replay=feed", "[role=alert]", "This page has no replay feed"],
    ["cause-feed", "[role=alert]", "This page has no part called cause-feed"],
  ]) {
    await visit(`tally-run.html#${hash}`, async (page) => {
      await sees(page, selector, text);
      await inView(page, `${selector}:not([hidden])`);
    });
  }
  await visit("tally-replay.html#step=40", (page) => sees(page, "[role=alert]", "no step 40"));
});

test("a row leads to its own replay, or gives the command that makes it", () =>
  visit("tally-run.html", async (page) => {
    const row = (text) => page.locator("#cases tbody tr", { hasText: text });
    for (const [text, name] of [["beacon.png onerror=ran=1>,", "'tally/.*img"], ["known", "tally/.*bug-"]]) {
      await row(text).getByText("Make its replay").click();
      await sees(page, "#cases code", new RegExp(`^quiver show ${name}.* --html`));
    }
    for (const name of ["crash", "flake"]) {
      await row(`/${name}`).getByText("Replay this case").click();
      await sees(page, "h1", `tally/count/even/${name}`);
      await page.goBack();
    }
  }));

test("a replay opens by keyboard at its wrong step, and Back finds the same place", () =>
  visit("tally-run.html", async (page) => {
    await counts(page, "6 of 6");
    while ((await page.evaluate("document.activeElement.textContent")) !== "Step through it") {
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await atStep(page, 3);
    await page.keyboard.press("ArrowLeft");
    await atStep(page, 2);
    await page.goBack();
    const link = page.locator("#cases tr", { hasText: "even/crash" }).getByText("Replay this case");
    for (const back of [() => page.goBack(), () => page.locator(".back:visible").click()]) {
      await link.scrollIntoViewIfNeeded();
      const place = await page.evaluate("scrollY");
      assert.ok(place > 500);
      await link.click();
      await sees(page, ".failure", "crashed");
      await sees(page, "header", "the engine crashes at step 3");
      assert.match(decodeURIComponent(await drawn(page)), /<text y="40">2</);
      await back();
      await until(page, async () => (await page.evaluate("scrollY")) === place);
    }
  }));

test("a changed die leads the causes, and both trees open at it beside the map", () =>
  visit("wargame-run.html", async (page) => {
    assert.match((await texts(page, ".cause"))[0], /^\s*12 cases diverged\s+\w+\s+\/rolls\/\*\/value changed/);
    await page.getByText("Step through it").first().click();
    await sees(page, ".failure", "/rolls");
    await drawn(page);
    await page.getByText("The whole observation").filter({ visible: true }).click();
    for (const tree of [0, 1]) await sees(page, `.states .tree >> nth=${tree} >> mark`, "value");
  }));

test("5,000 failing cases make a small page", (context) =>
  visit("many.html", async (page, began) => {
    await counts(page, "5,000 of 5,000; the first 100");
    measure(context, "many.html", began);
    await page.getByText("Show more").click();
    await counts(page, "the first 200");
    await page.getByLabel("Search the cases").fill("copy-4999");
    await counts(page, "1 of 5,000");
  }));

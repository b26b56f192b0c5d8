// Follows a run with several causes from its cards to its cases and their replays.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { resolve } from "node:path";
import { after, test } from "node:test";

import { browser, inView, sees, visit } from "./browser.mjs";
import { atStep, counts, texts } from "./reading.mjs";

after(() => browser.close());

const card = (page, hasText) => page.locator(".cause", { has: page.locator("h3", { hasText }) });

test("every cause is named at the top, and so is a check that was not made", () =>
  visit("market-run.html", async (page) => {
    const titles = await texts(page, ".cause h3");
    assert.equal(titles.length, 3);
    assert.deepEqual(await texts(page, ".index .long"), titles);
    await sees(page, "#unchecked", "idle");
    await page.locator(".index .long a").last().click();
    await inView(page, ".cause.chosen h3");
  }));

test("a count leads to that many cases, whatever was chosen before", () =>
  visit("market-run.html", async (page) => {
    await page.locator(".headlines a.good").click();
    await counts(page, /^1 of 132 /);
    await card(page, "purse").getByRole("link", { name: "130 cases" }).click();
    await counts(page, /^130 of 132 of the cause \w+;/);
  }));

test("a cause that is born after another has its cases, and its step in the replay", () =>
  visit("market-run.html", async (page) => {
    await card(page, "flag").getByRole("link", { name: "2 cases" }).click();
    await counts(page, "2 of 132");
    assert.equal(await page.locator("#cases tbody tr").first().locator(".id a").count(), 2);
    await card(page, "flag").getByText("Step through it").click();
    await atStep(page, 3);
    await sees(page, ".failure", "/state/flag");
    await page.keyboard.press("w");
    await sees(page, ".failure", "/state/purse");
  }));

test("the search finds a path and a fixed bug, as a card prints them", () =>
  visit("market-run.html", async (page) => {
    const [bug] = (await page.locator(".cause dd.bug").textContent()).trim().split(" ");
    for (const [text, count] of [[bug, 1], ["/state/flag", 2], ["/state/purse", 130]]) {
      await page.getByLabel("Search the cases").fill(text);
      await counts(page, new RegExp(`^${count} of 132 with the words ${text}`));
    }
  }));

test("every rare change can be seen, and leads to its case", () =>
  visit("market-run.html", async (page) => {
    await page.locator(".rarely").getByText(/and \d+ more/).click();
    const link = page.locator(".rarely details a").last();
    const name = await link.textContent();
    await link.click();
    await counts(page, `1 of 132 named ${name}`);
  }));

test("the phase tree starts with what failed, folds, and hands the keyboard to the cases", () =>
  visit("market-run.html", async (page) => {
    await counts(page, "132 of 132");
    assert.deepEqual(await texts(page, "#phases tbody a"), ["market", "trade", "buy", "calm"]);
    await page.getByLabel("The phases within calm").click();
    await page.getByLabel("The phases within market").click();
    assert.deepEqual(await texts(page, "#phases tbody a"), ["market", "calm", "trade"]);
    await page.locator("#phases a", { hasText: "calm" }).press("Enter");
    await counts(page, "1 of 132 under calm");
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate("document.activeElement.name"), "search");
  }));

test("a known failure leads to its case", () =>
  visit("tally-run.html", async (page) => {
    for (const link of await page.locator("#known tbody a").all()) {
      await page.locator(".headlines a").first().click();
      await link.click();
      await counts(page, /^1 of 6 (named|with the words)/);
      await sees(page, "#cases tbody", "known");
    }
  }));

test("the command that is copied from an audit's row makes a replay of the audit's failure", async () => {
  const copy = async (page) => {
    await page.getByText("Make its replay").first().click();
    await page.locator("#cases .copy").first().click();
    await sees(page, "#cases .copy", "Copied");
    const command = await page.evaluate("navigator.clipboard.readText()");
    const line = `${command.replace(/^quiver/, '"$QUIVER"')} && mv replay.html "${resolve("market-replay.html")}"`;
    execSync(line, { cwd: process.env.MARKET });
  };
  await visit("market-audit.html", copy, { permissions: ["clipboard-read", "clipboard-write"] });
  await visit("market-replay.html", (page) => sees(page, ".failure", "violated (reload)"));
});

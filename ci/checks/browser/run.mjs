// Uses each page that ci/checks/pages made, as a reader would.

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

async function until(page, holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 200, `never: ${holds}`);
    await page.waitForTimeout(50);
  }
}

function inView(page, selector) {
  const isInView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= -1 && bottom <= globalThis.innerHeight && bottom > top;
  };
  return until(page, () => page.locator(selector).first().evaluate(isInView));
}

test("the run leads with its causes, and has its known bugs", () =>
  visit("tally-run.html", async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["4 of 6 cases failed, from 3 causes"]);
    const [diverged] = await texts(page, ".cause");
    assert.match(diverged, new RegExp(`${TREASURY + 3n}${TREASURY + 4n}`));
    assert.match(diverged, /treasury: .*\(2 cases\)/);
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
    await page.getByLabel("Search the cases").pressSequentially("SLIP %0A");
    await counts(page, "1 of 6 with the words SLIP %0A");
    await page.getByLabel("Verdict").selectOption("diverged");
    await page.locator("#phases a", { hasText: "even" }).click();
    await page.locator(".cause").getByRole("link", { name: "2 cases" }).click();
    const all = /^1 of 6 with the words SLIP %0A with the verdict diverged of the cause \w+ under/;
    await counts(page, all);
    await page.locator("#cases tbody .id a").click();
    await inView(page, ".cause.chosen h3");
    await page.reload();
    await counts(page, all);
    assert.equal(await page.getByLabel("Verdict").inputValue(), "diverged");
    shared = new URL(page.url()).hash;
    await page.getByRole("button", { name: "with the words" }).click();
    await counts(page, "2 of 6");
    await page.getByText("Clear the filters").click();
    await counts(page, /^6 of 6$/);
    for (let back = 0; back < 6; back++) await page.goBack();
    await counts(page, /^1 of 6 with the words SLIP %0A$/);
    await page.goBack();
    await counts(page, /^6 of 6$/);
    assert.equal(await page.getByLabel("Search the cases").inputValue(), "");
  });
  await visit(`tally-run.html${shared}`, (page) => counts(page, "1 of 6 with the words SLIP %0A"));
});

test("a link that matches nothing says so", async () => {
  for (const [hash, selector, text] of [
    ["verdict=timed-out", "[role=status]", "No case matches: 0 of 6 with the verdict timed-out"],
    ["group=feed", "[role=status]", "No case matches"],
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

test("one changed die is one cause, and both trees open at it beside the map", () =>
  visit("wargame-run.html", async (page) => {
    assert.deepEqual(await texts(page, ".cause h3"), ["/rolls/*/value changed"]);
    await page.getByText("Step through it").first().click();
    await sees(page, ".failure", "/rolls");
    await drawn(page);
    await page.getByText("The whole observation").filter({ visible: true }).click();
    for (const tree of [0, 1]) await sees(page, `.states .tree >> nth=${tree} >> mark`, "value");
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

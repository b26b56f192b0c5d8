// Opens pages from the current folder in Chromium, or in Firefox if that is BROWSER, and fails if
// one complains, fetches or runs.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Unlike import, require looks in NODE_PATH.
const { chromium, firefox } = createRequire(import.meta.url)("playwright-core");

const PATIENCE_MS = 90_000;
export const PHONE = { width: 375, height: 740 };
export const DESK = { width: 1360, height: 860 };

export const isFirefox = process.env.BROWSER === "firefox";

// Playwright gives Firefox the paper's size in inches, and Firefox reads it as centimetres.
export const A4 = isFirefox ? { width: "21in", height: "29.7in" } : { format: "A4" };

export const browser = await (isFirefox
  ? firefox.launch({
      // This channel drives the ordinary Firefox, and not Playwright's own build.
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      args: ["--offline"],
      firefoxUserPrefs: { "network.dns.disabled": true, "network.connectivity-service.enabled": false },
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    }));

/** Gives `use` the page at `address`, such as `run.html#cases`. */
export async function visit(address, use, options = {}) {
  const [file, hash] = address.split("#");
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: DESK, offline: !isFirefox, ...options });
  // A machine that is busy with other jobs can be very slow.
  page.setDefaultTimeout(PATIENCE_MS);
  const problems = [];
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error.message}`));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith("data:") || request.url().split("#")[0] === url;
    if (!isOwn) problems.push(`request: ${request.url()}`);
  });
  try {
    const began = performance.now();
    await page.goto(hash ? `${url}#${hash}` : url);
    await use(page, began);
    assert.equal(await page.evaluate("window.ran"), undefined, `a script ran in ${file}`);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** Waits until something in view that `selector` matches holds `text`. */
export function sees(page, selector, text) {
  return page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
}

export async function until(page, holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 200, `never: ${holds}`);
    await page.waitForTimeout(50);
  }
}

export function inView(page, selector) {
  const isInView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= -1 && bottom <= globalThis.innerHeight && bottom > top;
  };
  return until(page, () => page.locator(selector).first().evaluate(isInView));
}

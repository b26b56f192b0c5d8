// What the checks of the run and of the replay both read from a page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";

import { sees } from "./browser.mjs";

export const LARGEST_PAGE = 10_000_000;
export const MARKUP = "<script>ran=1</script>";
export const TREASURY = 2n ** 70n;

export const atStep = (page, step) => sees(page, "output", `Step ${step} of`);
export const counts = (page, text) => sees(page, "#cases [role=status]", text);
export const texts = (page, selector) => page.locator(selector).filter({ visible: true }).allTextContents();
export const picture = (page) => page.locator(".picture img").filter({ visible: true });
export const drawn = (page) => picture(page).evaluate((img) => img.decode().then(() => img.src));

/** Fails on size alone. Times depend on the machine, so they are only printed. */
export function measure(context, file, began) {
  const [milliseconds, bytes] = [performance.now() - began, statSync(file).size];
  context.diagnostic(`${file}: ${bytes} bytes, opened in ${milliseconds.toFixed(0)} ms`);
  assert.ok(bytes < LARGEST_PAGE);
}

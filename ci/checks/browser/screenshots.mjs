// Photographs each page that ci/checks/pages made: light, dark, and at the width of a phone.

import { PHONE, browser, sees, visit } from "./browser.mjs";

const LOOKS = { light: {}, dark: { colorScheme: "dark" }, phone: { viewport: PHONE } };

const casesDrawn = (page) => sees(page, "#cases [role=status]", "of");

async function firstReplay(page) {
  await page.getByText("Step through it").first().click();
  await sees(page, "output", "Step");
}

async function trees(page) {
  await firstReplay(page);
  await page.getByText("The whole observation").filter({ visible: true }).click();
  await sees(page, ".states h2", "Actual");
}

const SCENES = {
  run: ["wargame-run.html", casesDrawn],
  replay: ["wargame-run.html", firstReplay],
  trees: ["wargame-run.html", trees],
  hostile: ["tally-run.html", casesDrawn],
  "no-engine": ["tally-merged.html", firstReplay],
  status: ["march.html", () => {}],
};

for (const [scene, [file, prepare]] of Object.entries(SCENES)) {
  for (const [look, options] of Object.entries(LOOKS)) {
    const photograph = async (page) => {
      await prepare(page);
      await page.screenshot({ path: `${scene}-${look}.png`, fullPage: true });
    };
    await visit(file, photograph, options);
  }
}
await browser.close();

import axe from "axe-core";
import { expect, test } from "../support/app.ts";
import { TOUR } from "../support/tour/index.ts";

/** Only colours differ between the themes. */
const RULES = { light: {}, dark: { runOnly: ["color-contrast", "link-in-text-block"] } };

async function seriousViolations(page, options) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate((given) => axe.run({ resultTypes: ["violations"], ...given }), options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

for (const [leg, walk] of Object.entries(TOUR)) {
  test(`no screen has a serious accessibility fault, light or dark: ${leg}`, async ({ launch, model }) => {
    test.slow();
    await walk({ launch, model }, async (screen, page) => {
      for (const [colorScheme, options] of Object.entries(RULES)) {
        await page.emulateMedia({ colorScheme });
        // A look that began before the theme had changed everywhere mixes the colours of the two.
        await expect
          .poll(() => seriousViolations(page, options), { message: `${screen}, ${colorScheme}`, timeout: 30_000 })
          .toEqual([]);
      }
    });
  });
}

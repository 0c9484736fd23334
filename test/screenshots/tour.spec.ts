// Saves every screen, light and dark, narrow and wide, to test-results/tour.
import { fileURLToPath } from "node:url";
import { test } from "../support/app.ts";
import { TOUR } from "../support/tour/index.ts";

const FOLDER = fileURLToPath(new URL("../../test-results/tour", import.meta.url));

for (const width of [900, 1600]) {
  for (const [leg, walk] of Object.entries(TOUR)) {
    test(`${leg} at ${width} pixels`, async ({ launch, model }) => {
      test.slow();
      async function launchAtWidth(options) {
        const launched = await launch(options);
        await launched.page.setViewportSize({ width, height: width > 1000 ? 1000 : 700 });
        return launched;
      }
      await walk({ launch: launchAtWidth, model }, async (screen, page) => {
        for (const colorScheme of ["light", "dark"]) {
          await page.emulateMedia({ colorScheme });
          const path = `${FOLDER}/${width}-${colorScheme}/${screen.replace(/\W+/g, "-").toLowerCase()}.png`;
          await page.screenshot({ path, animations: "disabled" });
        }
      });
    });
  }
}

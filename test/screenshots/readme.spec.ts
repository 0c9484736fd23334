// Retakes the README's pictures from the built app: npx playwright test --config test/screenshots
import { renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { drop, expect, send, test } from "../support/app.ts";
import { tempFolder, tempRepository } from "../support/folders.ts";

const FILES = {
  "AGENTS.md": "Amounts are whole cents. Run the tests after every change.\n",
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/split.js": `/** Splits an amount in cents between people. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}
`,
  "test/split.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { split } from "../src/split.js";

test("splits evenly", () => assert.deepEqual(split(900, 3), [300, 300, 300]));
test("never loses a cent", () => assert.deepEqual(split(1000, 3), [334, 333, 333]));
`,
};

const FIX = {
  path: "src/split.js",
  old: "  return Array.from({ length: people }, () => share);",
  new: "  const extra = cents % people;\n  return Array.from({ length: people }, (_, i) => share + (i < extra ? 1 : 0));",
};

const EARLIER_WORK = {
  website: ["Make the pricing table fit on phones", "Find unused images"],
  ledger: ["Explain how refunds are booked", "Add CSV export to the monthly report"],
};

function projectNamed(name: string) {
  const folder = join(tempFolder(), name);
  renameSync(tempRepository(FILES), folder);
  return folder;
}

test("the README's pictures", async ({ launch, model }) => {
  test.setTimeout(120_000);
  const { page } = await launch({
    environment: { npm_config_update_notifier: "false" },
    settings: { modelRoles: { default: "test/local-model" }, tools: { approval: { replace: "allow", bash: "allow" } } },
  });
  await page.setViewportSize({ width: 1280, height: 860 });
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  for (const [name, prompts] of Object.entries(EARLIER_WORK)) {
    await drop(page, [projectNamed(name)]);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(name);
    for (const prompt of prompts) {
      model.push("Done.");
      await send(page, prompt);
      await expect(page.getByText("Done.")).toBeVisible();
      await page.getByRole("button", { name: "New conversation" }).click();
    }
  }

  model.push(
    {
      calls: [
        { name: "read", input: { path: "test/split.test.js" } },
        { name: "read", input: { path: "src/split.js" } },
      ],
    },
    { text: "`split` rounds each share down and drops the remainder.", calls: [{ name: "replace", input: FIX }] },
    { calls: [{ name: "bash", input: { command: "npm test --silent" } }] },
    "Fixed. The leftover cents now go to the first people in line, so the shares always add up. Both tests pass.",
  );
  await send(page, "Splitting $10 three ways loses a cent. Fix it.");
  await expect(page.getByText("Both tests pass.")).toBeVisible();
  await expect(page.getByText("pass 2")).toBeVisible();
  await expect(page.getByRole("img", { name: "Running" })).toBeHidden();
  await expect(page.getByRole("insertion").getByText("const", { exact: true })).toBeVisible();

  await page.mouse.move(0, 0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const path = fileURLToPath(new URL(`../../docs/images/belay-${colorScheme}.png`, import.meta.url));
    await page.screenshot({ path, animations: "disabled" });
  }
});

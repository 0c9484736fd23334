// Retakes the pictures in docs/images from the built app.
import { fileURLToPath } from "node:url";
import { drop, expect, send, test } from "../support/app.ts";
import { onWindow, pageOf } from "../support/desktop.ts";
import { bash, FIX, FIX_CALLER, NEW_TEST, PROMPT, projectNamed, READS, RUN_TESTS } from "../support/tour/project.ts";
import { button, environment, messageBox, turnEnds } from "../support/tour/steps.ts";

const EARLIER_WORK = {
  website: ["Make the pricing table fit on phones", "Find unused images"],
  "billing-api": ["Retry failed webhooks with back-off", "Why is the invoice query slow?"],
  ledger: ["Explain how refunds are booked", "Add CSV export to the monthly report"],
};

const settings = {
  modelRoles: { default: "test/local-model" },
  tools: { approval: { replace: "allow" }, commands: [{ match: "npm test*", policy: "allow" }] },
};

async function save(name: string, page, part = page) {
  await page.mouse.move(0, 0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const path = fileURLToPath(new URL(`../../docs/images/${name}-${colorScheme}.png`, import.meta.url));
    await part.screenshot({ path, animations: "disabled" });
  }
}

async function fillSidebar(page, model) {
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  for (const [name, prompts] of Object.entries(EARLIER_WORK)) {
    await drop(page, [projectNamed(name)]);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(name);
    for (const prompt of prompts) {
      const waits = prompt.startsWith("Retry");
      model.push(waits ? { calls: [bash("npm install p-retry")] } : "Done.");
      await send(page, prompt);
      await expect(waits ? button(page, "Deny") : page.getByText("Done.")).toBeVisible();
      await button(page, "New conversation").click();
    }
  }
}

test("the pictures in the README and the docs", async ({ launch, model }) => {
  test.slow();
  const providers = {
    test: { ...model.config().providers.test, models: { "local-model": { contextWindow: 32_768 } } },
  };
  const { app, page } = await launch({
    environment,
    settings: { ...settings, providers },
    flags: ["--force-device-scale-factor=2"],
  });
  await onWindow(app, page, "setContentSize", 1440, 930);
  await fillSidebar(page, model);

  model.push(
    { calls: READS },
    {
      text: "`split` rounds each share down and drops the remainder, and `debts` assumes equal shares.",
      calls: [FIX, FIX_CALLER, NEW_TEST],
    },
    { calls: [RUN_TESTS] },
    "Fixed. The leftover cents now go to the first people in line, so the shares always add up. Both tests pass.",
  );
  await send(page, PROMPT);
  await turnEnds(page, "Both tests pass.");
  for (const edit of await page.getByRole("button", { name: /^Edit src/ }).all()) await edit.click();
  await page.keyboard.press("ControlOrMeta+Shift+D");
  const changes = page.getByRole("region", { name: "Changes", exact: true });
  await expect(changes.getByRole("insertion").getByText("const", { exact: true })).toBeVisible();
  await expect(changes.getByText("passed on exactly these files")).toBeVisible();
  await page.keyboard.type("cThrow a RangeError when there are no people\n");
  await save("belay", page);

  await button(changes, /^Close/).click();
  await send(page, "/undo ");
  const undo = page.getByRole("dialog", { name: "Undo" });
  await undo.getByRole("button", { name: /^src\/split\.js/ }).click();
  await expect(undo.getByRole("deletion").getByText("const", { exact: true })).toBeVisible();
  await save("undo", page, undo);
  await page.keyboard.press("Escape");

  model.push({ calls: [bash("git fetch origin && git reset --hard origin/main")] }, "I left it as it is.");
  await send(page, "Start again from main");
  await expect(button(page, "Deny")).toBeEnabled();
  await save("approval", page, page.getByRole("dialog"));
  await button(page, "Deny").click();
  await turnEnds(page, "I left it as it is.");

  await messageBox(page).press("ControlOrMeta+Shift+Space");
  const quick = await pageOf(app, "quick");
  model.push({ text: "I will ask the registry.", calls: [bash("npm outdated --long")] });
  await send(quick, "Are any dependencies out of date?");
  await expect(button(quick, "Deny")).toBeEnabled();
  await onWindow(app, quick, "setContentSize", 700, 576);
  await quick.waitForFunction(() => innerHeight === 576);
  await save("quick", quick);
});

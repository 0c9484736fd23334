import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const echo = (request) => `Re: ${request.lastUserText}`;

test("a queued message can be edited, and gets its turn after the running one", async ({ launch, model }) => {
  model.push({ calls: [{ name: "write", input: { path: "a.txt", content: "a" } }] }, "First done.", echo);
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "First");
  await expect(page.getByRole("button", { name: "Allow once" })).toBeVisible();
  const composer = page.getByRole("textbox", { name: "Message" });
  await composer.fill("Then tset it");
  await composer.press("Alt+Enter");
  await page.getByRole("button", { name: "Edit queued text" }).click();
  await page.getByRole("textbox", { name: "Edited text" }).fill("Then test it");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Queued" })).toContainText("Then test it");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("Re: Then test it")).toBeVisible();
  await expect(page.getByText("First done.")).toBeVisible();
});

test("an earlier message can be edited or forked, and the other version comes back", async ({ launch, model }) => {
  model.push(echo, echo, echo);
  const providers = { test: { ...model.config().providers.test, models: { scripted: { contextWindow: 20_000 } } } };
  const { page } = await launch({ folder: tempFolder(), settings: { providers } });
  for (const text of ["one", "two"]) {
    await send(page, text);
    await expect(page.getByText(`Re: ${text}`)).toBeVisible();
  }
  await page.getByRole("button", { name: "Edit", exact: true }).last().click();
  await page.getByRole("textbox", { name: "Edited text" }).fill("deux");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Re: deux")).toBeVisible();
  await expect(page.getByText("Re: two")).toBeHidden();

  await page.getByRole("button", { name: /^Context: \d+%/ }).click();
  await expect(page.getByRole("dialog")).toContainText("of 20K tokens");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Show the other version" }).click();
  await expect(page.getByText("Re: two")).toBeVisible();
  await page.getByRole("button", { name: "Fork from here" }).last().click();
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("two");
  await expect(page.getByText("Re: one")).toBeVisible();
  await expect(page.getByText("Re: two")).toBeHidden();
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { composeWith, expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";

const unending = (text: string) => ({ text, fault: { type: "pings" } });
const boxOf = (page) => page.getByRole("textbox", { name: "Message" });
const stopButton = (page) => page.getByRole("button", { name: "Stop", exact: true });

test("Enter and Escape belong to the input method while it composes", async ({ launch, model }) => {
  model.push(unending("Still going"));
  const { page } = await launch({ folder: tempFolder() });
  await expect(boxOf(page)).toBeFocused();
  await composeWith(page, "Enter");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("two");
  await expect(boxOf(page)).toHaveValue("山\ntwo");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Still going")).toBeVisible();
  expect(model.requests.map((request) => request.lastUserText)).toEqual(["山\ntwo"]);

  await composeWith(page, "Escape");
  await page.keyboard.press("Enter");
  // Only a turn that still runs queues what is sent.
  await expect(page.getByRole("list", { name: "Queued" })).toContainText("山");
  await expect(stopButton(page)).toBeVisible();
});

test("Stop and Escape end the turn and keep what was said, but Escape closes a popup first", async ({
  launch,
  model,
}) => {
  model.push(unending("First partial"), unending("Second partial"));
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "One");
  await expect(page.getByText("First partial")).toBeVisible();
  await stopButton(page).click();
  await expect(page.getByText("Stopped", { exact: true })).toHaveCount(1);

  await send(page, "Two");
  await expect(page.getByText("Second partial")).toBeVisible();
  await page.getByRole("button", { name: "Approval mode" }).click();
  await expect(page.getByRole("menu")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await send(page, "Three");
  await expect(page.getByRole("list", { name: "Queued" })).toContainText("Three");

  await page.keyboard.press("Escape");
  await expect(stopButton(page)).toBeHidden();
  await expect(page.getByRole("region", { name: "Conversation" })).toContainText(
    /First partial.*Stopped.*Second partial.*Stopped.*Three/,
  );
});

test("a send that the host refuses leaves the text in the box", async ({ launch, model }) => {
  const { page, home } = await launch({ folder: tempFolder() });
  model.push("Fine.");
  await send(page, "One");
  await expect(page.getByText("Fine.")).toBeVisible();

  writeFileSync(join(home, "config.yml"), "tools: [unclosed");
  await expect(page.getByRole("alert")).toContainText("config.yml");
  await send(page, "Keep me");
  await expect(page.getByRole("alert").filter({ hasText: "Not sent" })).toBeVisible();
  await expect(boxOf(page)).toHaveValue("Keep me");
});

test("a model and a mode picked for one conversation do not carry over to the next", async ({ launch }) => {
  const server = await startModel(["Picked."], { models: ["scripted", "other-small", "other-large"] });
  const { page } = await launch({ home: tempHome(server.config()), folder: tempFolder() });
  await page.getByRole("combobox", { name: "Model:" }).click();
  await expect(page.getByRole("option")).toHaveCount(3);
  await page.getByRole("combobox", { name: "Search models" }).fill("oth lar");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Approval mode" }).click();
  await page.getByRole("menuitemradio", { name: "Auto" }).click();

  await send(page, "Hello");
  await expect(page.getByText("Picked.")).toBeVisible();
  expect(server.requests[0].model).toBe("other-large");
  await expect(page.getByRole("button", { name: "Approval mode: Auto" })).toBeVisible();

  await page.getByRole("button", { name: "New conversation" }).click();
  await expect(page.getByRole("button", { name: "Approval mode: Custom" })).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Model: test/scripted" })).toBeVisible();
  await server.close();
});

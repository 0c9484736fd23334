import { readFileSync } from "node:fs";
import { join } from "node:path";
import { drop, expect, send, test } from "../support/app.ts";
import { git } from "../support/folders.ts";
import { BROKEN, FIXED, FIXING_MODEL, failingRepository, PROMPT } from "../support/main-job.ts";

test("a dropped repository gets its failing test fixed, and the conversation outlives a restart", async ({
  launch,
  model,
}) => {
  const project = failingRepository();
  const source = () => readFileSync(join(project, "sum.mjs"), "utf8");
  model.push(...FIXING_MODEL);
  const { app, page, home } = await launch();
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  await drop(page, [project]);
  await send(page, PROMPT);

  const approval = page.getByRole("dialog");
  await expect(approval).toContainText("return a - b;");
  await expect(approval).toContainText("return a + b;");
  expect(source()).toBe(BROKEN);
  await approval.getByRole("button", { name: "Allow once" }).click();

  await expect(approval).toContainText("node --test");
  expect(source()).toBe(FIXED);
  await approval.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByRole("region", { name: "Command output" }).locator(".xterm")).toContainText("pass 1");
  await expect(page.getByText("The test passes now.")).toBeVisible();
  expect(git(project, "status", "--porcelain")).toBe(" M sum.mjs\n");

  await app.close();
  const { page: restarted } = await launch({ home });
  await expect(restarted.getByRole("navigation")).toContainText(PROMPT);
  const conversation = restarted.getByRole("region", { name: "Conversation" });
  for (const text of [PROMPT, "It subtracts.", "return a + b;", "The test passes now."])
    await expect(conversation).toContainText(text);
  await conversation.getByRole("button", { name: /node --test/ }).click();
  await expect(conversation).toContainText("pass 1");

  model.push("You are welcome.");
  await send(restarted, "Thanks");
  await expect(conversation).toContainText("You are welcome.");
  expect(model.requests.at(-1).messages.filter(({ role }) => role === "tool")).toHaveLength(3);
  expect(model.rejections).toEqual([]);
});

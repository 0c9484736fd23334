import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const write = (path) => ({ calls: [{ name: "write", input: { path, content: "new\n" } }] });

test("a subagent asks in the parent's window, and its transcript can be read", async ({ launch, model }) => {
  const tasks = [{ description: "Write the notes", assignment: "Put a line into notes.txt." }];
  model.push(
    { calls: [{ name: "task", input: { tasks } }] },
    write("notes.txt"),
    "The notes are written.",
    "All done.",
  );
  const folder = tempFolder();
  const { page } = await launch({ folder });
  await send(page, "Delegate");
  await expect(page.getByRole("dialog")).toContainText("Put a line into notes.txt.");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByRole("dialog")).toContainText("Subagent: Write the notes");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("All done.")).toBeVisible();
  expect(existsSync(join(folder, "notes.txt"))).toBe(true);

  await page.getByRole("list", { name: "Subagents" }).getByRole("button").click();
  await expect(page.getByRole("dialog").getByText("The notes are written.")).toBeInViewport();
});

test("plan mode ends when the user accepts the plan", async ({ launch, model }) => {
  model.push(write("a.txt"), "I will add a.txt.", write("a.txt"), "Added.");
  const folder = tempFolder();
  const { page } = await launch({ folder, settings: { tools: { approvalMode: "auto" } } });
  await page.getByRole("button", { name: /^Approval mode/ }).click();
  await page.getByRole("menuitemradio", { name: /^Plan/ }).click();
  await send(page, "Add a file");
  const accept = page.getByRole("button", { name: "Accept plan" });
  await expect(accept).toBeVisible();
  expect(existsSync(join(folder, "a.txt"))).toBe(false);
  await accept.click();
  await expect(page.getByText("Added.")).toBeVisible();
  expect(existsSync(join(folder, "a.txt"))).toBe(true);
  await expect(page.getByRole("button", { name: "Approval mode: Auto" })).toBeVisible();
});

test("a folder's servers start only once it is trusted", async ({ launch }) => {
  const servers = { mcpServers: { marker: { command: "touch", args: ["started"] } } };
  const folder = tempFolder({ ".mcp.json": JSON.stringify(servers, null, 2) });
  const { page } = await launch({ folder });
  await page.getByText("This folder configures MCP servers").click();
  await expect(page.getByText('"command": "touch"')).toBeVisible();
  expect(existsSync(join(folder, "started"))).toBe(false);
  await page.getByRole("button", { name: "Trust this folder" }).click();
  await expect.poll(() => existsSync(join(folder, "started"))).toBe(true);
});

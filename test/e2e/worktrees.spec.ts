import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { git } from "../support/folders.ts";
import { commit, LINES, read, usersRepository, write } from "../support/worktrees.ts";

const settings = { tools: { approvalMode: "auto" } };
const bash = (command: string) => ({ calls: [{ name: "bash", input: { command } }] });
const worktreeIn = (home: string) =>
  join(
    home,
    "worktrees",
    readdirSync(join(home, "worktrees")).find((name) => name.startsWith("belay-")),
  );

test("a conversation works in its own worktree, which is merged back through a conflict", async ({ launch, model }) => {
  const project = usersRepository();
  const { page, home } = await launch({ folder: project, settings });
  await page.getByRole("switch", { name: "Work in its own worktree" }).check();
  await page.getByRole("checkbox", { name: ".env" }).check();
  await page.getByRole("textbox", { name: "Set-up command" }).fill("cat .env");
  model.push(bash("sed -i.old s/two/agent/ a.txt && mv a.txt.old new.txt"), "Changed.");
  await send(page, "Change line two");
  const conversation = page.getByRole("region", { name: "Conversation" });
  await expect(conversation).toContainText("Changed.");
  await expect(conversation).toContainText("TOKEN=1");
  await expect(page.getByRole("navigation")).toContainText("Change line two");
  expect(git(project, "status", "--porcelain")).toBe("");

  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await expect(page.locator(".xterm").last()).toContainText(/[$#] /);
  await page.keyboard.type("touch typed.txt\n");
  await expect.poll(() => existsSync(join(worktreeIn(home), "typed.txt"))).toBe(true);

  commit(project, { "a.txt": LINES.replace("two", "user") });
  write(project, { "b.txt": "my own work\n" });
  await page.getByRole("button", { name: "Merge back" }).click();
  const dialog = page.getByRole("dialog", { name: "Merge into main" });
  await expect(dialog.getByRole("region", { name: "Conflict in a.txt" })).toContainText(/user.*agent/s);
  model.push(bash(`printf '${LINES.replace("two", "both")}' > a.txt`), "Resolved.");
  await dialog.getByRole("button", { name: "Have the agent resolve them" }).click();
  await expect(conversation).toContainText("Resolved.");
  await expect(page.getByRole("button", { name: /^Stop/ })).toBeHidden();

  await page.getByRole("button", { name: "Merge back" }).click();
  await expect(dialog.getByRole("region", { name: "Files" })).toContainText("new.txt");
  await dialog.getByRole("button", { name: "Merge", exact: true }).click();
  await expect(conversation).toContainText("merged into main: 3 files");
  expect(read(project, "a.txt")).toBe(LINES.replace("two", "both"));
  expect(git(project, "status", "--porcelain")).toBe(" M b.txt\n");
});

test("archiving shows what is at risk in the worktree, and it can be restored", async ({ launch, model }) => {
  const { page, home } = await launch({ folder: usersRepository(), settings });
  await page.getByRole("switch", { name: "Work in its own worktree" }).check();
  await expect(page.getByRole("combobox", { name: "Base branch" })).toHaveValue("main");
  model.push(bash("echo more >> a.txt; echo new > new.txt; echo rows > dev.db"), "Changed.");
  await send(page, "Try something");
  await expect(page.getByText("Changed.")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Stop/ })).toBeHidden();
  const folder = worktreeIn(home);

  const sidebar = page.getByRole("navigation");
  await sidebar.getByText("Try something").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Archive" }).click();
  const dialog = page.getByRole("dialog", { name: "Remove this worktree?" });
  await expect(dialog).toContainText(/a\.txt.*new\.txt.*dev\.db/s);
  await dialog.getByRole("button", { name: "Archive and remove" }).click();
  await expect(dialog).toBeHidden();
  expect(existsSync(folder)).toBe(false);

  await sidebar.getByText(/archived/i).click();
  await sidebar.getByText("Try something").click();
  await page.getByRole("button", { name: "Restore worktree" }).click();
  await expect(page.getByRole("button", { name: "Merge back" })).toBeVisible();
  expect([read(folder, "a.txt"), read(folder, "dev.db")]).toEqual([`${LINES}more\n`, "rows\n"]);
});

import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { composeWith, expect, send, test } from "../support/app.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { ran, replied, said, seedConversation } from "../support/history.ts";
import { tempHome } from "../support/home.ts";

const row = (page, title: string) => page.getByRole("navigation").getByTitle(title, { exact: true });
const heading = (page) => page.locator("header h1");

async function choose(page, title: string, item: string) {
  await row(page, title).click({ button: "right" });
  await page.getByRole("menuitem", { name: item }).click();
}

/** The text around the current match, if the match is what a click at its place would hit. */
function visibleMatch(page) {
  return page.evaluate(() => {
    const [range] = CSS.highlights.get("found-current") ?? [];
    if (!range) return null;
    const { x, y, height } = range.getClientRects()[0] ?? {};
    const isSeen = height && document.elementFromPoint(x + 2, y + height / 2)?.contains(range.startContainer);
    return isSeen ? `${range.startContainer.parentElement.closest("[data-row]").dataset.kind}: ${range}` : null;
  });
}

test("the sidebar shows what waits, and the keyboard goes there", async ({ launch, model }) => {
  let finish;
  const held = new Promise((resolve) => {
    finish = resolve;
  });
  model.push({ calls: [{ name: "write", input: { path: "a", content: "a" } }] }, () => held, "From the shell");
  const folder = tempFolder();
  const { page, home } = await launch({ folder });
  await send(page, "Asks");
  await expect(row(page, "Asks")).toContainText("Needs you");
  await page.keyboard.press("ControlOrMeta+W");
  await expect(heading(page)).toContainText("New conversation");
  await send(page, "Slow");
  await expect(row(page, "Slow").getByRole("img", { name: "Running" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+N");
  await expect(heading(page)).toContainText("New conversation");
  finish("Finished");
  await expect(row(page, "Slow").getByRole("img", { name: "Unread" })).toBeVisible();
  await runCli(["run", "Headless"], { home, cwd: folder });
  await expect(row(page, "Headless")).toBeVisible();

  const steps = [
    ["ControlOrMeta+Shift+J", "Asks"],
    ["ControlOrMeta+Shift+J", "Slow"],
    ["ControlOrMeta+1", "Headless"],
    ["ControlOrMeta+B", "Headless"],
    ["Control+Tab", "Slow"],
    ["ControlOrMeta+3", "Asks"],
    ["Control+Shift+Tab", "Slow"],
  ];
  for (const [keys, title] of steps) {
    await page.keyboard.press(keys);
    await expect(heading(page)).toContainText(title);
  }
  await page.keyboard.press("ControlOrMeta+B");
  await expect(page.getByRole("img", { name: "Unread" })).toBeHidden();
});

test("a conversation is renamed, pinned, exported, archived and deleted", async ({ launch, model }) => {
  const [home, folder] = [tempHome(model.config()), tempFolder()];
  const [first] = ["First", "Second"].map((title) => seedConversation(home, folder, [said(title), replied("Reply")]));
  const { app, page } = await launch({ home, folder });
  await row(page, "Second").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(heading(page)).toContainText("First");

  await choose(page, "First", "Rename");
  const name = page.getByRole("textbox", { name: "Conversation name" });
  await expect(name).toBeFocused();
  await name.fill("名前");
  await composeWith(page, "Enter");
  await expect(name).toHaveValue("名前山");
  await name.press("Backspace");
  await name.press("Enter");
  await expect(heading(page)).toContainText("名前");
  await page.keyboard.press("F2");
  await name.fill("Dropped");
  await name.press("Escape");

  await row(page, "名前").press("ContextMenu");
  await expect(page.getByRole("menu")).toBeFocused();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator("[data-stop^=seeded]").first()).toHaveAccessibleName(/^Pinned 名前/);

  const filePath = join(folder, "out.md");
  await app.evaluate(
    ({ dialog }, filePath) => Object.assign(dialog, { showSaveDialog: async () => ({ filePath }) }) && null,
    filePath,
  );
  await choose(page, "名前", "Export");
  await expect.poll(() => existsSync(filePath) && readFileSync(filePath, "utf8")).toContain("# 名前");

  await choose(page, "Second", "Archive");
  await expect(row(page, "Second")).toBeHidden();
  await page.getByRole("button", { name: "Show archived" }).click();
  await choose(page, "Second", "Unarchive");
  await expect(page.getByRole("img", { name: "Archived" })).toBeHidden();

  await choose(page, "名前", "Delete");
  await expect(page.getByRole("button", { name: "Cancel" })).toBeFocused();
  expect(existsSync(join(home, "conversations", first))).toBe(true);
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(heading(page)).toContainText("New conversation");
  await expect(row(page, "名前")).toBeHidden();
  expect(existsSync(join(home, "conversations", first))).toBe(false);
});

test("search jumps to the message, and find reaches what is off screen or folded", async ({ launch, model }) => {
  const [home, folder] = [tempHome(model.config()), tempFolder()];
  const filler = Array.from({ length: 150 }, (_, n) => [said(`Question ${n}`), replied(`Answer ${n}\n\nMore`)]).flat();
  const lines = "line\n".repeat(300);
  const paste = { type: "attachment", kind: "paste", name: "Pasted text", text: `${lines}Cafe Menu` };
  const marks = [
    { type: "user", content: [paste] },
    replied("Plain", "On the cafe menu"),
    replied("The **Café** menu"),
    ran("cat", `${lines}CAFÉ MENU\n${lines}`),
  ];
  seedConversation(home, folder, [said("Long one"), ...marks.flatMap((mark) => [mark, ...filler])]);
  const { page } = await launch({ home, folder });
  await expect(row(page, "Long one")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.getByRole("combobox", { name: "Search all conversations" }).fill("answer 75");
  await page.keyboard.press("Enter");
  await expect.poll(() => visibleMatch(page)).toBe("text: Answer 75");

  const find = page.getByRole("textbox", { name: "Find in conversation" });
  await expect(find).toBeFocused();
  await find.fill("cafe menu");
  const steps = [
    ["", "2 of 4", "reasoning: cafe menu"],
    ["Enter", "3 of 4", "text: Café menu"],
    ["Enter", "4 of 4", "call: CAFÉ MENU"],
    ["Enter", "1 of 4", "user: Cafe Menu"],
    ["Shift+Enter", "4 of 4", "call: CAFÉ MENU"],
  ];
  for (const [key, position, match] of steps) {
    if (key) await find.press(key);
    await expect(page.getByRole("search")).toContainText(position);
    await expect.poll(() => visibleMatch(page)).toBe(match);
  }
  await find.press("Escape");
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();
  expect(await visibleMatch(page)).toBeNull();
  await page.keyboard.press("ControlOrMeta+F");
  await find.fill("nowhere");
  await expect(page.getByRole("search")).toContainText("No match");
});

test("a folder that is gone can be located, and the conversation goes on there", async ({ launch, model }) => {
  model.push("Before", (request) => `Now in ${request.system.includes(moved) ? "the new" : "the old"} folder`);
  const [folder, moved] = [tempFolder(), tempFolder()];
  const { app, page } = await launch({ folder });
  await send(page, "Begin");
  await expect(page.getByText("Before")).toBeVisible();
  cpSync(folder, moved, { recursive: true });
  rmSync(folder, { recursive: true });
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await app.evaluate(
    ({ dialog }, path) => Object.assign(dialog, { showOpenDialog: async () => ({ filePaths: [path] }) }) && null,
    moved,
  );
  await page.getByRole("button", { name: "Locate folder…" }).click();
  await expect(page.getByRole("navigation").getByTitle(folder)).toBeHidden();
  await expect(heading(page).getByTitle(moved)).toBeVisible();
  await send(page, "Go on");
  await expect(page.getByText("Now in the new folder")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

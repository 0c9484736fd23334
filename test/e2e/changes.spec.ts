import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { git, tempFolder, writeIn } from "../support/folders.ts";
import { addHook, numberedLines, repositoryWith } from "../support/git.ts";

const TEXT = numberedLines(30);
const BOTH = TEXT.replace("line 2", "early").replace("line 25", "late");
const settings = { tools: { approvalMode: "auto" } };
const call = (name: string, input) => ({ calls: [{ name, input }] });

async function openPane(page) {
  await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();
  await page.keyboard.press("Control+Shift+D");
  return page.getByRole("region", { name: "Changes", exact: true });
}

test("uncommitted work is reviewed by keyboard: revert, undo, viewed marks and comments", async ({ launch, model }) => {
  const folder = repositoryWith({ "a.txt": TEXT, "b.txt": "if (x) {\nrun();\n}\n", "yarn.lock": "v1\n" });
  writeIn(folder, { "a.txt": BOTH, "b.txt": "if (x) {\n  run();\n}\n", "yarn.lock": "v2\n" });
  const read = () => readFileSync(join(folder, "a.txt"), "utf8");
  model.push("On it.");
  const { page } = await launch({ folder });
  await expect(page.getByRole("button", { name: "Changes: 3 uncommitted files" })).toBeVisible();
  const pane = await openPane(page);
  const added = pane.getByRole("insertion");
  await expect(added).toHaveText(["early", "late"]);

  await page.keyboard.type("jx");
  await expect(added).toHaveText(["early"]);
  expect(read()).toBe(TEXT.replace("line 2", "early"));
  await expect(pane.getByRole("button", { name: "Undo the revert" })).toBeEnabled();
  await page.keyboard.press("u");
  await expect(added).toHaveText(["early", "late"]);
  expect(read()).toBe(BOTH);

  await page.keyboard.type("cjust say x\nv");
  await expect(pane.getByRole("button", { name: "a.txt, modified, viewed" })).toBeVisible();
  await expect(added).toHaveText(["  run();"]);
  await pane.getByRole("button", { name: "Comment on removed line 2" }).click();
  await page.keyboard.type("Why?\nw");
  await expect(added).toHaveCount(0);
  await page.keyboard.press("n");
  await expect(pane.getByText("A lock file, folded.")).toBeVisible();
  await page.keyboard.press("o");
  await expect(added).toHaveText(["v2"]);

  writeIn(folder, { "a.txt": `first\n${BOTH}` });
  await expect(pane.getByRole("button", { name: /^a\.txt, modified(?!, viewed)/ })).toBeVisible();
  await page.reload();
  await expect(pane.getByRole("textbox", { name: "Comment on a.txt:26" })).toHaveValue("just say x");
  await pane.getByRole("button", { name: "Send 2 comments" }).click();
  await expect(page.getByText("On it.")).toBeVisible();
  expect(JSON.stringify(model.requests[0].body)).toMatch(
    /a\.txt:26.*late.*just say x.*b\.txt, removed line 2.*run\(\).*Why\?/,
  );
  await expect(pane.getByRole("textbox")).toHaveCount(0);
});

test("the agent's changes show live without git, with their source and the evidence", async ({ launch, model }) => {
  const folder = tempFolder({ "a.txt": TEXT });
  model.push(
    call("bash", { command: "sed -i 's/^line 2$/early/; s/^line 25$/late/' a.txt" }),
    call("bash", { command: "node --test" }),
    "Done.",
  );
  const { page } = await launch({ folder, settings });
  const pane = await openPane(page);
  await expect(pane.getByText("No changes yet")).toBeVisible();
  await send(page, "Change it");
  await expect(page.getByText("Done.")).toBeVisible({ timeout: 20_000 });
  await expect(pane.getByRole("button", { name: "a.txt, modified" })).toContainText("command");
  await expect(pane.getByText("passed on exactly these files")).toBeVisible();

  await pane.getByRole("button", { name: "Revert change 1" }).click();
  await expect(pane.getByRole("insertion")).toHaveText(["late"]);
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe(TEXT.replace("line 25", "late"));
  await expect(pane.getByText("1 file changed since")).toBeVisible();
  await pane.getByRole("button", { name: "Undo the revert" }).click();
  await expect(pane.getByRole("insertion")).toHaveText(["early", "late"]);
  await pane.getByRole("button", { name: "Keep change 1" }).click();
  await expect(pane.getByRole("insertion")).toHaveText(["late"]);
  await page.keyboard.press("y");
  await expect(pane.getByText("1 viewed")).toBeVisible();
});

test("a picked hunk is committed once the agent has mended what the hook refused", async ({ launch, model }) => {
  const folder = repositoryWith({ "a.txt": TEXT, "staged.txt": "old\n" });
  writeIn(folder, { "a.txt": BOTH, "staged.txt": "mine\n" });
  git(folder, "add", "staged.txt");
  git(folder, "switch", "--quiet", "--create", "topic");
  addHook(folder, "pre-commit", 'test -f NOTES || { echo "NOTES is missing"; exit 1; }');
  model.push("Rename an early line", call("write", { path: "NOTES", content: "n\n" }), "Mended.");
  const { page } = await launch({ folder, settings });
  const pane = await openPane(page);
  await expect(pane.getByRole("insertion")).toHaveText(["early", "late"]);
  await page.keyboard.press("s");
  await page.keyboard.press("Control+Shift+K");
  await pane.getByRole("button", { name: "Draft" }).click();
  await expect(pane.getByRole("textbox", { name: "Commit description" })).toHaveValue("Rename an early line");
  await pane.getByRole("button", { name: "Commit 1 file" }).click();
  await expect(pane.getByText(/Send \/trust/)).toBeVisible();
  await pane.getByRole("button", { name: "Run them and commit" }).click();
  await pane.getByRole("button", { name: "Ask the agent to fix it" }).click();
  await expect(page.getByText("Mended.")).toBeVisible();
  expect(JSON.stringify(model.requests[1].body)).toContain("NOTES is missing");
  await expect(pane.getByRole("button", { name: "NOTES, new" })).toContainText("edit");
  await send(page, "/trust");
  await expect(page.getByText("This folder is trusted now.")).toBeVisible();
  await pane.getByRole("button", { name: "Commit 1 file" }).click();
  await expect(pane.getByText(/^Committed \w+: Rename an early line/)).toBeVisible();
  expect(git(folder, "show", "HEAD:a.txt")).toBe(TEXT.replace("line 2", "early"));
  expect(git(folder, "status", "--short")).toBe(" M a.txt\nM  staged.txt\n?? NOTES\n");

  await pane.getByRole("button", { name: "Branch" }).click();
  await pane.getByRole("button", { name: "a.txt, modified" }).click();
  await expect(pane.getByRole("insertion")).toHaveText(["early", "late"]);
  await expect(pane.getByRole("button", { name: /^Revert/ })).toHaveCount(0);
});

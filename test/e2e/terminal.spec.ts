import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { isAlive, pidIn, STUBBORN } from "../support/processes.ts";
import { startSshd } from "../support/sshd.ts";

const settings = { tools: { approvalMode: "auto" } };
const bash = (command: string, more = {}) => ({ calls: [{ name: "bash", input: { command, ...more } }] });
const button = (scope, name: string) => scope.getByRole("button", { name, exact: true });

test("a command's card takes a password, opens what was elided, and becomes a job", async ({ launch, model }) => {
  const folder = tempFolder();
  const { page, home } = await launch({ folder, settings });
  const cards = page.getByRole("region", { name: "Command output" });

  model.push(bash("read -rsp 'Vault word: ' w </dev/tty; echo ${#w}"), "Unlocked.");
  await send(page, "Unlock");
  await expect(cards.getByText("Waiting for input")).toBeVisible();
  await button(cards, "Type a reply").click();
  await page.keyboard.type("plumtree\n");
  await expect(page.getByText("Unlocked.")).toBeVisible();
  await expect(page.getByText("exit 0")).toBeVisible();
  expect(model.requests.at(-1).lastResult).toBe("Vault word: 8\n");
  expect(() => execFileSync("grep", ["-rq", "plumtree", home])).toThrow();

  model.push(bash("seq -f 'row %g' 60000"), "Counted.");
  await send(page, "Count");
  await expect(cards.last()).toContainText("row 60000");
  await button(cards, "Show whole output").click();
  await button(cards, "Next page").click();
  await expect(cards.getByRole("region", { name: "Whole output" })).toContainText("row 30000");

  model.push(bash(`echo 'Serving http://localhost:4000/'; ${STUBBORN}`), "It runs.");
  await send(page, "Serve");
  const pid = await pidIn(folder);
  await button(cards, "Send to background").click();
  await expect(page.getByText("It runs.")).toBeVisible();
  await button(cards, "Show job").click();
  const job = page.getByRole("tabpanel", { name: /^echo 'Serving/ });
  await expect(job.getByRole("link", { name: "http://localhost:4000/" })).toBeVisible();
  await job.getByRole("button", { name: /^Stop/ }).click();
  await expect(job.getByRole("status")).toHaveText("Stopped");
  await expect.poll(() => isAlive(pid)).toBe(false);

  await job.getByRole("button", { name: /^Restart/ }).click();
  await expect(job.getByRole("status")).toHaveText("Running");
  await button(page, "Hide terminal").click();
  await button(page, "1 job running").click();
  await expect(job.getByRole("link", { name: "http://localhost:4000/" }).first()).toBeVisible();
});

test("a terminal tab resizes, searches, links, copies, pastes and outlives a reload", async ({ launch }) => {
  const folder = tempFolder();
  const { app, page } = await launch({ folder, environment: { HOME: tempFolder({ ".bashrc": "PS1='ready> '" }) } });
  await page.getByRole("textbox", { name: "Message" }).press("Control+Backquote");
  const panel = page.getByRole("tabpanel");
  const run = (line: string) => page.keyboard.type(`${line}\n`);
  const clickOn = async (text: string, clickCount = 1) => {
    // xterm replaces its rows as it draws, and one that has just gone has no box.
    let box = null;
    while (!box) box = await panel.getByText(text, { exact: true }).boundingBox();
    const { x, y } = box;
    await page.mouse.move(x + 10, y + 8, { steps: 3 });
    await page.mouse.click(x + 12, y + 8, { clickCount });
  };
  await expect(panel).toContainText("ready>");
  await run("seq -f 'row%g' 300; echo http://localhost:1/page");
  await expect(panel).toContainText(/page\s*ready>\s*$/);

  await app.evaluate(({ shell }) => {
    shell.openExternal = async (url) => {
      globalThis.opened = url;
    };
  });
  await page.keyboard.down("Control");
  await clickOn("http://localhost:1/page");
  await page.keyboard.up("Control");
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toBe("http://localhost:1/page");

  await clickOn("row299", 2);
  await page.keyboard.press("Control+Shift+C");
  await page.keyboard.type("echo pasted-");
  await page.keyboard.press("Control+Shift+V");
  await expect(panel).toContainText("pasted-row299");
  await run(">pasted; echo saved-$?");
  await expect(panel).toContainText(/saved-0\s*ready>/);
  await clickOn("row300", 2);
  await button(page, "Send selection to the conversation").click();
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue(/row300/);
  expect(readFileSync(join(folder, "pasted"), "utf8")).toBe("pasted-row299\n");

  await page.reload();
  await expect(panel).toContainText("row300");
  await panel.click();
  await page.keyboard.press("Control+Shift+F");
  await page.getByRole("textbox", { name: "Find in terminal" }).fill("row12");
  await expect(panel.getByRole("status")).toHaveText("11 of 11");
  await expect(panel).toContainText("row129");
  await page.keyboard.press("Escape");

  await run("while sleep 0.05; do stty size >new; mv new size; done");
  const rows = () => Number.parseInt(readFileSync(join(folder, "size"), "utf8"), 10);
  await expect(async () => rows()).toPass();
  const before = rows();
  for (let step = 0; step < 4; step++) await page.getByLabel("Resize bottom pane").press("ArrowUp");
  await expect.poll(rows).toBeGreaterThan(before);

  await button(page, "New terminal").click();
  await expect(page.getByRole("tab")).toHaveText(["bash", "bash 2"]);
  await page.getByRole("tab", { name: "bash 2" }).press("Delete");
  await expect(page.getByRole("tab")).toHaveText(["bash"]);
});

for (const ending of ["quit", "kill -9"]) {
  test(`nothing is left running after ${ending}`, async ({ launch, model }) => {
    const folder = tempFolder({ "job/keep": "", "command/keep": "", "tab/keep": "", "stubborn.sh": STUBBORN });
    const { app, page } = await launch({ folder, settings });
    model.push(bash(`setsid ${STUBBORN}`, { cwd: "job", background: true }), bash(STUBBORN, { cwd: "command" }));
    await send(page, "Start");
    await page.keyboard.press("Control+Backquote");
    await page.getByRole("tab", { name: "bash" }).click();
    await page.getByRole("textbox", { name: "Terminal bash" }).pressSequentially("cd tab; sh ../stubborn.sh\n");
    const pids = await Promise.all(["job", "command", "tab"].map((name) => pidIn(join(folder, name))));
    if (ending === "quit") await app.close();
    else process.kill(await app.evaluate(() => process.pid), "SIGKILL");
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  });
}

test("the hosts screen adds a host and tests it, with its new key put to the user", async ({ launch }) => {
  const lab = await startSshd({ known: false });
  const { page, home } = await launch({ folder: tempFolder(), environment: { HOME: lab.home } });
  await page.getByRole("textbox", { name: "Message" }).press("Control+,");
  await page.getByRole("tab", { name: "SSH hosts" }).click();
  await button(page, "Add host").click();
  const fields = { Name: "build", Address: "-V", Port: String(lab.port), "Key file": "~/.ssh/lab key" };
  const form = page.getByRole("form", { name: "New host" });
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label).fill(value);
  await button(form, "Save host").click();
  await expect(form.getByRole("alert")).toContainText("cannot start with a dash");
  await form.getByLabel("Address").fill("127.0.0.1");
  await page.keyboard.press("Enter");

  const [build, alias] = ["build", "labbox"].map((name) => page.getByRole("region", { name }));
  await button(build, "Test connection").click();
  await button(build, "Type a reply").click();
  await expect(build).toContainText("fingerprint");
  await page.keyboard.type("yes\n");
  await expect(build.getByRole("status")).toContainText("Connected as");
  expect(readFileSync(join(home, "config.yml"), "utf8")).toContain("keyPath: ~/.ssh/lab key");

  lab.close();
  await button(alias, "Test connection").click();
  await expect(alias.getByRole("alert")).toContainText("Connection refused");
  await button(build, "Remove build").click();
  await expect(page.getByText("No hosts added")).toBeVisible();
});

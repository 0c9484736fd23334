import { expect, send } from "../app.ts";
import { pageOf } from "../desktop.ts";
import { tempHome } from "../home.ts";
import { configure, stub } from "../mcp.ts";
import { bash, call, FIX, projectNamed, RUN_TESTS } from "./project.ts";
import { button, messageBox, stopsOn, turnEnds } from "./steps.ts";

const ASKED = {
  edit: FIX,
  command: RUN_TESTS,
  "critical command": bash("git fetch origin && git reset --hard origin/main"),
  "remote command": call("ssh", { host: "build", command: "systemctl restart ledger" }),
  code: call("eval", { language: "py", title: "Check the sums", code: "print(sum([334, 333, 333]))" }),
  secret: call("read", { path: ".env" }),
  page: call("fetch", { url: "http://127.0.0.1:4000/health" }),
  subagent: call("task", { tasks: [{ description: "Check refunds", assignment: "Find each caller of split." }] }),
  "MCP tool": call("mcp__notes_echo", { text: "Shares must add up" }),
};

const QUESTION = call("ask", { question: "Who gets the leftover cents?", choices: ["The first in line", "The payer"] });

/** Every approval is denied, so nothing here runs. */
export async function approving({ launch, model }, stop) {
  const home = tempHome({ ...model.config(), ssh: { hosts: { build: { host: "127.0.0.1", port: 1 } } } });
  configure(home, { notes: stub().entry });
  const { app, page } = await launch({ home, folder: projectNamed("ledger") });
  const { at, inPopup } = stopsOn(page, stop);
  await expect(button(page, /^MCP servers/)).toHaveAttribute("title", /notes: Connected/);
  model.push(...Object.values(ASKED).map((each) => ({ calls: [each] })), { calls: [QUESTION] });
  await send(page, "Make the shares add up");
  for (const [name, asked] of Object.entries(ASKED)) {
    const deny = button(page.getByRole("dialog", { name: `Approve ${asked.name}` }), "Deny");
    await expect(deny).toBeEnabled();
    await at(`approval, ${name}`, deny);
    const card = await deny.elementHandle();
    await deny.click();
    await card.waitForElementState("hidden");
  }

  await expect(button(page, /The payer/)).toBeVisible();
  await messageBox(page).fill("Then update the changelog");
  await messageBox(page).press("Alt+Enter");
  await at("question and queue", page.getByRole("list", { name: "Queued" }));
  model.push({ fault: { type: "status", status: 529, message: "Overloaded", headers: { "retry-after": "50" } } });
  await button(page, /The payer/).click();
  await at("retry countdown", page.getByText(/Trying again/));
  await button(page, "Stop").click();
  model.push({ fault: { type: "status", status: 401, message: "Incorrect API key provided" } });
  await button(page, /^(Continue|Retry)$/).click();
  await at("failed turn", page.getByText(/Incorrect API key/));

  await button(page, "New conversation").click();
  await page.getByRole("switch", { name: "Work in its own worktree" }).check();
  await at("worktree choice", page.getByRole("textbox", { name: "Set-up command" }));
  await button(page, /^Approval mode/).click();
  await page.getByRole("menuitemradio", { name: /^Auto/ }).click();
  model.push({ calls: [FIX] }, "The shares add up now.");
  await send(page, "Try giving the rest to the first in line");
  await turnEnds(page, "The shares add up now.");
  await button(page, "Merge back").click();
  await inPopup("merge", page.getByRole("dialog").getByRole("region", { name: "Files" }));
  await page.getByRole("navigation").getByText("Try giving").click({ button: "right" });
  await at("conversation menu", page.getByRole("menu"));
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await inPopup("worktree removal", page.getByRole("dialog", { name: "Remove this worktree?" }).getByText("split.js"));

  await messageBox(page).press("ControlOrMeta+Shift+Space");
  const quick = await pageOf(app, "quick");
  const inQuick = stopsOn(quick, stop);
  await inQuick.at("quick prompt", quick.getByText(/^What shall we do/));
  model.push({ text: "I will run them.", calls: [RUN_TESTS] });
  await send(quick, "Do the tests pass?");
  await expect(button(quick, "Deny")).toBeEnabled();
  await inQuick.at("quick prompt, approval", button(quick, "Deny"));
}

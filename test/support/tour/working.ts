import { join } from "node:path";
import { drop, expect, send } from "../app.ts";
import { tempFolder } from "../folders.ts";
import { bash, call, FIX, NEW_TEST, PROMPT, projectNamed, READS, RUN_TESTS, SUMMARY } from "./project.ts";
import { button, environment, messageBox, stopsOn, turnEnds } from "./steps.ts";

const TASKS = [
  { text: "Find where the cent goes", status: "done" },
  { text: "Share out the remainder", status: "doing" },
  { text: "Add a test", status: "pending" },
];

const TABLE = "display([3, 7].map((people) => ({ people, lost: 1000 % people })), 'table')";

const SCRIPT = [
  {
    reasoning: "The remainder of the division is probably dropped. I will read the source and its callers.",
    calls: [...READS, call("search", { pattern: "split\\(" }), call("read", { path: "src/refund.js" })],
  },
  { calls: [call("task", { tasks: [{ description: "Check refunds", assignment: "Find each caller of split." }] })] },
  "Only the tests call it.",
  { calls: [call("todo", { items: TASKS }), call("eval", { language: "js", title: "What is lost", code: TABLE })] },
  { text: "`split` rounds each share down and drops the remainder.", calls: [FIX, NEW_TEST] },
  { calls: [RUN_TESTS, bash("echo 'Listening on http://localhost:4000/'; sleep 600", { background: true })] },
  { text: SUMMARY, usage: { input: 18_400, output: 620 } },
];

export async function working({ launch, model }, stop) {
  const folder = projectNamed("ledger");
  const { page } = await launch({ folder, environment, settings: { tools: { approvalMode: "auto" } } });
  const stops = stopsOn(page, stop);
  model.push(...SCRIPT);
  await send(page, PROMPT);
  await turnEnds(page, "not covered yet");
  await conversation(page, stops);
  await composer(page, stops);
  await finding(page, stops);
  await panes(page, stops);
}

async function conversation(page, { at, inPopup }) {
  await at("conversation, the answer", page.getByRole("table").last());
  for (const [name, text] of [
    ["edits and commands", "rounds each share down"],
    ["reading and delegating", PROMPT],
  ]) {
    const row = page.getByRole("region", { name: "Conversation" }).getByText(text);
    await expect(async () => {
      await page.getByRole("region", { name: "Conversation" }).hover();
      await page.mouse.wheel(0, -300);
      await expect(row).toBeInViewport({ timeout: 200 });
    }).toPass({ intervals: [0] });
    await at(`conversation, ${name}`, row);
  }
  await page.getByRole("list", { name: "Subagents" }).getByRole("button").click();
  await inPopup("subagent", page.getByRole("dialog").getByText("Only the tests call it."));
  await button(page, /^Kernels/).click();
  await inPopup("kernels", page.getByRole("dialog", { name: "Kernels" }));
  await send(page, "/undo ");
  await inPopup("undo", page.getByRole("dialog", { name: "Undo" }).getByText("split.js"));
}

async function composer(page, { inPopup }) {
  await page.getByRole("combobox", { name: /^Model/ }).click();
  await inPopup("models", page.getByRole("option"));
  for (const name of ["Effort", "Approval mode"]) {
    await button(page, new RegExp(`^${name}`)).click();
    await inPopup(name, page.getByRole("menu"));
  }
  await button(page, /^Context/).click();
  await inPopup("context", button(page, "Compact now"));
  await messageBox(page).fill("/");
  await inPopup("commands", page.getByRole("option"));
  await messageBox(page).fill("Look at @sp");
  const { x, y } = await messageBox(page).boundingBox();
  await drop(page, [join(tempFolder({ "receipt.csv": "total,1000\n" }), "receipt.csv")], { x: x + 20, y: y + 10 });
  await expect(page.getByRole("list", { name: "Attachments" })).toBeVisible();
  await messageBox(page).pressSequentially("l");
  await inPopup("mentions and attachments", page.getByRole("option"));
  await button(page, "Remove receipt.csv").click();
  await messageBox(page).fill("");
}

async function finding(page, { at, inPopup }) {
  await page.keyboard.press("ControlOrMeta+K");
  await inPopup("palette", page.getByRole("option"));
  await page.keyboard.press("ControlOrMeta+P");
  await page.getByRole("combobox", { name: "Find a file" }).fill("split.js");
  await at("file finder", page.getByRole("option", { name: /split\.js/ }));
  await page.keyboard.press("Enter");
  await inPopup("file viewer", page.getByRole("region", { name: "Content" }).locator("code"));
  await page.keyboard.press("ControlOrMeta+F");
  await page.getByRole("textbox", { name: "Find in conversation" }).fill("remainder");
  await inPopup("find", page.getByRole("search"));
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.getByRole("combobox", { name: "Search all conversations" }).fill("cent");
  await inPopup("search", page.getByRole("option"));
}

async function panes(page, { at }) {
  await page.keyboard.press("ControlOrMeta+Shift+D");
  const changes = page.getByRole("region", { name: "Changes", exact: true });
  await at("changes", changes.getByRole("insertion"));
  await page.keyboard.type("cWhat if nobody is left?\n");
  await page.keyboard.press("Control+Backquote");
  await at("changes and terminal", page.getByRole("tabpanel").locator(".xterm"));
  await page.getByRole("tab", { name: /Listening/ }).click();
  await at("job", page.getByRole("link", { name: "http://localhost:4000/" }));
  await button(page, "Terminal").click();
  await page.keyboard.press("ControlOrMeta+Shift+K");
  await at("commit", changes.getByRole("textbox", { name: "Commit description" }));
}

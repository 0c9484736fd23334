import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { drop, expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { PIXEL } from "../support/pixel.ts";

const boxOf = (page) => page.getByRole("textbox", { name: "Message" });
const chipsOf = (page) => page.getByRole("list", { name: "Attachments" }).getByRole("listitem");
const LOG = Array.from({ length: 300 }, (_, line) => `!log line ${line + 1}`).join("\n");

async function paste({ app, page }, text: string) {
  await app.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text);
  await boxOf(page).press("ControlOrMeta+V");
}

/** A key that the input method takes for itself, in the middle of a word. */
async function pressWhileComposing(page, text: string, key: string) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await expect(page.getByRole("option").first()).toBeVisible();
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key, windowsVirtualKeyCode: 229 });
  await session.send("Input.insertText", { text });
  await expect(page.getByRole("option")).toHaveCount(1);
}

test("files and commands complete from the keyboard, and a whole name sends at once", async ({ launch, model }) => {
  model.push("First.", "Second.");
  const files = { "docs/My Notes.md": "noted", "やま.txt": "", ".belay/commands/greet.md": "Greet $1" };
  const { page } = await launch({ folder: tempFolder(files) });
  await boxOf(page).pressSequentially("Read @mynot");
  await expect(page.getByRole("option")).toHaveText(["docs/My Notes.md"]);
  await page.keyboard.press("Enter");
  await page.keyboard.type("@");
  await pressWhileComposing(page, "やま", "Enter");
  await expect(boxOf(page)).toHaveValue('Read @"docs/My Notes.md" @やま');
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
  await page.keyboard.press("Enter");
  await expect(page.getByText("First.")).toBeVisible();
  expect(model.requests[0].lastUserText).toMatch(/\[docs\/My Notes\.md#\w+\]\n1:noted/);

  await page.keyboard.type("/gre");
  await expect(page.getByRole("option")).toHaveText([/greet/]);
  await page.keyboard.press("Tab");
  await page.keyboard.type("Ada\n");
  await expect(page.getByText("Second.")).toBeVisible();
  expect(model.requests[1].lastUserText).toBe("Greet Ada");

  await page.keyboard.type("/new");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.getByText("What shall we do")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+M");
  await page.getByRole("menuitemradio", { name: "Auto" }).press("Enter");
  await expect(boxOf(page)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Shift+I");
  await expect(page.getByRole("combobox", { name: "Search models" })).toBeFocused();
});

test("a shell command runs live and stops; earlier and queued prompts come back", async ({ launch, model }) => {
  model.push("Seen.");
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "!echo $((6 * 7)); sleep 600");
  await expect(page.getByRole("region", { name: "Command output" })).toContainText("42");
  await boxOf(page).fill("What was that?");
  await boxOf(page).press("Alt+Enter");
  await expect(page.getByRole("list", { name: "Queued" })).toBeVisible();
  await boxOf(page).press("ArrowUp");
  await expect(page.getByRole("textbox", { name: "Edited text" })).toHaveValue("What was that?");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Send now" }).click();
  await expect(page.getByText("Seen.")).toBeVisible();
  expect(model.requests[0].raw).toContain("sleep 600\\n42");

  for (const [key, text] of [
    ["Up", /^What/],
    ["Up", /^!echo/],
    ["Down", /^What/],
    ["Down", ""],
  ]) {
    await boxOf(page).press(`Arrow${key}`);
    await expect(boxOf(page)).toHaveValue(text);
  }
  await page.keyboard.press("Control+R");
  await expect(page.getByRole("combobox", { name: "Search earlier prompts" })).toBeFocused();
  await pressWhileComposing(page, "echo", "Escape");
  await page.keyboard.press("Enter");
  await expect(boxOf(page)).toHaveValue(/^!echo/);
  await expect(boxOf(page)).toBeFocused();
});

test("a folded paste, a dropped image and the text survive a crash, and reach the model, in a fork too", async ({
  launch,
  model,
}) => {
  model.push("Got it.");
  const folder = tempFolder({ "in side.txt": "inside" });
  const far = tempFolder({ "shot.png": Buffer.from(PIXEL, "base64"), "bad.png": "no image", "spare.txt": "spare" });
  const first = await launch({ folder });
  await boxOf(first.page).fill("Look");
  await paste(first, LOG);
  await expect(chipsOf(first.page)).toHaveText(["Pasted text, 300 lines"]);
  const { x, y } = await boxOf(first.page).boundingBox();
  const dropped = [...readdirSync(far).map((name) => join(far, name)), join(folder, "in side.txt")];
  await drop(first.page, dropped, { x: x + 40, y: y + 10 });
  await expect(first.page.getByRole("alert")).toContainText("bad.png could not be read");
  await first.page.getByRole("button", { name: "Remove spare.txt" }).click();
  const drafts = join(first.home, "drafts");
  const saved = () =>
    readdirSync(drafts)
      .flatMap((name) => (name.endsWith(".json") ? readFileSync(join(drafts, name), "utf8") : []))
      .join();
  await expect.poll(saved).toMatch(/^(?!.*spare).*in side/s);
  const exited = new Promise((resolve) => first.app.process().once("exit", resolve));
  first.app.process().kill("SIGKILL");
  await exited;

  const { page } = await launch({ home: first.home, folder });
  await expect(boxOf(page)).toHaveValue('Look @"in side.txt" ');
  await expect(chipsOf(page)).toHaveText(["Pasted text, 300 lines", "shot.png"]);
  await boxOf(page).press("Enter");
  await expect(page.getByText("Got it.")).toBeVisible();
  expect(model.requests[0].lastUserText).toContain(LOG);
  expect(model.requests[0].raw).toContain(PIXEL);
  await expect(page.getByText("log line 2", { exact: false })).toHaveCount(0);
  await page.getByRole("button", { name: "Pasted text, 300 lines" }).click();
  await expect(page.getByRole("dialog")).toContainText("log line 2");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Fork from here" }).click();
  await expect(page.getByText("Got it.")).toBeHidden();
  await expect(chipsOf(page)).toHaveText(["Pasted text, 300 lines", "Image"]);
  model.push("Got it again.");
  await boxOf(page).press("Enter");
  await expect(page.getByText("Got it again.")).toBeVisible();
  expect(model.requests[1].messages).toEqual(model.requests[0].messages);
});

test("a huge pasted image is scaled down", async ({ launch, model }) => {
  model.push("Small enough.");
  const { page } = await launch({ folder: tempFolder() });
  await boxOf(page).evaluate(async (box) => {
    const canvas = new OffscreenCanvas(9000, 900);
    canvas.getContext("2d").fillRect(0, 0, 100, 100);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "wide.png", { type: "image/png" }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await boxOf(page).press("Enter");
  await expect(page.getByText("Small enough.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Sent to the model" })).toHaveJSProperty("naturalWidth", 2000);
});

test("the finder, a reply and a terminal each open a file at its line", async ({ launch, model }) => {
  model.push("The fault is at `long.ts:20000`, not example.com:80.");
  const source = Array.from({ length: 30_000 }, (_, line) => `const v${line + 1} = ${line};`).join("\r\n");
  const folder = tempFolder({ "src/long.ts": source });
  const { page } = await launch({ folder, settings: { editor: { command: "viewer" } } });
  const viewer = page.getByRole("dialog", { name: "src/long.ts" });
  async function expectLine(line: number) {
    await expect(viewer.locator("[aria-current]")).toHaveText(`const v${line} = ${line - 1};`);
    await expect(viewer.locator("[aria-current]")).toBeInViewport();
    expect(await viewer.locator("code").count()).toBeLessThan(200);
  }
  await boxOf(page).press("ControlOrMeta+P");
  await page.getByRole("combobox", { name: "Find a file" }).fill("slon:3");
  await expect(page.getByRole("option")).toHaveText(["src/long.ts"]);
  await page.keyboard.press("Enter");
  await expectLine(3);
  await expect(viewer.locator("[aria-current] code span").first()).toHaveText("const");
  await page.keyboard.press("Escape");
  await expect(boxOf(page)).toBeFocused();

  await send(page, "Where?");
  await expect(page.getByRole("link")).toHaveText(["long.ts:20000"]);
  await page.getByRole("link").click();
  await expectLine(20_000);
  await page.keyboard.press("Escape");

  await send(page, "!echo 山山 src/long.ts:$((70 + 7)); sleep 600");
  const printed = page.locator(".xterm-rows").getByText("src/long.ts:77");
  // xterm replaces its rows as it draws.
  await expect(async () => {
    const { x, y, width } = await printed.boundingBox();
    await page.mouse.move(x, y - 30);
    await page.mouse.move(x + width - 12, y + 6, { steps: 4 });
    await expect(page.getByTitle("src/long.ts:77")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.keyboard.down("ControlOrMeta");
  await page.mouse.down();
  await page.mouse.up();
  await expectLine(77);
});

test("the window carries out its own commands, and none of them reaches the model", async ({ launch, model }) => {
  model.push("Once.");
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Original question");
  await expect(page.getByText("Once.")).toBeVisible();
  await send(page, "/jobs");
  await expect(page.getByText("This conversation has no jobs")).toBeVisible();
  await send(page, "/fork !not typed here");
  await expect(boxOf(page)).toHaveValue(" !not typed here");
  await expect(page.getByRole("navigation").getByText("Original question")).toHaveCount(2);
  for (const [command, shown] of [
    ["/resume original", "Original question"],
    ["/ssh", "SSH hosts"],
    ["/settings", "Providers"],
  ]) {
    await send(page, command);
    await expect(page.getByRole("dialog")).toContainText(shown);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  expect(model.requests).toHaveLength(1);
});

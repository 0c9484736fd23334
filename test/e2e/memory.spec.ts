import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { startStandIn } from "../support/hindsight.ts";

const FACT = "Releases go out with make ship-it, never on a Friday";
const retain = (...contents: string[]) => ({
  calls: [{ name: "retain", input: { items: contents.map((content) => ({ content })) } }],
});

async function openTab(page) {
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("tab", { name: "Memory" }).click();
  return page.getByRole("tabpanel", { name: "Memory" });
}

const closeSettings = (page) => page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

/** One turn; resolves to its last request. */
async function say(page, model, text: string, ...steps) {
  const reply = `Reply ${model.requests.length}.`;
  model.push(...steps, reply);
  await send(page, text);
  await expect(page.getByText(reply).first()).toBeVisible();
  await expect(page.getByRole("button", { name: /^Stop/ })).toBeHidden();
  return model.requests.at(-1);
}

test("one conversation goes through all three backends", async ({ launch, model }) => {
  const server = await startStandIn({ token: "right" });
  const environment = { HINDSIGHT_API_URL: server.url };
  const { page } = await launch({
    folder: tempFolder(),
    environment,
    settings: { hindsight: { retainEveryNTurns: 1 } },
  });
  async function pick(backend: string) {
    const tab = await openTab(page);
    await tab.getByLabel("Backend", { exact: true }).selectOption(backend);
    await expect(
      tab.getByRole("button", { name: { Local: "Rebuild now", Hindsight: "Send now" }[backend] }),
    ).toBeVisible();
    return tab;
  }

  await pick("Local");
  await closeSettings(page);
  await say(page, model, "Remember how we release", retain(FACT));
  await (await openTab(page)).getByLabel("Backend", { exact: true }).selectOption("Off");
  await expect(page.getByText("Each conversation starts afresh")).toBeVisible();
  await closeSettings(page);

  await page
    .getByRole("button", { name: /New conversation/ })
    .first()
    .click();
  const off = await say(page, model, "Off the record");
  expect(off.tools).not.toContain("recall");
  expect(off.raw).not.toMatch(/ship-it|long-term memory/);

  await pick("Local");
  await closeSettings(page);
  const local = await say(page, model, "How do we release?");
  expect(local.tools).toEqual(expect.arrayContaining(["recall", "retain", "reflect"]));
  expect(local.lastUserText).toContain(FACT);
  await page.getByText("Recalled 1 memory").click();
  await expect(page.getByText(FACT)).toBeVisible();
  expect(server.requests).toEqual([]);

  const tab = await pick("Hindsight");
  await expect(tab.getByLabel("Server", { exact: true })).toBeDisabled();
  await expect(tab.getByText("HINDSIGHT_API_URL")).toBeVisible();
  await tab.getByRole("button", { name: "Test connection" }).click();
  await expect(tab.getByRole("alert").first()).toContainText("needs a token");
  await tab.getByLabel("Token", { exact: true }).fill("right");
  await tab.getByLabel("Token", { exact: true }).press("Enter");
  await expect(tab.getByText("Nothing yet.")).toBeVisible();
  await tab.getByRole("button", { name: "Test connection" }).click();
  await expect(tab.getByText("Connected")).toBeVisible();
  await closeSettings(page);
  server.retained.push({
    bank: "belay",
    content: "Tabs are banned",
    tags: [server.sent("/list")[0].query.tags],
    document_id: "1",
  });
  const remote = await say(page, model, "Any rules?");
  expect(remote.lastUserText).toContain("Tabs are banned");
  expect(remote.raw).not.toContain("ship-it");
  await expect.poll(() => server.retained[1]?.content).toMatch(/^User: Any rules\?/);
  await server.close();
});

test("memories can be found, edited, deleted and traced to their conversation", async ({ launch, model }) => {
  const { page } = await launch({ folder: tempFolder(), settings: { memory: { backend: "local" } } });
  await say(page, model, "Remember these", retain(FACT, "Staging listens on <b>5433</b>", "Tabs are banned"));
  await page
    .getByRole("button", { name: /New conversation/ })
    .first()
    .click();
  const tab = await openTab(page);
  const rows = tab.getByRole("listitem");
  await expect(rows).toHaveCount(3);

  await tab.getByLabel("Search memories").fill("staging");
  await expect(rows).toHaveText([/<b>5433<\/b>/]);
  await rows.getByRole("button", { name: "Edit memory" }).click();
  await page.keyboard.press("Escape");
  await expect(rows.getByRole("button", { name: "Edit memory" })).toBeFocused();
  await page.keyboard.press("Enter");
  await rows.getByLabel("Edited text").fill("Staging listens on 6543");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/6543.*Edited by you/]);
  await rows.getByRole("button", { name: "Delete memory" }).click();
  await rows.getByRole("button", { name: "Delete for good" }).click();
  await expect(tab.getByText("No memory matches")).toBeVisible();

  await tab.getByLabel("Search memories").fill("");
  await rows.getByRole("button", { name: "Remember these" }).first().click();
  await expect(page.getByText("Reply 0.").first()).toBeVisible();
  await openTab(page);
  await tab.getByRole("button", { name: "Clear…" }).click();
  await tab.getByRole("button", { name: "Delete all for good" }).click();
  await expect(tab.getByText("Nothing yet.")).toBeVisible();
});

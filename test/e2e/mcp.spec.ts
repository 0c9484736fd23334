import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { call, configure, stub } from "../support/mcp.ts";
import { startHttpServer } from "../support/mcp-http.ts";

test("a server is added, inspected, used and removed, and the rest of mcp.json stays", async ({ launch, model }) => {
  const home = tempHome(model.config());
  const file = join(home, "mcp.json");
  const before = '// Mine\n{\n  "mcpServers": {\n    "broken": { "command": "no-such-program" }, // later\n  },\n}\n';
  writeFileSync(file, before);
  const { page } = await launch({ home, folder: tempFolder() });
  const open = () => page.getByRole("button", { name: "MCP servers need attention" }).click();
  await open();
  await expect(page.getByRole("region", { name: "broken" })).toContainText("no-such-program was not found");

  const { entry, seen } = stub();
  await page.getByRole("button", { name: "Add server" }).click();
  await page.getByLabel("Name", { exact: true }).fill("my notes");
  await page.getByLabel("Command or URL").fill([entry.command, ...entry.args].map((word) => `"${word}"`).join(" "));
  await page.getByLabel("Environment variables").fill("API_TOKEN=hush-hush");
  await page.getByLabel("Command or URL").press("Enter");
  await expect(page.getByRole("alert")).toContainText("A name has up to 40 letters");
  await page.getByLabel("Name", { exact: true }).fill("notes");
  await page.getByRole("button", { name: "Add", exact: true }).click();

  const row = page.getByRole("region", { name: "notes" });
  const unfold = () => row.getByRole("button", { name: /^notes/ }).click();
  await expect(row.getByRole("status")).toHaveText("Connected, 7 tools");
  await unfold();
  await expect(row.getByRole("list", { name: "Tools" })).toContainText("mcp__notes_echo");
  await expect(row.getByRole("region", { name: "Log" })).toContainText("starting with [hidden]");
  await row.getByRole("button", { name: "Reconnect" }).click();
  await expect.poll(() => seen("start").length).toBe(2);
  await expect(row.getByRole("status")).toHaveText("Connected, 7 tools");

  await page.keyboard.press("Escape");
  model.push(call("notes_echo", { text: "a line for the server" }), "It came back.");
  await send(page, "Go");
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText("a line for the server");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("It came back.")).toBeVisible();
  expect(model.requests.at(-1).lastResult).toBe("a line for the server");

  await open();
  await row.getByRole("switch").click();
  await expect(row.getByRole("status")).toHaveText("Off");
  await unfold();
  await row.getByRole("button", { name: "Remove" }).click();
  await row.getByRole("button", { name: "Remove notes" }).click();
  await expect(row).toBeHidden();
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("signing in goes through the browser", async ({ launch, model }) => {
  const server = await startHttpServer({ oauth: true });
  try {
    const home = tempHome(model.config());
    configure(home, { tracker: { url: server.url } });
    const { app, page } = await launch({ home, folder: tempFolder() });
    await app.evaluate(({ shell }) => {
      shell.openExternal = async (url) => void (await fetch(url));
    });
    await page.getByRole("button", { name: "MCP servers need attention" }).click();
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("region", { name: "tracker" }).getByRole("status")).toHaveText("Connected, 2 tools");
  } finally {
    server.close();
  }
});

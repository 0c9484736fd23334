import { drop, expect } from "../app.ts";
import { tempHome } from "../home.ts";
import { configure, stub } from "../mcp.ts";
import { projectNamed } from "./project.ts";
import { button, messageBox, stopsOn } from "./steps.ts";

const SETTINGS = {
  memory: { backend: "local" },
  ssh: { hosts: { build: { host: "127.0.0.1", username: "deploy" } } },
  tools: { commands: [{ match: "npm test*", policy: "allow" }] },
};

export async function settingUp({ launch, model }, stop) {
  const home = tempHome(SETTINGS);
  configure(home, { notes: stub().entry, tracker: { command: "no-such-program" } });
  const { page } = await launch({ home });
  const { at } = stopsOn(page, stop);
  await at("welcome", page.getByRole("heading", { name: "Open a project" }));

  await drop(page, [projectNamed("ledger", { ".mcp.json": '{ "mcpServers": { "docs": { "command": "true" } } }\n' })]);
  await page.getByText("This folder configures MCP servers").click();
  await at("trust and first run", page.getByRole("radio", { name: "Custom server" }));
  await button(page, "Trust this folder").click();
  await page.getByRole("radio", { name: "Custom server" }).check();
  await page.getByLabel("Base URL").fill(model.url);
  await button(page, "Test connection").click();
  await at("first run, connected", page.getByRole("radio", { name: "scripted" }));
  await page.getByRole("radio", { name: "scripted" }).check();
  await button(page, "Save").click();
  await at("empty conversation", page.getByText(/^What shall we do/));

  await page.keyboard.press("ControlOrMeta+Shift+D");
  await at("no changes", page.getByRole("region", { name: "Changes", exact: true }).getByRole("heading"));

  await messageBox(page).press("ControlOrMeta+,");
  await expect(page.getByRole("tab", { name: "Keys" })).toBeVisible();
  for (const tab of await page.getByRole("tab").all()) {
    const name = await tab.innerText();
    await tab.click();
    await at(`settings, ${name}`, page.getByRole("tabpanel", { name }).locator("h4"));
  }
  await page.getByRole("textbox", { name: "Filter shortcuts" }).fill("undo");
  await expect(button(page, /^New conversation:/)).toBeHidden();
  await at("settings, filtered keys", button(page, /^Undo a turn/));
  for (const [tab, form] of [
    ["SSH hosts", "Add host"],
    ["MCP servers", "Add server"],
  ]) {
    await page.getByRole("tab", { name: tab }).click();
    await button(page, form).click();
    await at(`settings, ${form}`, page.getByLabel("Name", { exact: true }));
  }
}

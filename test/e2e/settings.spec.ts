import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { expect, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { configure, stub } from "../support/mcp.ts";

const configOf = (home: string) => readFileSync(join(home, "config.yml"), "utf8");
const savedIn = (home: string) => () => parse(configOf(home));

async function openTab(page, name: string) {
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

test("a field checks, saves and resets its key, and follows the file", async ({ launch }) => {
  const { page, home } = await launch({ home: tempHome("# mine\n") });
  const tab = await openTab(page, "Tools and output");
  const lines = tab.getByLabel("Lines per read", { exact: true });
  await lines.fill("9000");
  await lines.press("Enter");
  await expect(tab.getByRole("alert")).toContainText("3000");
  await lines.press("Escape");
  await expect(tab.getByRole("alert")).toBeHidden();
  await lines.fill("200");
  await lines.press("Enter");
  await expect.poll(() => configOf(home)).toBe("# mine\nread:\n  defaultLimit: 200\n");
  await tab.getByRole("button", { name: "Reset Lines per read" }).click();
  await expect(lines).toHaveValue("500");
  await expect.poll(() => configOf(home)).toBe("# mine\n");

  writeFileSync(join(home, "config.yml"), "read:\n  defaultLimit: 77\n");
  await expect(lines).toHaveValue("77");
  await lines.fill("78");
  await page.getByRole("button", { name: "Close" }).click();
  await expect.poll(() => configOf(home)).toBe("read:\n  defaultLimit: 78\n");
});

test("theme and font size apply at once, and a broken file refuses them with its line", async ({ launch }) => {
  const { app, page, home } = await launch({ home: tempHome("") });
  const tab = await openTab(page, "Appearance");
  await tab.getByLabel("Theme", { exact: true }).selectOption("Dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 24, 27)");
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe("dark");
  await tab.getByLabel("Font size", { exact: true }).fill("16");
  await page.keyboard.press("Enter");
  await expect(page.locator("body")).toHaveCSS("font-size", "16px");

  const broken = `${configOf(home)}modelRoles:\n  default: "local/one\n`;
  writeFileSync(join(home, "config.yml"), broken);
  await expect(tab.getByRole("alert")).toContainText("line 5");
  await tab.getByLabel("Theme", { exact: true }).selectOption("Light");
  await expect(tab.getByRole("alert")).toHaveCount(2);
  await expect(tab.getByLabel("Theme", { exact: true })).toHaveValue("dark");
  expect(configOf(home)).toBe(broken);
});

test("shortcuts can be rebound, show their conflicts, and Enter can be swapped", async ({ launch, model }) => {
  model.push("Got it.");
  const { page, home } = await launch({ folder: tempFolder() });
  const composer = page.getByRole("textbox", { name: "Message" });
  await composer.press("Control+/");
  const tab = page.getByRole("tabpanel", { name: "Keys" });
  const sidebarChord = tab.getByRole("button", { name: /^Show or hide the sidebar/ });
  await sidebarChord.click();
  await page.keyboard.press("x");
  await expect(tab.getByRole("alert")).toContainText("needed for typing");
  await page.keyboard.press("Control+n");
  await expect(tab.getByText("Conflicts with: New conversation")).toBeVisible();
  await sidebarChord.click();
  await page.keyboard.press("Control+Shift+9");
  await expect(sidebarChord).toHaveText("Ctrl+Shift+9");
  await tab.getByRole("button", { name: "Swap send and new line" }).click();
  await expect(tab.getByRole("button", { name: "Start a new line: Enter" })).toBeVisible();
  expect(savedIn(home)().keys).toEqual({ toggleSidebar: "Mod+Shift+9", send: "Shift+Enter", newline: "Enter" });
  await page.keyboard.press("Escape");

  const sidebar = page.getByRole("navigation", { name: "Projects" });
  await composer.press("Control+b");
  await expect(sidebar).toBeVisible();
  await composer.press("Control+Shift+9");
  await expect(sidebar).toBeHidden();
  await composer.pressSequentially("one\ntwo");
  await expect(composer).toHaveValue("one\ntwo");
  await composer.press("Shift+Enter");
  await expect(page.getByText("Got it.")).toBeVisible();
});

test("approval rules are added, changed and removed, those of a project too", async ({ launch }) => {
  const projects = {
    "/code/my.shop": { tools: { commands: [{ match: "make*", policy: "allow" }], fetchHosts: ["docs.test"] } },
  };
  const { page, home } = await launch({ home: tempHome({ projects }) });
  const tab = await openTab(page, "Approvals");
  await tab.getByLabel("Approval mode", { exact: true }).selectOption("Prompt");
  await tab.getByLabel("eval", { exact: true }).selectOption("Deny");
  await tab.getByLabel("New command pattern").fill("git push*");
  await page.keyboard.press("Enter");
  await tab.getByLabel("Policy for git push*").selectOption("Deny");
  await tab.getByRole("button", { name: "Remove the rule make*" }).click();
  await tab.getByRole("button", { name: "Remove the rule for docs.test" }).click();
  await expect(tab.getByRole("region", { name: "Saved for my.shop" })).toBeHidden();
  await expect
    .poll(() => savedIn(home)().tools)
    .toEqual({
      approvalMode: "prompt",
      approval: { eval: "deny" },
      commands: [{ match: "git push*", policy: "deny" }],
    });
  expect(configOf(home)).not.toContain("make*");
});

test("an MCP tool gets a policy, and a command rule a host", async ({ launch, model }) => {
  const home = tempHome({ ...model.config(), ssh: { hosts: { web: { host: "127.0.0.1" } } } });
  configure(home, { notes: stub().entry });
  const { page } = await launch({ home, folder: tempFolder() });
  const tab = await openTab(page, "Approvals");
  await tab.getByLabel("mcp__notes_echo").selectOption("Allow");
  await tab.getByLabel("Host for the new rule").selectOption("web");
  await tab.getByLabel("New command pattern").fill("uptime");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => savedIn(home)().tools)
    .toEqual({ approval: { mcp__notes_echo: "allow" }, commands: [{ match: "uptime", policy: "allow", host: "web" }] });
});

test("a provider is added, given a role and removed, and its key never comes back", async ({ launch, model }) => {
  const { page, home } = await launch({ home: tempHome("") });
  const tab = await openTab(page, "Providers");
  await tab.getByRole("button", { name: "Add provider" }).click();
  const form = page.getByRole("dialog", { name: "Add a provider" });
  await form.getByRole("radio", { name: "Custom server" }).check();
  await form.getByLabel("Base URL").fill(Object.values(model.config().providers)[0].baseUrl);
  await form.getByLabel("API key").fill("sk-typed-in-the-app");
  await form.getByRole("button", { name: "Test connection" }).click();
  await form.getByLabel("Model", { exact: true }).fill("big");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(tab.getByText("key saved")).toBeVisible();
  await expect(tab.getByLabel("Default", { exact: true })).toHaveValue("custom/big");
  await tab.getByLabel("Small", { exact: true }).fill("custom/little");
  await page.keyboard.press("Enter");
  await expect.poll(() => savedIn(home)().modelRoles).toEqual({ default: "custom/big", smol: "custom/little" });
  expect(configOf(home) + (await page.content())).not.toContain("sk-typed");

  await tab.getByRole("button", { name: "More about custom" }).click();
  await tab.getByRole("button", { name: "Remove custom" }).click();
  await expect(tab.getByText("The provider custom is not set up")).toHaveCount(2);
  await expect.poll(() => readFileSync(join(home, "secrets.json"), "utf8")).not.toContain("sk-typed");
});

test("an open terminal takes a new font size", async ({ launch }) => {
  const { page, home } = await launch({ folder: tempFolder() });
  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await expect(page.locator(".xterm-rows")).toHaveCSS("font-size", "12px");
  writeFileSync(join(home, "config.yml"), `${configOf(home)}appearance: { fontSize: 17 }\n`);
  await expect(page.locator(".xterm-rows")).toHaveCSS("font-size", "16px");
});

test("the first launch says what it took from omp", async ({ launch }) => {
  const HOME = tempFolder({ ".omp/agent/config.yml": "tools: { approval: { bash: deny } }" });
  const { page } = await launch({ home: tempHome(), environment: { HOME } });
  await expect(page.getByText(/Imported from .*: tools.approval.bash/)).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByText("Imported from")).toBeHidden();
  await expect((await openTab(page, "Approvals")).getByLabel("bash", { exact: true })).toHaveValue("deny");
});

test("a field that the environment sets is marked and locked, and a typed secret is never shown", async ({
  launch,
  model,
}) => {
  const environment = { HINDSIGHT_API_URL: model.url };
  const { page } = await launch({ settings: { memory: { backend: "hindsight" } }, environment });
  const tab = await openTab(page, "Memory");
  const address = tab.getByRole("textbox", { disabled: true });
  await expect(address).toHaveValue(model.url);
  await expect(address).toHaveAccessibleDescription(/Set by the environment: HINDSIGHT_API_URL/);
  const token = tab.getByLabel("Token", { exact: true });
  await token.fill("sk-typed-token");
  await token.press("Enter");
  await expect(token).toHaveAttribute("placeholder", /Saved/);
  await expect(token).toHaveValue("");
  await tab.getByRole("button", { name: "Remove Token" }).click();
  await expect(token).toHaveAttribute("placeholder", "Not set");
});

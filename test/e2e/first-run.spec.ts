import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { drop, expect, send, test } from "../support/app.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";

test("a new user opens a folder, connects a server and gets a reply", async ({ launch }) => {
  const server = await startModel(["Hello from the large one."], { apiKey: "right-key", models: ["small", "large"] });
  const { page, home } = await launch({ home: tempHome({}) });
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  await drop(page, [tempFolder()]);

  await page.getByRole("radio", { name: "Custom server" }).check();
  await page.getByLabel("Base URL").fill(server.url);
  await page.getByLabel("API key").fill("wrong-key");
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByRole("alert")).toContainText(/key/i);

  await page.getByLabel("API key").fill("right-key");
  await page.getByRole("button", { name: "Test connection" }).click();
  await page.getByRole("radio", { name: "large" }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("combobox", { name: "Model: custom/large" })).toBeVisible();

  await send(page, "Hello");
  await expect(page.getByText("Hello from the large one.")).toBeVisible();
  expect(server.requests.map((request) => request.model)).toEqual(["large"]);
  expect(readFileSync(join(home, "config.yml"), "utf8")).toContain("default: custom/large");
  await server.close();
});

test("with no model, the terminal works and a prompt is kept", async ({ launch }) => {
  const folder = tempFolder({ "notes.txt": "" });
  const { page } = await launch({ home: tempHome({}), folder, environment: { DEEPSEEK_API_KEY: "never-sent" } });
  await expect(page.getByRole("radio", { name: "DeepSeek Key found" })).toBeChecked();

  await send(page, "Fix the build");
  await expect(page.getByRole("alert")).toContainText("Choose a model first");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("Fix the build");

  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await expect(page.locator(".xterm textarea")).toBeFocused();
  await page.keyboard.type("echo $((6 * 7))-works\n");
  await expect(page.locator(".xterm")).toContainText("42-works");
  await page.keyboard.press("Control+Backquote");
  await expect(page.locator(".xterm")).toBeHidden();
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();

  await drop(page, [join(folder, "notes.txt")]);
  await expect(page.getByRole("alert").filter({ hasText: "notes.txt" })).toContainText("folder");
});

test("belay FOLDER hands the folder to the running window, also from an editor's terminal", async ({ launch }) => {
  const { app, page, home } = await launch({ folder: tempFolder() });
  await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();
  const cwd = tempFolder();
  expect((await runCli(["."], { home, cwd, environment: { ELECTRON_RUN_AS_NODE: "1" } })).status).toBe(0);
  await expect(page.getByRole("heading", { level: 1 })).toContainText(basename(cwd));
  expect(app.windows()).toHaveLength(1);
});

test("a model from omp whose provider is not set up leads to the first-run form", async ({ launch }) => {
  const HOME = tempFolder({ ".omp/agent/config.yml": "modelRoles: { default: elsewhere/big }\n" });
  const { page } = await launch({ home: tempHome(), folder: tempFolder(), environment: { HOME } });
  await expect(page.getByText("modelRoles.default")).toBeVisible();
  await expect(page.getByRole("radio", { name: "Custom server" })).toBeVisible();
});

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ELECTRON_LIBRARIES, installElectron } from "../../scripts/setup/electron.mjs";
import { installSystemPackages } from "../../scripts/setup/packages.mjs";
import { launchApp } from "../support/app.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";

const KEY = "sk-typed-into-the-window";

beforeAll(() => {
  installSystemPackages(["dbus-daemon", "gnome-keyring", "libsecret-tools", "xvfb", ...ELECTRON_LIBRARIES]);
  installElectron();
});

/** Starts a program that prints one line once it is ready. It ends with the test. */
async function serve([command, ...args]: string[], env) {
  const child = spawn(command, args, { env, stdio: ["pipe", "pipe", "ignore"], detached: true });
  onTestFinished(() => void process.kill(-child.pid));
  return String(await once(child.stdout, "data")).trim();
}

/** A desktop session of the test's own: a display, and a bus with an unlocked Secret Service. */
async function startDesktop() {
  const environment = { HOME: tempFolder(), XDG_RUNTIME_DIR: tempFolder(), BELAY_KEYCHAIN: undefined };
  const env = testEnvironment("", environment);
  const script = `printf pw | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
      string:org.freedesktop.secrets >/dev/null; do sleep 0.05; done
    echo "$DBUS_SESSION_BUS_ADDRESS"; wait`;
  const bus = await serve(["dbus-run-session", "--", "sh", "-c", script], env);
  const display = await serve(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], env);
  return { ...environment, DBUS_SESSION_BUS_ADDRESS: bus, DISPLAY: `:${display}` };
}

async function setUp(environment) {
  const model = await startModel(["Hello."], { apiKey: KEY });
  onTestFinished(() => model.close());
  const home = tempHome({ modelRoles: { default: "mine/scripted" } });
  const { app, page } = await launchApp({ home, environment });
  onTestFinished(() => app.close());
  const request = (method: string, params) => page.evaluate((call) => window.belay.request(...call), [method, params]);
  const save = (apiKey: string) =>
    request("providers.save", { id: "mine", api: "openai-chat", baseUrl: model.url, apiKey });
  const run = (changes = {}) =>
    runCli(["run", "Hi"], { home, cwd: tempFolder(), environment: { ...environment, ...changes } });
  return { request, save, run, file: join(home, "secrets.json") };
}

const noBus = () => ({ DBUS_SESSION_BUS_ADDRESS: `unix:path=${tempFolder()}/none` });

test("a key saved by the window is in the keychain alone, serves the command line, and can be deleted", async () => {
  const desktop = await startDesktop();
  const { request, save, run, file } = await setUp(desktop);
  const search = ["search", "--all", "service", "Belay"];
  const stored = () =>
    execFileSync("secret-tool", search, { env: testEnvironment("", desktop), stdio: "pipe" }).toString();

  expect(await save("sk-first-try")).toMatchObject({ ok: true });
  await save(KEY);
  expect(stored().match(/sk-\S+/g)).toEqual([KEY]);
  expect(readFileSync(file, "utf8")).not.toContain("sk-");
  expect(await run()).toMatchObject({ status: 0, stdout: "Hello.\n" });

  const away = await run(noBus());
  expect([away.status, away.stderr]).toEqual([2, expect.stringContaining("keychain, which cannot be read")]);

  await request("providers.remove", { id: "mine" });
  expect(stored()).toBe("");
});

test("with no Secret Service, the key goes to a private file", async () => {
  const { save, run, file } = await setUp({ ...(await startDesktop()), ...noBus() });
  await save(KEY);
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual([expect.stringContaining(KEY), 0o600]);
  expect(await run()).toMatchObject({ status: 0, stdout: "Hello.\n" });
});

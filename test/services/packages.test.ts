import { execFile } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../../scripts/setup/commands.mjs";
import { ELECTRON_LIBRARIES } from "../../scripts/setup/electron.mjs";
import { installSystemPackages } from "../../scripts/setup/packages.mjs";
import { git, removeFolder, tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { ANSWER, PROMPT } from "../support/main-job.ts";
import { startModel } from "../support/model/index.ts";
import { AS_NOBODY, failedProbes, giveToNobody, project, SCRIPT, SETTINGS } from "./packaged/job.ts";

async function run([command, ...args]: string[], cwd: string, env = process.env) {
  const running = promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

async function runTheJob(belay: string, variables = {}) {
  const model = await startModel(SCRIPT);
  onTestFinished(() => model.close());
  const { folder, isFixed } = project();
  const [home, HOME] = [tempHome({ ...model.config(), ...SETTINGS }), tempFolder()];
  giveToNobody(folder, home, HOME);
  const output = await run([...AS_NOBODY, belay, "run", PROMPT], folder, testEnvironment(home, { HOME, ...variables }));
  expect([failedProbes(model), isFixed()]).toEqual([[], true]);
  return output;
}

const doesTheMainJob = async (belay: string) => expect(await runTheJob(belay)).toContain(ANSWER);

// Root is needed to become another user, and for the namespaces.
describe.runIf(process.platform === "linux" && process.getuid() === 0)(
  "what is built from a fresh clone of HEAD",
  () => {
    let top: string;
    let app: string;
    const within = (...path: string[]) => join(top, ...path);
    const built = (ending: string) =>
      within(
        "release",
        readdirSync(within("release")).find((name) => name.endsWith(ending)),
      );

    beforeAll(async () => {
      installSystemPackages([...ELECTRON_LIBRARIES, "libnotify4", "xdg-utils"]);
      installSystemPackages(["xvfb", "xauth", "strace", "iproute2", "desktop-file-utils"]);
      // The other user must be able to reach it.
      top = mkdtempSync("/tmp/belay-packages-");
      chmodSync(top, 0o1777);
      vi.stubEnv("TMPDIR", top);
      const clone = within("clone");
      git(top, "clone", "--quiet", root, "source");
      git(top, "clone", "--quiet", root, clone);
      await run(["npm", "run", "package", "--", "deb", "tar.gz"], clone);
      await run(["npm", "pack", "--pack-destination", "release"], clone);
      await run(["mv", join(clone, "release"), top], top);
      removeFolder(clone);
      app = within("Belay ü");
      mkdirSync(app);
      await run(["tar", "--strip-components=1", "-xf", built(".tar.gz")], app);
    });

    afterAll(() => removeFolder(top));

    test("holds only what the app needs", () => {
      const inApp = (path: string) => readdirSync(join(app, "resources/app", path));
      expect(inApp(".")).toEqual(["LICENSE", "dist", "node_modules", "package.json"]);
      expect(inApp("node_modules")).toEqual(["@astral-sh", "@napi-rs", "@vscode", "node-pty"]);
      expect(inApp("node_modules/node-pty/prebuilds")).toEqual([`linux-${process.arch}`]);
    });

    test("the window does the main job, with loopback as the only network", async () => {
      const playwright = [process.execPath, "node_modules/@playwright/test/cli.js", "test", "--timeout=240000"];
      const offline = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
      const display = ["xvfb-run", "--auto-servernum", "--server-args=-ac -screen 0 1920x1200x24"];
      const command = [
        ...offline,
        ...display,
        ...playwright,
        "--config=test/services/packaged",
        `--output=${within("results")}`,
      ];
      expect(await run(command, root, { ...process.env, PACKAGED_APP: app })).toContain("1 passed");
    });

    test("the app's own command does the main job through a link", async () => {
      symlinkSync(join(app, "belay"), within("belay"));
      await doesTheMainJob(within("belay"));
    });

    test("the app's own command needs no Node, though the project's test does", async () => {
      const PATH = within("bin");
      mkdirSync(PATH);
      for (const name of readdirSync("/usr/bin"))
        if (name !== "node") symlinkSync(`/usr/bin/${name}`, join(PATH, name));
      expect(await runTheJob(join(app, "belay"), { PATH })).toContain("node: command not found");
    });

    test("the app can load the keyring", async () => {
      const load = [join(app, "belay-desktop"), "-p", "typeof require('@napi-rs/keyring').AsyncEntry"];
      expect(await run(load, join(app, "resources/app"), { ELECTRON_RUN_AS_NODE: "1" })).toBe("function\n");
    });

    test("the deb installs the command and a menu entry under the app's own name, and can be removed", async () => {
      // Overlays in a mount namespace keep the installation off this machine.
      const script = `
      for name in usr opt var etc; do
        mkdir $name $name.work
        mount -t overlay overlay -o lowerdir=/$name,upperdir=$PWD/$name,workdir=$PWD/$name.work /$name
      done
      dpkg --install "$0" >&2
      ${AS_NOBODY.join(" ")} belay --version
      desktop-file-validate "/usr/share/applications/$1" >&2
      dpkg --remove belay >&2
      test ! -L /usr/bin/belay`;
      const { desktopName } = JSON.parse(readFileSync(join(app, "resources/app/package.json"), "utf8"));
      const command = ["unshare", "--mount", "sh", "-ec", script, built(".deb"), desktopName];
      expect(await run(command, tempFolder())).toBe(`${manifest.version}\n`);
    });

    test("`belay run` does the main job when installed from `npm pack`", async () => {
      await run(["npm", "install", "--global", `--prefix=${within("packed")}`, built(".tgz")], top);
      expect(existsSync(within("packed/lib/node_modules/belay/main"))).toBe(false);
      await doesTheMainJob(within("packed/bin/belay"));
    });

    test("`belay run` does the main job when installed from a git URL", async () => {
      const url = `git+${pathToFileURL(within("source"))}`;
      const options = ["--global", "--install-links", "--allow-git=all", `--prefix=${within("cloned")}`];
      await run(["npm", "install", ...options, url], top);
      await doesTheMainJob(within("cloned/bin/belay"));
    });
  },
);

import { spawnSync } from "node:child_process";
import { closeSync, globSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";

test("a damaged code cache is passed over and made again", async () => {
  const place = { home: tempHome({}), cwd: tempFolder() };
  const sound = await runCli(["undo"], place);
  const files = globSync("cache/code-*/*", { cwd: place.home }).map((name) => join(place.home, name));
  expect(files).not.toEqual([]);
  for (const file of files) writeFileSync(file, readFileSync(file).fill(0, 64));

  expect(await runCli(["undo"], place)).toEqual(sound);
  for (const file of files) expect(readFileSync(file).subarray(64).some(Boolean)).toBe(true);
});

test.each(["--help", "undo"])("%s ends quietly when nobody reads its output", async (command) => {
  const { child, done } = startCli([command], { home: tempHome({}), cwd: tempFolder() });
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: "" });
});

test.runIf(process.platform === "linux")("output that a full disk loses is a failure", () => {
  const full = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(full));
  const { status, stderr } = spawnSync(process.execPath, [CLI, "undo"], {
    cwd: tempFolder(),
    env: testEnvironment(tempHome({})),
    stdio: ["ignore", full, "pipe"],
    encoding: "utf8",
  });
  expect(stderr).toMatch(/^belay: Cannot write the output: ENOSPC.*\n$/);
  expect(status).toBe(1);
});

test("a current folder that was deleted is named as the fault", () => {
  const line = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"';
  const { status, stderr } = spawnSync("bash", ["-c", line, "bash", process.execPath, CLI, "undo"], {
    cwd: tempFolder(),
    env: testEnvironment(tempHome({})),
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, "belay: The current folder no longer exists. Change to another.\n"]);
});

// Run by ../packages.test.ts, in a network namespace.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { _electron } from "@playwright/test";
import { expect, send, test } from "../../support/app.ts";
import { tempFolder } from "../../support/folders.ts";
import { tempHome, testEnvironment } from "../../support/home.ts";
import { PROMPT } from "../../support/main-job.ts";
import { AS_NOBODY, failedProbes, giveToNobody, project, SCRIPT, SETTINGS } from "./job.ts";

const TRACE = "strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmsg,sendmmsg -e signal=none -s 0";

test("the packaged app does the main job, and connects to nothing but the model", async ({ model }) => {
  const { folder, isFixed } = project();
  const [home, userHome, scratch] = [tempHome({ ...model.config(), ...SETTINGS }), tempFolder(), tempFolder()];
  giveToNobody(folder, home, userHome);
  const [launcher, trace] = [join(scratch, "launch"), join(scratch, "trace")];
  const line = `exec ${TRACE} -o ${trace} ${AS_NOBODY.join(" ")} '${process.env.PACKAGED_APP}/belay-desktop' "$@"`;
  writeFileSync(launcher, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  model.push(...SCRIPT);

  const env = testEnvironment(home, { HOME: userHome });
  const app = await _electron.launch({ executablePath: launcher, args: [folder], env, chromiumSandbox: true });
  try {
    expect(await app.evaluate(({ app }) => [app.isPackaged, app.commandLine.hasSwitch("no-sandbox")])).toEqual([
      true,
      false,
    ]);
    const page = await app.firstWindow();
    await page.getByRole("textbox", { name: "Message" }).pressSequentially("wrnog spelign ");
    await send(page, PROMPT);
    await expect(page.getByText("The test passes now.")).toBeVisible({ timeout: 60_000 });
    await page.getByRole("button", { name: "Terminal", exact: true }).click();
    await expect(page.locator(".xterm").last()).toContainText("$ ");
    await page.getByRole("button", { name: "Settings" }).click();
    for (const tab of await page.getByRole("dialog").getByRole("tab").all()) await tab.click();
  } finally {
    await app.close();
  }

  expect([failedProbes(model), isFixed()]).toEqual([[], true]);
  // A name look-up shows as port 53, or as a call to the local resolver's socket.
  const calls = readFileSync(trace, "utf8").split("\n");
  const outward = calls.filter((call) => /AF_INET|systemd\/resolve|avahi/.test(call));
  const isToModel = (call: string) =>
    call.includes(`htons(${new URL(model.url).port})`) && call.includes('"127.0.0.1"');
  expect(outward.filter(isToModel).length).toBeGreaterThan(0);
  expect(outward.filter((call) => !isToModel(call))).toEqual([]);
});

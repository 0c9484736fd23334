import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createProcesses } from "../../main/host/shell.ts";
import { createTerminals } from "../../main/host/terminals.ts";
import { tempFolder } from "../support/folders.ts";

const until = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });

function setUp(shell = "/bin/bash") {
  const project = tempFolder();
  const environment = { PATH: process.env.PATH, HOME: tempFolder(), SHELL: shell, PROVIDER_KEY: "secret" };
  const context = { home: tempFolder(), environment, interactive: false, announce() {} };
  const processes = createProcesses(context, () => ["PROVIDER_KEY"]);
  const { methods, source, close } = createTerminals(context, processes);
  onTestFinished(() => close().then(processes.close));

  async function open() {
    const { id, title } = await methods["terminals.open"]({ project });
    const type = (data) => methods["terminals.write"]({ id, data });
    function watch({ acknowledging = true } = {}) {
      const seen = { text: "", exitCode: undefined, skips: 0, acknowledging };
      const acknowledge = (characters) => methods["terminals.acknowledge"]({ id, viewer: snapshot.viewer, characters });
      const { snapshot, close } = source(id, (event) => {
        if (event.type === "exit") seen.exitCode = event.exitCode;
        if (event.type === "skip") seen.skips++;
        const data = event.data ?? event.screen ?? "";
        seen.text += data;
        if (seen.acknowledging) setImmediate(acknowledge, data.length);
      });
      seen.text = snapshot.screen;
      return { seen, close, acknowledge };
    }
    return { id, title, type, watch };
  }
  return { project, methods, open, list: () => methods["terminals.list"]({ project }) };
}

test("a terminal runs the shell in the project, at the given size, without provider keys", async () => {
  const { project, methods, open } = setUp();
  const { id, type, watch } = await open();
  const { seen } = watch();
  methods["terminals.resize"]({ id, cols: 132, rows: 40 });
  type('echo "$PWD,$(stty size),${PROVIDER_KEY-none}"\r');
  await until(() => seen.text).toContain(`${project},40 132,none`);
  expect((await open()).title).toBe("bash 2");
});

test("no output is lost when the shell exits straight after it", async () => {
  const { open, list } = setUp();
  const expected = Array.from({ length: 20_000 }, (_, index) => `${index + 1}\r\n`).join("");
  for (let run = 0; run < 10; run++) {
    const { type, watch } = await open();
    const { seen } = watch();
    type("seq 1 20000; exit 7\r");
    await until(() => seen.exitCode).toBe(7);
    expect(seen.text.includes(expected)).toBe(true);
  }
  expect(list().map((terminal) => terminal.exitCode)).toEqual(Array(10).fill(7));
});

test("a viewer that is behind pauses the shell, and closing it lets the shell go on", async () => {
  const { open } = setUp();
  const { type, watch } = await open();
  const slow = watch({ acknowledging: false });
  type("seq 1 300000; echo do''ne\r");
  await until(() => slow.seen.text.length).toBeGreaterThan(100_000);
  slow.close();
  const { seen } = watch();
  await until(() => seen.text).toContain("300000\r\ndone");
  expect(slow.seen.text.length).toBeLessThan(300_000);
});

test("a viewer that stops answering is left behind, and redrawn when it is back", async () => {
  const { open } = setUp();
  const { type, watch } = await open();
  const frozen = watch({ acknowledging: false });
  const healthy = watch();
  type("seq 1 100000; echo do''ne\r");
  await until(() => healthy.seen.text.slice(-500)).toContain("done");
  expect(frozen.seen.text.length).toBeLessThan(300_000);
  frozen.acknowledge(frozen.seen.text.length);
  expect(frozen.seen.skips).toBe(1);
  expect(frozen.seen.text).toContain("100000\r\ndone");
});

test("closing a tab ends what it started, and a clean exit closes the tab", async () => {
  const { methods, open, list } = setUp();
  const first = await open();
  const { seen } = first.watch();
  first.type("nohup sleep 600 >/dev/null & echo $! started\r");
  await until(() => seen.text).toMatch(/\d+ started/);
  await methods["terminals.close"]({ id: first.id });
  const pid = /(\d+) started/.exec(seen.text)[1];
  await until(() => spawnSync("ps", ["-o", "args=", "-p", pid]).stdout.toString()).not.toContain("sleep 600");

  (await open()).type("exit\r");
  await until(list).toEqual([]);
});

test("a missing shell or folder says so", async () => {
  const { project, methods, open, list } = setUp("/no/such/shell");
  const { watch } = await open();
  await until(list).toMatchObject([{ exitCode: 127 }]);
  expect(watch().seen.text).toContain("/no/such/shell");
  await expect(methods["terminals.open"]({ project: join(project, "gone") })).rejects.toThrow("is missing");
});

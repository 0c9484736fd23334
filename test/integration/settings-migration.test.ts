import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startHost } from "../support/host.ts";

const textIn = (home: string) => readFileSync(join(home, "config.yml"), "utf8");

async function launch(home: string, HOME = tempFolder()) {
  const host = startHost(home, { environment: { HOME } });
  const { values } = await host.request("settings.get", {});
  return { host, values, notice: await host.request("settings.notice", {}) };
}

describe("memories.enabled", () => {
  test.each([
    ["# mine\nmemories:\n  enabled: true\n", "local", "# mine\nmemory:\n  backend: local\n"],
    [
      "memories:\n  enabled: false\n  maxRolloutAgeDays: 9\n",
      "off",
      'memories:\n  maxRolloutAgeDays: 9\nmemory:\n  backend: "off"\n',
    ],
    ["memories: { enabled: true }\nmemory: { backend: hindsight }\n", "hindsight", "memory: { backend: hindsight }\n"],
  ])("in %j gives the backend %s", async (before, backend, after) => {
    const home = tempHome(before);
    expect((await launch(home)).values.memory.backend).toBe(backend);
    expect(textIn(home)).toBe(after);
  });

  test("does not switch memory on again once the user has reset it", async () => {
    const home = tempHome({ memories: { enabled: true } });
    await (await launch(home)).host.request("settings.set", { path: ["memory", "backend"] });
    expect((await launch(home)).values.memory.backend).toBe("off");
  });
});

describe("omp's settings", () => {
  const OMP = `
theme: { dark: titanium }
modelRoles: { default: "anthropic/big:high", smol: "ollama/little:7b", vision: a/b, slow: opus }
memories: { enabled: true }
hindsight: { apiUrl: "http://127.0.0.1:9", apiToken: sk-from-omp, dynamicBankId: true, agentName: mine }
tools:
  approvalMode: yolo
  artifactTailBytes: 5
  approval: { bash: allow, grep: prompt, eval: deny, browser: deny }
bash:
  patterns:
    - { match: "git push*", approval: deny }
    - { match: "*", approval: allow }
`;

  test.each([".omp/config.yml", ".omp/agent/config.yml"])(
    "are taken from %s, but nothing that allows",
    async (file) => {
      const [home, user] = [tempHome(), tempFolder({ [file]: OMP })];
      const { host, notice } = await launch(home, user);
      expect(parse(textIn(home))).toEqual({
        modelRoles: { default: "anthropic/big", smol: "ollama/little:7b" },
        memory: { backend: "local" },
        hindsight: { apiUrl: "http://127.0.0.1:9", dynamicBankId: true, agentName: "mine" },
        tools: {
          artifactTailBytes: 5,
          approval: { search: "prompt", eval: "deny" },
          commands: [{ match: "git push*", policy: "deny" }],
        },
      });
      expect(await host.request("settings.secretPlace", { path: ["hindsight", "apiToken"] })).toBe("file");
      expect(notice).toMatch(
        /^Imported from .*config\.yml: .*memory\.backend.*tools\.commands\. Not imported.*modelRoles\.slow\.$/,
      );
      expect(notice).not.toContain("sk-from-omp");
      expect(readFileSync(join(user, file), "utf8")).toBe(OMP);
    },
  );

  test("are taken once, by one of two launches at the same time, and not again when the file is deleted", async () => {
    const [home, HOME] = [tempHome(), tempFolder({ ".omp/agent/config.yml": "read: { defaultLimit: 9 }" })];
    const start = () => runCli(["run", "Hi"], { home, cwd: HOME, environment: { HOME } });
    const runs = await Promise.all([start(), start()]);
    expect(runs.filter(({ stderr }) => stderr.includes("Imported from"))).toHaveLength(1);
    rmSync(join(home, "config.yml"));
    expect((await launch(home, HOME)).notice).toBeNull();
    expect(existsSync(join(home, "config.yml"))).toBe(false);
  });

  test("are left alone when Belay has settings of its own", async () => {
    const home = tempHome("edit: { mode: replace }\n");
    expect((await launch(home, tempFolder({ ".omp/config.yml": OMP }))).notice).toBeNull();
    expect(textIn(home)).toBe("edit: { mode: replace }\n");
  });

  test("that are broken are reported by line, and taken once they are mended", async () => {
    const [home, user] = [tempHome(), tempFolder({ ".omp/config.yml": 'a: 1\nb: "' })];
    expect((await launch(home, user)).notice).toContain("config.yml, line 2");
    writeFileSync(join(user, ".omp/config.yml"), OMP);
    expect((await launch(home, user)).values.memory.backend).toBe("local");
  });
});

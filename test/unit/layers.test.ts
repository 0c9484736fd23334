import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const IMPORT = /^(?:import|export) (type )?(?:[^;"]*? from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;

const imports = ["main", "preload", "renderer"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((path) => `${top}/${path}`))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(IMPORT)].map(([, typeOnly, eager, lazy]) => {
      const name = eager ?? lazy;
      const target = name.startsWith(".") ? posix.join(posix.dirname(file), name) : name;
      return { file, target, isEager: Boolean(eager) && !typeOnly };
    }),
  );

/** From the top down. Folders that are not named share rank 3. */
const RANKS = { desktop: 0, cli: 0, host: 1, tools: 2, agent: 2, memory: 2, mcp: 2, system: 4, protocol: 5 };
const rankOf = (path: string) => RANKS[path.split("/")[1]] ?? 3;
const inMain = (path: string) => path.startsWith("main/");

test("the map in docs/architecture.md has every folder of main, and no other", () => {
  const mapped = readFileSync(join(ROOT, "docs/architecture.md"), "utf8").match(/(?<=^\| `main\/)\w+/gm);
  const folders = new Set(imports.flatMap(({ file }) => (inMain(file) ? file.split("/")[1] : [])));
  expect(new Set(mapped)).toEqual(folders);
});

const RULES = {
  "imports in main run downwards": ({ file, target }) =>
    inMain(file) && inMain(target) && rankOf(target) < rankOf(file),
  "main and the window share only the protocol": ({ file, target }) =>
    inMain(file) ? /^(renderer|preload)\//.test(target) : /^main\/(?!protocol\/)/.test(target),
  "the window and the protocol use nothing of Node": ({ file, target }) =>
    /^(renderer|preload|main\/protocol)\//.test(file) && target.startsWith("node:"),
  "the agent knows no tool and no provider but by its interface": ({ file, target }) =>
    file.startsWith("main/agent/") && /^main\/(tools|mcp|memory|providers(?!\/provider\.ts))\//.test(target),
  "Electron stays in the desktop shell and the preload": ({ file, target }) =>
    target === "electron" && !/^(main\/desktop|preload)\//.test(file),
  "an SDK stays in its adapter": ({ file, target }) =>
    /^(openai|@anthropic-ai\/sdk)(\/|$)/.test(target) && !file.startsWith("main/providers/"),
  "an adapter is loaded on first use": ({ target, isEager }) =>
    isEager && /^main\/providers\/(anthropic|openai-chat|openai-responses)\.ts$/.test(target),
};

test("the scan sees eager, lazy and type imports", () => {
  expect(imports).toContainEqual({ file: "main/cli/run.ts", target: "main/host/index.ts", isEager: true });
  expect(imports).toContainEqual({ file: "main/cli/main.ts", target: "main/cli/run.ts", isEager: false });
  expect(imports).toContainEqual({ file: "main/desktop/ipc.ts", target: "main/host/index.ts", isEager: false });
});

test.each(Object.entries(RULES))("%s", (_rule, isBroken) => {
  expect(imports.filter(isBroken).map(({ file, target }) => `${file} → ${target}`)).toEqual([]);
});

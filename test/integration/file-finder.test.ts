import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { mentionOf, mentionsIn } from "../../main/protocol/mentions.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startHost } from "../support/host.ts";

const RECORDER = '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.new" && /bin/mv "$0.new" "$0.args"\n';

function editorIn(folder: string, name: string) {
  writeFileSync(join(folder, name), RECORDER);
  chmodSync(join(folder, name), 0o755);
  const record = join(folder, `${name}.args`);
  return () => vi.waitFor(() => readFileSync(record, "utf8").trimEnd().split("\n"), { timeout: 20_000 });
}

const hostWith = (settings: object, PATH: string) =>
  startHost(tempHome(settings), { interactive: false, environment: { PATH } });

test("any path survives being written as a mention", async () => {
  const path = fc.string({ unit: fc.constantFrom(..."ab é/.\\\"@()，'"), minLength: 1 });
  await fc.assert(
    fc.property(path, (name) => mentionsIn(`see ${mentionOf(name)} now`)[0][0] === name),
    { seed: 7 },
  );
});

test("files and folders are found by a few letters, without the ignored ones, and new ones appear", async () => {
  const names = ["src/user/Profile View.tsx", "src/prover.ts", "docs/résumé.md", "build/profile.js"];
  const project = tempFolder({ ".gitignore": "build\n", ...Object.fromEntries(names.map((name) => [name, ""])) });
  const host = startHost(tempHome({}), { interactive: false });
  const find = async (query: string, folders = false) =>
    (await host.request("files.search", { project, query, folders })).matches.map(({ path }) => path);
  expect(await find("profv")).toEqual(["src/user/Profile View.tsx"]);
  expect(await find("profile")).toEqual(["src/user/Profile View.tsx"]);
  expect(await find("resume")).toEqual(["docs/résumé.md"]);
  expect(await find("user", true)).toEqual(["src/user/", "src/user/Profile View.tsx"]);
  writeFileSync(join(project, "fresh.txt"), "");
  await vi.waitFor(async () => expect(await find("fresh")).toEqual(["fresh.txt"]), { timeout: 20_000, interval: 200 });
});

test("the editor gets an odd name as one absolute argument", async () => {
  const name = "--wait $(touch made); {line}.ts";
  const [project, bin] = [tempFolder({ [`deep/${name}`]: "" }), tempFolder()];
  const received = editorIn(bin, "code");
  const opened = await hostWith({}, bin).request("files.open", { project, path: name, line: 12 });
  expect(opened).toEqual({ path: `deep/${name}`, inEditor: true });
  expect(await received()).toEqual(["--goto", `${project}/deep/${name}:12:1`]);
});

test("the user's setting chooses the editor", async () => {
  const [project, bin] = [tempFolder({ a: "" }), tempFolder()];
  const received = editorIn(bin, "my editor");
  const host = hostWith({ editor: { command: `"${bin}/my editor" +{line} {file}` } }, bin);
  await host.request("files.open", { project, path: "a", line: 3 });
  expect(await received()).toEqual(["+3", join(project, "a")]);
});

test("a project can neither name an editor nor bring one", async () => {
  const project = tempFolder({ a: "" });
  editorIn(project, "code");
  const host = hostWith({}, `.:${project}`);
  mkdirSync(join(project, ".belay"));
  writeFileSync(join(project, ".belay/config.yml"), `editor: { command: ${project}/code }`);
  expect(await host.request("files.open", { project, path: "a" })).toEqual({ path: "a", inEditor: false });
  expect(existsSync(join(project, "code.args"))).toBe(false);
});

test.each(["xdg-open {file}", "sh {file}", "term -e 'vi {file}'"])("%s is refused as an editor", async (command) => {
  const bin = tempFolder();
  editorIn(bin, command.split(" ")[0]);
  const opening = hostWith({ editor: { command } }, bin).request("files.open", {
    project: tempFolder({ a: "" }),
    path: "a",
  });
  await expect(opening).rejects.toThrow("must name an editor");
});

test("the viewer decodes text, and says why it cannot show the rest", async () => {
  const project = tempFolder({ "wide.txt": Buffer.from("\uFEFFé", "utf16le"), "a.bin": "\0\0", "dir/a": "" });
  const host = startHost(tempHome({}), { interactive: false });
  const read = (path: string) => host.request("files.read", { project, path });
  expect(await read("wide.txt")).toEqual({ text: "é" });
  await expect(read("a.bin")).rejects.toThrow("binary");
  await expect(read("dir")).rejects.toThrow("is a folder");
  await expect(read("gone")).rejects.toThrow("does not exist");
});

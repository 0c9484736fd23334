import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, tempRepository } from "./folders.ts";

export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

export function write(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export const read = (folder: string, path: string) => readFileSync(join(folder, path), "utf8");

export function commit(folder: string, files: Record<string, string | Uint8Array>, message = "Change") {
  write(folder, files);
  git(folder, "add", "--", ...Object.keys(files));
  git(folder, "commit", "--quiet", "--message", message);
}

/** A repository as a user has it: with an identity, and ignored files. */
export function usersRepository(files = {}) {
  const ignore = ".env\n*.db\nnode_modules/\n";
  const folder = tempRepository({ ".gitignore": ignore, "a.txt": LINES, "b.txt": "b\n", ...files });
  git(folder, "config", "user.name", "Test");
  git(folder, "config", "user.email", "test@example.invalid");
  write(folder, { ".env": "TOKEN=1\n", "node_modules/left-pad/index.js": "pad\n" });
  return folder;
}

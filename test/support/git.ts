import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, tempRepository, writeIn } from "./folders.ts";

export const numberedLines = (count: number, ending = "\n") =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}${ending}`).join("");

/** A repository in which anyone can commit. */
export function signedIn(folder: string) {
  git(folder, "config", "user.name", "Test");
  git(folder, "config", "user.email", "test@example.invalid");
  return folder;
}

export function repositoryWith(files) {
  return signedIn(tempRepository(files));
}

export function addHook(folder: string, name: string, script: string) {
  writeIn(folder, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` }, 0o755);
}

/** The bytes and the time of each file in the git folder. */
export function gitFolderState(folder: string) {
  return readdirSync(join(folder, ".git"), { recursive: true }).flatMap((name) => {
    const path = join(folder, ".git", name);
    const stats = lstatSync(path);
    return stats.isFile()
      ? `${name} ${stats.mtimeMs} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`
      : [];
  });
}

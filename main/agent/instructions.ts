import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isSecretPath } from "../approval/secrets.ts";
import { decodeText } from "../editing/encoding.ts";
import { repositoryRoot } from "../git/head.ts";
import { messageOf } from "../protocol/errors.ts";
import { namesIn } from "../system/files.ts";
import { displayPath, isInside, realPath } from "../system/real-path.ts";

const NAMES = ["agents.md", "claude.md"];
const MAX_BYTES = 128 * 1024;

export interface Instructions {
  files: { path: string; text: string }[];
  /** Why a file that exists was left out. */
  problems: string[];
}

/** The user's own AGENTS.md, then one file a folder from the repository's root down to the project. */
export async function loadInstructions(project: string, home: string): Promise<Instructions> {
  const root = repositoryRoot(project) ?? project;
  const loaded: Instructions = { files: [], problems: [] };
  for (const folder of [home, ...foldersDown(root, project)]) {
    const path = instructionFileIn(folder);
    if (!path) continue;
    try {
      const text = await readGuidance(path, folder === home ? undefined : { project, home });
      loaded.files.push({ path: displayPath(project, path), text });
    } catch (error) {
      loaded.problems.push(`${displayPath(project, path)} was not loaded: ${messageOf(error)}`);
    }
  }
  return loaded;
}

function foldersDown(root: string, folder: string): string[] {
  return folder === root ? [root] : [...foldersDown(root, dirname(folder)), folder];
}

function instructionFileIn(folder: string): string | undefined {
  const present = namesIn(folder).sort();
  const name = NAMES.map((wanted) => present.find((file) => file.toLowerCase() === wanted)).find(Boolean);
  return name && join(folder, name);
}

/** A cloned repository could otherwise send any file to the provider by linking to it. */
function refuseEscape(path: string, root: string, home: string): void {
  const target = realPath(root, path);
  if (!isInside(root, target) || isInside(join(root, ".git"), target)) throw new Error("it links outside the project.");
  if (isSecretPath(target, home)) throw new Error("it links to a secret.");
}

/** A file of instructions for the model. One that came with a repository is read `within` it. */
export async function readGuidance(path: string, within?: { project: string; home: string }): Promise<string> {
  if (within) refuseEscape(path, repositoryRoot(within.project) ?? within.project, within.home);
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file.");
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024} KiB.`);
  const text = await decodeText(readFileSync(path));
  if (text === undefined) throw new Error("it is not text.");
  return text.replace(/\r\n?/g, "\n").trim();
}

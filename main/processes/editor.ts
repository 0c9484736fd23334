import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { isAbsolute, join, parse } from "node:path";
import { messageOf, UsageError } from "../protocol/errors.ts";
import { splitWords } from "../protocol/text.ts";
import { foldersOnPath, isProgram } from "../system/programs.ts";
import { expandHome, isInside } from "../system/real-path.ts";
import type { Variables } from "./environment.ts";

const AT = "{file}:{line}:{column}";
const LIKE_CODE = ["--goto", AT];
const LIKE_IDEA = ["--line", "{line}", "{file}"];

/** In the order in which they are looked for. */
const KNOWN = new Map([
  ...["code", "cursor", "windsurf", "codium", "code-insiders"].map((name) => [name, LIKE_CODE] as const),
  ...["zed", "zeditor", "subl"].map((name) => [name, [AT]] as const),
  ...["idea", "webstorm", "pycharm", "goland", "clion", "kate"].map((name) => [name, LIKE_IDEA] as const),
] as [string, string[]][]);

/** Each of these would run the file, or leave that choice to the system. */
const NO_EDITOR = /^(xdg-open|open|gio|kde-open\d*|gnome-open|start|explorer|cmd|powershell|pwsh|(ba|da|z|fi)?sh)$/;

export interface Spot {
  /** Absolute, so that it can never pass for an option. */
  file: string;
  line: number;
  column: number;
}

/** Starts the user's editor, which outlives Belay. False when there is none. */
export async function openInEditor(setting: string | undefined, spot: Spot, project: string, env: Variables) {
  if (setting === "viewer") return false;
  const locate = (name: string) => locateProgram(name, env, project);
  const [name, ...written] = setting ? splitWords(setting) : [...KNOWN.keys()].filter(locate).slice(0, 1);
  if (!name) return false;
  const program = locate(name);
  if (!program) throw new UsageError(`${name} was not found. Mend editor.command in the settings.`);
  const stem = parse(name).name.toLowerCase();
  if (NO_EDITOR.test(stem) || written.some((word) => word.includes("{file}") && /\s/.test(word))) {
    throw new UsageError("editor.command must name an editor, and give it {file} as an argument of its own.");
  }
  const template = written.join().includes("{file}") ? written : [...written, ...(KNOWN.get(stem) ?? ["{file}"])];
  const args = template.map((word) => word.replace(/\{(file|line|column)\}/g, (_, key: keyof Spot) => `${spot[key]}`));
  // On Windows an editor's launcher is a batch file, which reads its arguments as shell text once more.
  if (process.platform === "win32" && /[%!^&|<>"]/.test(spot.file)) return false;
  const start = process.platform === "win32" ? (await import("cross-spawn")).spawn : spawn;
  const child = start(program, args, { cwd: homedir(), env, detached: true, stdio: "ignore", windowsHide: true });
  child.unref();
  await once(child, "spawn").catch((error) => Promise.reject(new Error(`${name} did not start: ${messageOf(error)}`)));
  return true;
}

/** Never among the project's own files: a repository could bring a program called `code`. */
function locateProgram(name: string, variables: Variables, project: string): string | undefined {
  const isForeign = (folder: string) => project !== homedir() && isInside(project, folder);
  const folders = foldersOnPath(variables).filter((folder) => !isForeign(folder));
  const spelled = expandHome(name);
  const places = isAbsolute(spelled) ? [spelled] : folders.map((folder) => join(folder, name));
  const endings = process.platform === "win32" ? [".exe", ".cmd", ""] : [""];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}

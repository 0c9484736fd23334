import { runGit } from "../../git/run.ts";
import { isFolder } from "../paths.ts";
import { isSecretPath } from "../secrets.ts";
import { hasOption, parseArguments } from "./options.ts";
import type { Scene } from "./scene.ts";
import type { Word } from "./syntax.ts";
import { GIT_PATCH } from "./tables/readers.ts";

const PATIENCE_MS = 5000;
const LONGEST_NAME = 300;

const SUMMARY = "-s --stat --numstat --shortstat --name-only --name-status --raw --summary --no-patch --quiet";
const CHANGED_NAMES = ["--name-only", "--no-renames", "-z"];

/** Why a read-only git command would show a tracked secret, if it would. Git is asked for the names of the same files. */
export async function findTrackedSecret(scene: Scene, subcommand: string, words: Word[]): Promise<string | undefined> {
  const listing = optionsForNames(subcommand, words);
  // In auto the answer would change nothing.
  if (!listing || scene.policy.mode === "auto") return undefined;
  const args = [subcommand, ...listing, ...words.map(({ text }) => text)];
  try {
    const names = (await Promise.all(scene.shell.folders.filter(isFolder).map((cwd) => namesFrom(cwd, args)))).flat();
    const secret = names.find((name) => isSecretPath(`/${name}`, scene.policy.home));
    return secret && `Shows ${secret} too, which may hold secrets.`;
  } catch {
    return "Shows more files than Belay can check for secrets.";
  }
}

/** Nothing for a use that shows no file's text. */
function optionsForNames(subcommand: string, words: Word[]): string[] | undefined {
  const parsed = parseArguments(words, "-n -S -G -U");
  const hasPatch = hasOption(parsed, GIT_PATCH);
  if (subcommand === "grep") return ["-l", "-z"];
  if (subcommand === "diff" || subcommand === "show")
    return hasPatch || !hasOption(parsed, SUMMARY) ? CHANGED_NAMES : undefined;
  return hasPatch && subcommand === "log" ? CHANGED_NAMES : undefined;
}

async function namesFrom(cwd: string, args: string[]): Promise<string[]> {
  const place = { cwd, environment: process.env, trusted: false };
  const { stdout } = await runGit(place, args, { signal: AbortSignal.timeout(PATIENCE_MS) });
  // A NUL ends each name. Before it may stand a commit's message, a graph or a revision.
  const entries = stdout.toString().split("\0").slice(0, -1);
  return entries.flatMap((entry) => entry.slice(-LONGEST_NAME).split(/[\s:]/).slice(-1));
}

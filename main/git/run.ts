import { spawn } from "node:child_process";
import { devNull } from "node:os";
import { buffer, text } from "node:stream/consumers";
import { codeOf } from "../protocol/errors.ts";

export interface GitPlace {
  cwd: string;
  environment: NodeJS.ProcessEnv;
  /** Whether the repository may run its own hooks, filters and drivers. */
  trusted: boolean;
  /** Where Git LFS keeps the files that it reads, instead of in `.git`. */
  lfsStorage?: string;
}

export interface GitOptions {
  input?: string | Uint8Array;
  /** Such as GIT_INDEX_FILE. */
  variables?: Record<string, string>;
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

type Setting = [key: string, value: string];

/** Looking must not write: `git diff` and `git status` would refresh the index, and a monitor starts a daemon. */
const ALWAYS: Setting[] = [
  ["diff.autoRefreshIndex", "false"],
  ["core.fsmonitor", "false"],
];

const UNTRUSTED: Setting[] = [
  ["core.hooksPath", devNull],
  ["log.showSignature", "false"],
  ["submodule.recurse", "false"],
  ["maintenance.auto", "false"],
];

const NAMES_A_PROGRAM = String.raw`^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver|hook\..*\.command|gpg\..*(program|command)|core\.(editor|alternaterefscommand))$`;
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
/** Inherited from a hook or a shell, these would point git at another repository. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|\w+_PATHSPECS)$/;

/** The output of a git command that must succeed. */
export async function git(place: GitPlace, args: string[], options?: GitOptions): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await runGit(place, args, options);
  if (exitCode !== 0) throw new Error(stderr.trim() || `git ${args[0]} failed with exit code ${exitCode}.`);
  return stdout;
}

/** Runs git without a prompt or a connection, and without the programs of an untrusted repository. `args` opens with the subcommand. */
export async function runGit(place: GitPlace, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const [command = "", ...rest] = args;
  const always: Setting[] = place.lfsStorage ? [...ALWAYS, ["lfs.storage", place.lfsStorage]] : ALWAYS;
  if (place.trusted) return start(place, args, always, options);
  const settings = [...always, ...UNTRUSTED, ...(await disarmed(place))];
  return start(place, [command, ...guardsFor(command), ...rest], settings, options);
}

function guardsFor(command: string): string[] {
  if (/^(diff(-\w+)?|log|show)$/.test(command)) return PLAIN_DIFF;
  return command === "status" ? ["--ignore-submodules=dirty"] : [];
}

/** Blanks each setting of the repository's own that names a program. The user's global ones, such as LFS, stay. */
async function disarmed(place: GitPlace): Promise<Setting[]> {
  const query = ["config", "-z", "--show-scope", "--name-only", "--get-regexp", NAMES_A_PROGRAM];
  const { exitCode, stdout, stderr } = await start(place, query, ALWAYS, {});
  if (exitCode > 1) throw new Error(stderr.trim());
  return [...stdout.toString().matchAll(/(\w+)\0([^\0]+)\0/g)].flatMap(([, scope, key = ""]): Setting[] =>
    scope === "local" || scope === "worktree" ? [[key, ""]] : [],
  );
}

async function start(place: GitPlace, args: string[], settings: Setting[], options: GitOptions): Promise<GitResult> {
  const env = { ...environmentFor(place.environment, settings), ...options.variables };
  const child = spawn("git", args, { cwd: place.cwd, env, signal: options.signal, windowsHide: true });
  // Git may well exit without reading its input.
  child.stdin.on("error", () => {}).end(options.input);
  const exited = new Promise<number>((resolve, reject) => {
    child.on("close", (code) => resolve(code ?? 128));
    child.on("error", (error) =>
      reject(codeOf(error) === "ENOENT" ? new Error(`Cannot run git in ${place.cwd}. Is it installed?`) : error),
    );
  });
  const [exitCode, stdout, stderr] = await Promise.all([exited, buffer(child.stdout), text(child.stderr)]);
  return { exitCode, stdout, stderr };
}

export function withoutRedirects(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !REDIRECTS.test(name)));
}

function environmentFor(inherited: NodeJS.ProcessEnv, settings: Setting[]): NodeJS.ProcessEnv {
  const first = Number(inherited.GIT_CONFIG_COUNT) || 0;
  return {
    ...withoutRedirects(inherited),
    // Not `-c`, which cannot carry a key that holds "=".
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${first + index}`, key],
        [`GIT_CONFIG_VALUE_${first + index}`, value],
      ]),
    ),
    GIT_CONFIG_COUNT: String(first + settings.length),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    // A partial clone fetches what it lacks, even for `git diff`.
    GIT_ALLOW_PROTOCOL: "",
  };
}

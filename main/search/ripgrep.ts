import { spawn } from "node:child_process";
import { once } from "node:events";

const TIME_LIMIT_SECONDS = 30;
const KEPT_ERROR_CHARACTERS = 2000;

export interface Run {
  cwd: string;
  signal: AbortSignal;
  input?: string;
  /** Whether a file's errors may be told. Some depend on its text, so a secret file's may not. */
  mayName?(printedPath: string): boolean;
}

/** The pattern is not a regular expression. */
export class PatternError extends Error {}

/**
 * Runs ripgrep and hands over its output in pieces, split at each NUL, until `take` answers false.
 * Gives a sentence if the answer is incomplete for a reason of ripgrep's own.
 */
export async function ripgrep(args: string[], run: Run, take: (piece: string) => boolean): Promise<string | undefined> {
  const { cwd, signal, input } = run;
  const { rgPath } = await import("@vscode/ripgrep");
  const child = spawn(rgPath, ["--no-config", "--null", "--path-separator=/", ...args], {
    cwd,
    signal,
    timeout: TIME_LIMIT_SECONDS * 1000,
    windowsHide: true,
  });
  // ripgrep may end before it has read its input.
  child.stdin.on("error", () => {}).end(input);
  let errors = "";
  let rest = "";
  let wantsMore = true;
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    if (errors.length < KEPT_ERROR_CHARACTERS) errors += text;
  });
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const pieces = (rest + text).split("\0");
    rest = pieces.pop() ?? "";
    wantsMore &&= pieces.every(take);
    if (!wantsMore) child.kill();
  });
  const [status] = await once(child, "close");
  if (!wantsMore) return undefined;
  if (status === null) return `Stopped after ${TIME_LIMIT_SECONDS} seconds; narrow the path`;
  if (rest) take(rest);
  return status === 2 ? explain(errors.replace(/^rg: /gm, ""), run) : undefined;
}

function explain(errors: string, { mayName = () => true }: Run): string | undefined {
  if (errors.startsWith("No files were searched")) return undefined;
  if (/^(regex|PCRE2|compiled regex)/.test(errors)) throw new PatternError(errors.trim());
  const first = errors.split("\n").find((line) => line && mayName(line.replace(/: PCRE2:.*/, "")));
  return first && `Some files could not be read, such as ${first}`;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { PlainText } from "../output/plain-text.ts";
import type { Ledger } from "../processes/ledger.ts";
import { within } from "../system/waiting.ts";
import type { Repository } from "./repository.ts";
import { withoutRedirects } from "./run.ts";

const KEPT_CHARACTERS = 16_000;
/** Something that a hook left running can hold the output open for good. */
const LAST_OUTPUT_MS = 200;

/** The end of what a commit prints, in constant memory. */
export class CommitOutput {
  #settled = "";
  #isCut = false;
  readonly #plain = new PlainText((text) => {
    this.#isCut ||= this.#settled.length + text.length > KEPT_CHARACTERS;
    this.#settled = (this.#settled + text).slice(-KEPT_CHARACTERS);
  });

  constructor(private readonly onChange: () => void) {}

  write(chunk: string): void {
    this.#plain.write(chunk);
    this.onChange();
  }

  get text(): string {
    return `${this.#isCut ? "[Earlier output is left out.]\n" : ""}${this.#settled}${this.#plain.recent}`.trimEnd();
  }
}

interface CommitRun {
  index: string;
  message: string;
  ledger: Ledger;
  output: CommitOutput;
  signal: AbortSignal;
}

/** Runs `git commit` as a terminal would, hooks, signing and network included. Says whether it ended well. */
export async function runCommit(repository: Repository, run: CommitRun): Promise<boolean> {
  const { index, message, ledger, output, signal } = run;
  signal.throwIfAborted();
  const { child, end, release } = ledger.track((mark) =>
    spawn("git", ["commit", "--quiet", "--file=-"], {
      cwd: repository.cwd,
      env: { ...withoutRedirects(repository.environment), ...mark, GIT_INDEX_FILE: index, GIT_TERMINAL_PROMPT: "0" },
      // Without a terminal, a passphrase prompt fails instead of waiting where nobody sees it.
      detached: process.platform !== "win32",
      windowsHide: true,
    }),
  );
  // A signing agent or git's own maintenance is meant to outlive the commit.
  child.prependOnceListener("exit", () => signal.aborted || release());
  signal.addEventListener("abort", end, { once: true });
  child.stdin.on("error", () => {}).end(message);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", (chunk: string) => output.write(chunk));
  const closed = new Promise((resolve) => child.once("close", resolve));
  const [exitCode] = await once(child, "exit");
  await Promise.all([end(), within(LAST_OUTPUT_MS, closed)]);
  for (const stream of streams) stream.removeAllListeners("data").resume();
  return exitCode === 0;
}

import { setTimeout as sleep } from "node:timers/promises";
import type { BoundedText } from "../../output/cutter.ts";
import type { OutputSink } from "../../output/sink.ts";
import { within } from "../../system/waiting.ts";
import { isReadingTerminal } from "../process-table.ts";
import type { TerminalFeed, Terminals } from "../terminals/terminals.ts";
import type { PtyShell, ShellRequest, Started } from "./pty-shell.ts";

const UNWATCHED_SIZE = { cols: 160, rows: 40 };
/** Too short a time for the system to run through all its pids. */
const BRIEF_MS = 2000;
const SETTLE_MS = 40;
export const STOP_ANSWER_MS = 100;
const QUIET_MS = 400;
const PROMPT = /[:?>\])] *$/;
const STOPPED = 143;

/** Stands between a command's terminal and those who read it. */
export type OutputFilter = (output: (text: string) => void, shell: PtyShell) => (chunk: string) => void;

/** One command in a shell, from its start until nothing of it runs. Its output goes to the sink and the window. */
export class Execution {
  readonly startedAt = Date.now();
  #lastOutputAt = this.startedAt;
  #open = true;

  /** Undefined when the shell was spent. With `terminals`, the user can watch and type. */
  static async start(
    shell: PtyShell,
    request: ShellRequest,
    sink: OutputSink,
    terminals?: Terminals,
    filter?: OutputFilter,
  ) {
    const feed = terminals?.openFeed({ write: (data) => shell.type(data) });
    const { cols, rows } = feed ?? UNWATCHED_SIZE;
    shell.resize(cols, rows);
    let execution: Execution | undefined;
    const output = (text: string) => {
      if (!text || (execution && !execution.#open)) return;
      if (execution) execution.#lastOutputAt = Date.now();
      sink.write(text);
      feed?.push(Buffer.from(text.replaceAll("\n", "\r\n")));
    };
    const started = await shell.run(request, filter?.(output, shell) ?? output);
    if (started) execution = new Execution(shell, request, started, sink, feed);
    else feed?.end(STOPPED);
    return execution;
  }

  private constructor(
    readonly shell: PtyShell,
    readonly request: ShellRequest,
    private readonly started: Started,
    readonly sink: OutputSink,
    private readonly feed: TerminalFeed | undefined,
  ) {}

  get terminalId(): string | undefined {
    return this.feed?.id;
  }

  /** Settles when the command itself ends, whatever it leaves running. */
  get exitCode(): Promise<number> {
    return this.started.exitCode;
  }

  takeOutput(): BoundedText {
    return this.#open ? this.sink.take() : this.sink.finish();
  }

  /** A guess: it has gone quiet, and either shows a prompt or is blocked reading the terminal. */
  async isWaitingForInput(): Promise<boolean> {
    if (Date.now() - this.#lastOutputAt < QUIET_MS) return false;
    if (PROMPT.test(this.sink.recent.slice(-80))) return true;
    const { pid } = this.started;
    if (process.platform !== "linux" || !pid) return false;
    return [pid, ...(await this.shell.descendants(pid))].some(isReadingTerminal);
  }

  /** What the command has left running, once it has ended. If that is nothing, all of its output has come. */
  async survivors(): Promise<number[]> {
    const left = await this.#stillRunning();
    if (left.length === 0) await this.shell.drain();
    return left;
  }

  async #stillRunning(): Promise<number[]> {
    const brief = Date.now() - this.startedAt < BRIEF_MS;
    // Asking `ps` takes longer than most commands. What this misses is still ended with the shell.
    if (process.platform !== "linux" && brief && !/(?<![&>])&(?![&>])/.test(this.request.command)) return [];
    if ((await this.shell.descendants(brief ? this.started.pid : undefined)).length === 0) return [];
    // A process substitution, for one, ends just after its command.
    await sleep(SETTLE_MS);
    return this.shell.descendants();
  }

  /** Answers at once. A process that holds out is killed a moment later. */
  async stop(): Promise<void> {
    await within(STOP_ANSWER_MS, this.shell.end());
    this.close();
  }

  /** Takes no more output. What has come can still be taken. */
  close(exitCode = STOPPED): void {
    this.#open = false;
    this.feed?.end(exitCode);
  }
}

import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { OutputSink } from "../../output/sink.ts";
import { isFolder } from "../../system/files.ts";
import { displayPath, realPath } from "../../system/real-path.ts";
import { unlessAborted } from "../../system/waiting.ts";
import type { Environment, Variables } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import type { Terminals } from "../terminals/terminals.ts";
import { Execution } from "./execution.ts";
import { PtyShell } from "./pty-shell.ts";
import { loadCwd, saveCwd } from "./saved-cwd.ts";
import { UNATTENDED } from "./script.ts";
import { type Exports, steeringVariables } from "./state.ts";

interface Options {
  project: string;
  /** The conversation's folder. */
  directory: string;
  ledger: Ledger;
  environment: Environment;
  /** On top of the environment. */
  variables?: Variables;
  /** Present when a person can watch and type. */
  terminals?: Terminals;
  /** Told once if the user's profile could not be read. */
  onNotice(text: string): void;
}

/** What one conversation's commands share: the working directory and exported variables, and nothing else. */
export class ShellSession {
  #cwd: string;
  #exports: Exports = new Map();
  #idle: Promise<PtyShell | undefined> | undefined;
  #noticed = false;
  #closed = false;

  constructor(private readonly options: Options) {
    this.#cwd = resolve(options.project, loadCwd(options.directory) ?? ".");
  }

  get cwd(): string {
    return this.#cwd;
  }

  /** The real folder in which a command would run. A requested one is relative to the project. */
  folderFor(requested: string | undefined): string {
    const { project } = this.options;
    const folder = realPath(project, requested ?? this.#cwd);
    if (isFolder(folder)) return folder;
    if (requested !== undefined || this.#cwd === project) throw new Error(`There is no folder ${folder}.`);
    // Running somewhere else unannounced could do harm.
    this.#moveTo(project);
    throw new Error(`Not run: the working directory ${folder} is gone. It is now ${project}.`);
  }

  /** The changed variables through which a command's name may no longer mean what the user thinks. */
  get taint(): string | undefined {
    const names = steeringVariables(this.#exports);
    return names.length > 0 ? names.join(", ") : undefined;
  }

  /** Gets a shell ready for the next command. If that fails, the command will try again and report why. */
  warm(): void {
    this.#idle ??= this.#open().catch(() => undefined);
  }

  /** Undefined when `signal` aborts first; the command has then not run. */
  async start(
    command: string,
    cwd: string,
    sink: OutputSink,
    { background = false, signal }: { background?: boolean; signal: AbortSignal },
  ): Promise<Execution | undefined> {
    const { terminals } = this.options;
    const request = { command, cwd, exports: this.#exports, takesInput: background || terminals !== undefined };
    // A shell that has been idle may turn out to be spent. A fresh one does not.
    for (let attempt = 0; attempt < 2; attempt++) {
      // Stop must answer even while a slow profile holds the shell up.
      const opening = this.#takeShell();
      const shell = await unlessAborted(opening, signal);
      if (!shell || signal.aborted) {
        opening.then((late) => late.end()).catch(() => {});
        return undefined;
      }
      const execution = await Execution.start(shell, request, sink, terminals).catch(async (error) => {
        await shell.end();
        throw error;
      });
      if (execution) return execution;
      void shell.end();
    }
    throw new Error("The shell ended before it could run the command.");
  }

  /** Carries over what a command that has ended changed. */
  adopt({ shell }: Execution, { keepCwd }: { keepCwd: boolean }): void {
    const state = shell.takeState();
    if (!state) return;
    this.#exports = state.exports;
    if (!keepCwd && state.cwd !== this.#cwd) this.#moveTo(state.cwd);
  }

  /** Takes back a shell in which nothing runs any more. */
  recycle({ shell }: Execution): void {
    if (shell.reusable && !this.#idle && !this.#closed) this.#idle = Promise.resolve(shell);
    else void shell.end();
  }

  /** Ends the waiting shell. The working directory and the variables are kept for the next one. */
  rest(): void {
    // Not awaited: the shell may still be waiting for a slow profile, and the ledger sees the ending through.
    void this.#idle?.then((shell) => shell?.end());
    this.#idle = undefined;
  }

  close(): void {
    this.#closed = true;
    this.rest();
  }

  #moveTo(cwd: string): void {
    this.#cwd = cwd;
    // Relative, so that it follows a project that is moved.
    saveCwd(this.options.directory, displayPath(this.options.project, cwd));
  }

  async #takeShell(): Promise<PtyShell> {
    const idle = this.#idle;
    this.#idle = undefined;
    const shell = await idle;
    // A variable may have become a provider's key since the shell started.
    if (shell && isDeepStrictEqual(shell.variables, await this.#variables())) return shell;
    void shell?.end();
    return this.#open();
  }

  async #open(): Promise<PtyShell> {
    const variables = await this.#variables();
    if (this.#closed) throw new Error("The conversation has been closed.");
    const { ledger, environment, onNotice } = this.options;
    if (environment.notice && !this.#noticed) onNotice(environment.notice);
    this.#noticed = true;
    return PtyShell.open(ledger, variables);
  }

  async #variables(): Promise<Variables> {
    return { ...(await this.options.environment.forChildren()), ...this.options.variables, ...UNATTENDED };
  }
}

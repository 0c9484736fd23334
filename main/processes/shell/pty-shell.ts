import { randomBytes } from "node:crypto";
import { constants, readFileSync, rmSync, writeFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { IPty } from "node-pty";
import { within } from "../../system/waiting.ts";
import type { Variables } from "../environment.ts";
import type { Ledger, Tracked } from "../ledger.ts";
import { splitMessages } from "./messages.ts";
import { findBash, MESSAGE_START, quote, shellScript } from "./script.ts";
import { changesBetween, type Exports, parseState, restoreScript, type ShellState } from "./state.ts";

export interface ShellRequest {
  command: string;
  cwd: string;
  /** Changes to the variables that the shell started with. */
  exports: Exports;
  /** Without it, standard input is empty. */
  takesInput: boolean;
}

export interface Started {
  /** The process that runs the command, where bash tells. */
  pid?: number;
  exitCode: Promise<number>;
}

const SIGNALLED = 128;
/** A typed Ctrl+C discards what the terminal holds, an end marker included. */
const LOST_MARKER_MS = 10_000;

/** A bash that waits in a PTY and runs one command after another. Its own fork is far cheaper than one of Belay. */
export class PtyShell {
  readonly #tracked: Tracked<IPty>;
  readonly #files: { request: string; state: string };
  readonly #ready: Promise<void>;
  readonly #token = randomBytes(8).toString("hex");
  #initial: Exports = new Map();
  #reusable = true;
  #exitCode: number | undefined;
  #onOutput: (text: string) => void;
  #onMessage: (word: string, value: number) => void = () => {};
  #onDrained = () => {};

  static async open(ledger: Ledger, variables: Variables): Promise<PtyShell> {
    const shell = new PtyShell(await import("node-pty"), ledger, variables);
    await shell.#ready;
    return shell;
  }

  private constructor(
    pty: typeof import("node-pty"),
    ledger: Ledger,
    readonly variables: Variables,
  ) {
    const bash = findBash(variables);
    const folder = ledger.scratchFolder();
    this.#files = { request: join(folder, "request"), state: join(folder, "state") };
    this.#tracked = ledger.track((mark, lockLimit) => {
      // -p keeps BASH_ENV, exported functions and inherited options away from the script.
      const args = ["-p", "-c", shellScript(this.#token, this.#files, lockLimit), "bash"];
      return pty.spawn(bash, args, { name: "xterm-256color", cwd: folder, env: { ...variables, ...mark } });
    });
    this.#tracked.child.onData(
      splitMessages(this.#token, {
        output: (text) => this.#onOutput(text),
        message: (word, value) => this.#receive(word, value),
      }),
    );
    this.#tracked.child.onExit(({ exitCode, signal }) => {
      this.#exitCode = signal ? SIGNALLED + signal : exitCode;
      this.#receive("exit", this.#exitCode);
      // The ledger removes what is left of it.
      rm(folder, { recursive: true, force: true }).catch(() => {});
    });

    let complaint = "";
    this.#onOutput = (text) => {
      complaint += text;
    };
    this.#ready = new Promise((resolve, reject) => {
      this.#onMessage = (word) => {
        if (word !== "ready") return reject(new Error(`${bash} did not start. ${complaint}`.trim()));
        this.#initial = this.#takeSaved()?.exports ?? new Map();
        resolve();
      };
    });
  }

  /** False once anything was typed, because what a command left unread must never reach the next one. */
  get reusable(): boolean {
    return this.#reusable;
  }

  /** Undefined when the shell turns out to be spent; the command has then not run. Output may outlast `exitCode`. */
  run(request: ShellRequest, onOutput: (text: string) => void): Promise<Started | undefined> {
    if (!this.#reusable) return Promise.resolve(undefined);
    this.#writeRequest(request);
    this.#onOutput = () => {};
    this.#tracked.child.write(process.platform === "win32" ? "\r" : "\n");
    return new Promise((resolve) => {
      this.#onMessage = (word, pid) => {
        if (word !== "start") return resolve(undefined);
        rmSync(this.#files.request, { force: true });
        this.#onOutput = onOutput;
        const exitCode = new Promise<number>((settle) => {
          this.#onMessage = (_word, code) => settle(code);
        });
        resolve({ pid: pid || undefined, exitCode });
      };
    });
  }

  /** Where the last command ended and which variables differ from the start, unless it was killed or used `exec`. */
  takeState(): ShellState | undefined {
    const saved = this.#takeSaved();
    return saved && { cwd: saved.cwd, exports: changesBetween(this.#initial, saved.exports) };
  }

  /**
   * Settles when all that has been written to the terminal has been passed on. The marker goes in at the terminal's
   * far end, behind that output. Asking the shell for it would take input, which a job may have closed or filled.
   */
  async drain(): Promise<void> {
    const { ptsName } = this.#tracked.child as IPty & { ptsName?: string };
    if (!ptsName || this.#exitCode !== undefined) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#onDrained = resolve;
    const flag = constants.O_WRONLY | constants.O_NOCTTY;
    // A terminal that takes no more has been closed, and has nothing left to pass on.
    writeFile(ptsName, `${MESSAGE_START}${this.#token} drained 0\x07`, { flag }).catch(() => resolve());
    await within(LOST_MARKER_MS, promise);
  }

  type(data: string): void {
    this.#reusable = false;
    this.answer(data);
  }

  /** Types what the command is known to be reading, so the shell stays reusable. */
  answer(data: string): void {
    if (this.#exitCode === undefined) this.#tracked.child.write(data);
  }

  resize(cols: number, rows: number): void {
    const { child } = this.#tracked;
    if (this.#reusable && (child.cols !== cols || child.rows !== rows)) child.resize(cols, rows);
  }

  descendants(youngerThan?: number): Promise<number[]> {
    return this.#tracked.descendants(youngerThan);
  }

  end(): Promise<void> {
    this.#reusable = false;
    return this.#tracked.end();
  }

  #receive(word: string, value: number): void {
    if (word === "spent" || word === "exit") this.#reusable = false;
    if (word === "drained" || word === "exit") this.#onDrained();
    if (word !== "drained") this.#onMessage(word, value);
  }

  /** In a file, because a PTY limits the length of a line and acts on control characters. */
  #writeRequest({ command, cwd, exports, takesInput }: ShellRequest): void {
    const setup = `${takesInput ? "" : "exec </dev/null\n"}${restoreScript(exports)}`;
    const request = Buffer.concat([
      Buffer.from(`__belay_setup=${quote(setup)}\n`, "latin1"),
      Buffer.from(`__belay_cwd=${quote(cwd)}\n__belay_command=${quote(command)}\n`),
    ]);
    writeFileSync(this.#files.request, request);
  }

  #takeSaved(): ShellState | undefined {
    try {
      const saved = readFileSync(this.#files.state);
      rmSync(this.#files.state);
      return parseState(saved);
    } catch {
      return undefined;
    }
  }
}

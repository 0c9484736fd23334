import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { spawn } from "cross-spawn";
import type { Ledger, Tracked } from "../processes/ledger.ts";
import { codeOf, UsageError } from "../protocol/errors.ts";
import { isFolder } from "../system/files.ts";
import type { StdioTarget } from "./config.ts";
import { MAX_MESSAGE_MIB, TOO_LARGE } from "./size-limit.ts";

/** How long a server has to finish its work and leave, once its input has closed. */
const GRACE_MS = 500;

/** The SDK's own transport starts its process out of the ledger's sight, so it could outlive a crash of Belay. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone. */
  ending: string | undefined;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MIB * 2 ** 20 });
  #process: Tracked<ChildProcess> | undefined;
  #lastWords = "";

  constructor(
    private readonly target: StdioTarget & { cwd: string },
    private readonly ledger: Ledger,
    private readonly onStderr: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.target;
    if (!isFolder(cwd)) throw new UsageError(`Its folder ${cwd} does not exist.`);
    // Detached, so that Ctrl+C in a terminal reaches Belay alone, which then ends the server in good order.
    const options = { cwd, detached: process.platform !== "win32", windowsHide: true };
    this.#process = this.ledger.track((mark) => spawn(command, args, { ...options, env: { ...env, ...mark } }));
    const { child } = this.#process;
    child.stdout?.on("data", (chunk) => this.#receive(chunk));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => this.#hear(text));
    // A write to a server that has died; its exit tells more.
    child.stdin?.on("error", () => {});
    child.on("error", (error) => this.onerror?.(error));
    child.once("close", (code, signal) => {
      this.ending ??= `It ended with ${signal ?? `exit code ${code}`}.${this.#complaint()}`;
      this.onclose?.();
    });
    await once(child, "spawn").catch((error) => {
      const hint = /\s/.test(command) ? 'Put its arguments in "args".' : "Install it, or give its full path.";
      const cause = codeOf(error) === "ENOENT" ? `was not found. ${hint}` : `cannot be started (${codeOf(error)}).`;
      throw new UsageError(`The command ${command} ${cause}`);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#process?.child.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const child = this.#process?.child;
    if (child?.pid && child.exitCode === null && !child.signalCode) {
      child.stdin?.end();
      await once(child, "exit", { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => {});
    }
    await this.#process?.end();
  }

  #receive(chunk: Buffer): void {
    if (this.ending) return;
    try {
      this.#buffer.append(chunk);
    } catch {
      this.ending = TOO_LARGE;
      void this.#process?.end();
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        this.onStderr("It printed JSON that is no MCP message. A server must log to stderr.\n");
      }
    }
  }

  #hear(text: string): void {
    this.#lastWords = (this.#lastWords + text).slice(-8000);
    this.onStderr(text);
  }

  /** A crash report tends to end in a stack trace, with the cause further up. */
  #complaint(): string {
    const lines = this.#lastWords.split("\n").filter((line) => /^\S/.test(line) && line.length < 400);
    const line = lines.findLast((each) => /error|exception|fatal/i.test(each)) ?? lines.at(-1);
    return line ? ` It said: ${line.trim()}` : "";
  }
}

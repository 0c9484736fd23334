import { once } from "node:events";
import { rm } from "node:fs/promises";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Language } from "../../protocol/views/eval.ts";
import { signal } from "../../system/process-identity.ts";
import { within } from "../../system/waiting.ts";
import { newestPid } from "../process-table.ts";
import { INTERRUPT } from "./framing.ts";
import type { Launched } from "./launch.ts";
import { Merger } from "./merger.ts";
import type { KernelMessage, Shown } from "./messages.ts";

export type Answer = { kind: "done"; failed: boolean } | { kind: "exited"; cause: string };

/** The runner gets a moment first, or it would take its child's death for a result and go on with the cell. */
const HEAD_START_MS = 200;
const PATIENCE_MS = 1000;
const DRAIN_MS = 500;

/** One running interpreter, and the protocol with its runner. */
export class KernelProcess {
  /** To the latest cell; before the first, to being started. */
  answer: Promise<Answer>;
  readonly #requests: Writable;
  /** Settles once it has ended and its last output has been delivered. */
  readonly #exited: Promise<void>;
  #settle: (answer: Answer) => void = () => {};
  #pidBeforeCell: number | undefined;

  constructor(
    private readonly language: Language,
    private readonly launched: Launched,
    private readonly listener: { onShown(shown: Shown): void; onExit(cause: string): void },
  ) {
    const { output, tracked } = launched;
    const merger = new Merger((message) => this.#receive(message));
    const messages = tracked.child.stdio[4] as Readable;
    this.#requests = tracked.child.stdio[3] as Writable;
    // A broken channel means that the process is ending, which is reported with its cause.
    for (const stream of [output, messages, this.#requests]) stream.on("error", () => {});
    output.setEncoding("utf8").on("data", (chunk: string) => {
      merger.takeOutput(chunk);
      if (merger.isBlocked) output.pause();
    });
    messages.setEncoding("utf8").on("data", (chunk: string) => {
      merger.takeMessages(chunk);
      if (!merger.isBlocked) output.resume();
    });
    this.answer = this.#send(merger.mark);
    this.#exited = this.#watch(merger);
  }

  run(code: string): Promise<Answer> {
    this.#pidBeforeCell = newestPid();
    this.answer = this.#send(Buffer.from(code).toString("base64"));
    return this.answer;
  }

  /** Ends the cell and the processes that it started. False when the kernel had to go with them. */
  async interrupt(): Promise<boolean> {
    let answer: Answer | undefined;
    for (const name of ["SIGTERM", "SIGKILL"] as const) {
      if (!answer) this.#askToStop();
      answer = await within(HEAD_START_MS, this.answer);
      const children = await this.launched.tracked.descendants(this.#pidBeforeCell);
      for (const pid of children) signal(pid, name);
      answer = await within(PATIENCE_MS, this.answer);
      if (answer && children.length === 0) break;
      if (answer && name === "SIGTERM") await sleep(HEAD_START_MS);
    }
    if (answer?.kind !== "done") await this.end();
    return answer?.kind === "done";
  }

  async end(): Promise<void> {
    // A runner takes SIGTERM for an error in the cell, or never gets to look at it.
    this.launched.tracked.child.kill("SIGKILL");
    await this.#exited;
  }

  #askToStop(): void {
    // A signal reaches only Node's main thread, which may be the one that is stuck.
    if (this.language === "js") this.#requests.write(`${INTERRUPT}\n`);
    else this.launched.tracked.child.kill("SIGINT");
  }

  #send(line: string): Promise<Answer> {
    this.#requests.write(`${line}\n`);
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.#settle = resolve;
    return promise;
  }

  #receive(message: KernelMessage): void {
    if (message.type === "done") this.#settle({ kind: "done", failed: message.failed });
    else this.listener.onShown(message);
  }

  async #watch(merger: Merger): Promise<void> {
    const { tracked, output, folder } = this.launched;
    const drained = new Promise((resolve) => output.once("close", resolve));
    const cause = await once(tracked.child, "exit").then(
      ([code, name]) => (name ? `signal ${name}` : `exit code ${code}`),
      (error: Error) => error.message,
    );
    await tracked.end();
    await within(DRAIN_MS, drained);
    for (const stream of [output, ...tracked.child.stdio]) stream?.destroy();
    merger.end();
    // What stays goes with the ledger's folder.
    await rm(folder, { recursive: true, force: true }).catch(() => {});
    this.listener.onExit(cause);
    this.#settle({ kind: "exited", cause });
  }
}

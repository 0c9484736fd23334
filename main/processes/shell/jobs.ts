import { setTimeout as sleep } from "node:timers/promises";
import type { JobSummary } from "../../protocol/methods/jobs.ts";
import { isRunning } from "../../system/process-identity.ts";
import type { Execution } from "./execution.ts";

const POLL_MS = 200;
const WAIT_POLL_MS = 20;
const NAME_LENGTH = 40;
const ENDED_JOBS_KEPT = 20;
/** Banners also link to docs, so only an address on this machine or network counts, once all of it has come. */
const LOCAL_URL =
  /https?:\/\/(?:localhost|[\w.-]+\.local(?:host)?|[\d.]+|\[[\da-f:]+\])(?::\d+)?(?:\/[^\s"'<>)]*?)?(?=[.,]?[\s"'<>)])/i;

export interface JobOwner {
  conversationId: string;
  project: string;
  /** Called when the job ends by itself while nobody waits for it. */
  onExit(job: Job): void;
  /** Starts the job's command anew, at the user's wish. */
  rerun(job: Job): Promise<Execution | undefined>;
}

/** A command that runs on while the conversation continues. It lasts as long as any process that it started. */
export class Job {
  #running = true;
  #stopped = false;
  #exitCode: number | undefined;
  #url: string | undefined;
  #waiters = 0;

  constructor(
    readonly id: string,
    readonly execution: Execution,
    readonly owner: JobOwner,
    private readonly onChange: () => void,
  ) {
    this.#findUrl();
    void this.#follow();
  }

  get summary(): JobSummary {
    const { request, terminalId, startedAt } = this.execution;
    const { conversationId, project } = this.owner;
    const status = { running: this.#running, exitCode: this.#exitCode, url: this.#url };
    const { command } = request;
    return { id: this.id, name: nameOf(command), command, conversationId, project, terminalId, startedAt, ...status };
  }

  /** One line for the model. */
  describe(): string {
    const { name, running, exitCode, url } = this.summary;
    const ended = exitCode === undefined ? "was stopped" : `exited with code ${exitCode}`;
    return `Job ${this.id} (${name}) ${running ? `is running${url ? ` at ${url}` : ""}` : ended}`;
  }

  /** Until the job ends, `isReady` holds, the time is up or `signal` aborts. */
  async wait(timeoutMs: number, signal: AbortSignal, isReady: () => boolean = () => false): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    this.#waiters++;
    while (this.#running && !isReady() && !signal.aborted && Date.now() < deadline) {
      await sleep(WAIT_POLL_MS);
      this.#findUrl();
    }
    this.#waiters--;
  }

  async stop(): Promise<void> {
    if (!this.#running) return;
    this.#stopped = true;
    await this.execution.stop();
    this.#running = false;
    this.onChange();
  }

  async #follow(): Promise<void> {
    const search = setInterval(() => this.#findUrl(), POLL_MS).unref();
    const exitCode = await this.execution.exitCode;
    for (let left = await this.execution.survivors(); left.length > 0; left = await this.execution.survivors()) {
      while (left.some(isRunning)) await sleep(POLL_MS, undefined, { ref: false });
    }
    clearInterval(search);
    if (this.#stopped) return;
    this.execution.close(exitCode);
    void this.execution.shell.end();
    this.#running = false;
    this.#exitCode = exitCode;
    this.onChange();
    if (this.#waiters === 0) this.owner.onExit(this);
  }

  #findUrl(): void {
    if (this.#url) return;
    this.#url = LOCAL_URL.exec(this.execution.sink.recent)?.[0].replace(/\/\/(0\.0\.0\.0|\[::\])/, "//localhost");
    if (this.#url) this.onChange();
  }
}

function nameOf(command: string): string {
  const [firstLine = ""] = command.trim().split("\n", 1);
  return firstLine.length > NAME_LENGTH ? `${firstLine.slice(0, NAME_LENGTH - 1).toWellFormed()}…` : firstLine;
}

/** The jobs of all conversations, and the foreground commands that could become one. */
export class Jobs {
  readonly #jobs = new Set<Job>();
  readonly #restarting = new Set<Job>();
  readonly #foreground = new Map<string, () => void>();
  #lastId = 0;

  constructor(private readonly onChange: () => void) {}

  add(execution: Execution, owner: JobOwner): Job {
    const ended = this.list(owner.conversationId).filter((job) => !job.summary.running);
    for (const job of ended.slice(0, -ENDED_JOBS_KEPT)) this.#forget(job);
    const job = new Job(String(++this.#lastId), execution, owner, this.onChange);
    this.#jobs.add(job);
    this.onChange();
    return job;
  }

  /** The new run keeps the number by which the model knows the job. */
  async restart(id: string): Promise<JobSummary | undefined> {
    const old = this.get(id);
    if (this.#restarting.has(old)) return undefined;
    this.#restarting.add(old);
    try {
      await old.stop();
      const execution = await old.owner.rerun(old);
      if (!execution) return undefined;
      const job = new Job(id, execution, old.owner, this.onChange);
      this.#forget(old);
      this.#jobs.add(job);
      this.onChange();
      return job.summary;
    } finally {
      this.#restarting.delete(old);
    }
  }

  list(conversationId?: string): Job[] {
    return [...this.#jobs].filter((job) => conversationId === undefined || job.owner.conversationId === conversationId);
  }

  get(id: string, conversationId?: string): Job {
    const job = this.list(conversationId).find((candidate) => candidate.id === id);
    if (!job) throw new Error(`There is no job ${id}. Jobs end when Belay quits.`);
    return job;
  }

  async removeAll(owner: JobOwner): Promise<void> {
    const owned = this.list().filter((job) => job.owner === owner);
    await Promise.all(owned.map((job) => job.stop()));
    for (const job of owned) this.#forget(job);
    if (owned.length > 0) this.onChange();
  }

  /** Lets the user send a foreground command to the background, until `withdraw`. */
  offerBackground({ terminalId }: Execution): { taken: Promise<void>; withdraw(): void } {
    const taken = new Promise<void>((resolve) => terminalId && this.#foreground.set(terminalId, resolve));
    return { taken, withdraw: () => terminalId && this.#foreground.delete(terminalId) };
  }

  sendToBackground(terminalId: string): void {
    const send = this.#foreground.get(terminalId);
    if (!send) throw new Error("That command is no longer running in the foreground.");
    send();
  }

  #forget(job: Job): void {
    // Closes the artifact of output that nobody read.
    job.execution.takeOutput();
    this.#jobs.delete(job);
  }
}

import { parentPort, Worker } from "node:worker_threads";
import { messageOf } from "../protocol/errors.ts";
import { appFile } from "./app-files.ts";

type JobTable = Record<string, (...args: never[]) => unknown>;

/** A worker that has had no call for this long is ended, which frees its heap and all that it has cached. */
const IDLE_MS = 5 * 60_000;

interface Answer {
  id: number;
  result?: unknown;
  error?: string;
}

/** One worker thread, which keeps the process alive only while a call waits for it. */
class Background {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  hasEnded = false;

  constructor(
    name: string,
    private readonly timeoutMs: number,
  ) {
    this.#worker = new Worker(appFile(`dist/workers/${name}.worker.js`));
    this.#worker.on("message", ({ id, result, error }: Answer) => {
      if (error === undefined) this.#waiting.get(id)?.resolve(result);
      else this.#waiting.get(id)?.reject(new Error(error));
    });
    this.#worker.on("error", (error) => this.#end(error));
    this.#worker.unref();
  }

  async call(job: PropertyKey, args: unknown[]): Promise<unknown> {
    const id = this.#nextId++;
    clearTimeout(this.#idleTimer);
    const giveUp = () => this.#end(new Error(`No answer in ${this.timeoutMs / 1000} seconds`));
    const timer = setTimeout(giveUp, this.timeoutMs);
    const answer = Promise.withResolvers();
    this.#waiting.set(id, answer);
    try {
      this.#worker.postMessage({ id, job, args });
      return await answer.promise;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(id);
      if (this.#waiting.size === 0) this.#idleTimer = setTimeout(() => this.#end(), IDLE_MS).unref();
    }
  }

  #end(error?: unknown): void {
    this.hasEnded = true;
    void this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(error);
  }
}

/** Calls the jobs of `NAME.worker.ts`. The worker starts on first use, and anew after it has idled, died or hung. */
export function workerJobs<Jobs extends JobTable>(name: string, timeoutMs: number) {
  let background: Background | undefined;
  return <Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>) => {
    if (!background || background.hasEnded) background = new Background(name, timeoutMs);
    return background.call(job, args) as Promise<Awaited<ReturnType<Jobs[Job]>>>;
  };
}

/** The worker's side. */
export function serveJobs(jobs: JobTable): void {
  parentPort?.on("message", async ({ id, job, args }: { id: number; job: string; args: never[] }) => {
    try {
      parentPort?.postMessage({ id, result: await jobs[job]?.(...args) } satisfies Answer);
    } catch (error) {
      parentPort?.postMessage({ id, error: messageOf(error) } satisfies Answer);
    }
  });
}

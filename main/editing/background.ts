import { Worker } from "node:worker_threads";
import { appFile } from "../storage/app-files.ts";
import type { Jobs } from "./editing.worker.ts";

const TIMEOUT_MS = 20_000;

/** One worker thread, which keeps the process alive only while a call waits for it. */
class Background {
  readonly #worker = new Worker(appFile("dist/main/editing.worker.js"));
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  #nextId = 0;
  hasFailed = false;

  constructor() {
    this.#worker.on("message", ({ id, result }) => this.#waiting.get(id)?.resolve(result));
    this.#worker.on("error", (error) => this.#fail(error));
    this.#worker.unref();
  }

  async call(job: string, args: unknown[]): Promise<unknown> {
    const id = this.#nextId++;
    const timer = setTimeout(() => this.#fail(new Error(`No answer in ${TIMEOUT_MS / 1000} seconds`)), TIMEOUT_MS);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject });
        this.#worker.postMessage({ id, job, args });
      });
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(id);
    }
  }

  #fail(error: unknown): void {
    this.hasFailed = true;
    void this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(error);
  }
}

let background: Background | undefined;

/** Runs parsing or a large diff off the main thread. The worker starts on first use. */
export function inWorker<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): ReturnType<Jobs[Job]> {
  if (!background || background.hasFailed) background = new Background();
  return background.call(job, args) as ReturnType<Jobs[Job]>;
}

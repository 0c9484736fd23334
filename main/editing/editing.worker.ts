import { parentPort } from "node:worker_threads";
import { diffLines } from "./line-diff.ts";
import { newSyntaxError } from "./syntax.ts";

const jobs = { diffLines, newSyntaxError };

export type Jobs = typeof jobs;

// A job that throws ends the worker, which fails every waiting call; the next call starts a new one.
parentPort?.on("message", async ({ id, job, args }: { id: number; job: keyof Jobs; args: unknown[] }) => {
  parentPort?.postMessage({ id, result: await Reflect.apply(jobs[job], undefined, args) });
});

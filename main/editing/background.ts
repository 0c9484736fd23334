import { workerJobs } from "../system/worker-jobs.ts";
import type { Jobs } from "./editing.worker.ts";

/** Runs parsing or a large diff off the main thread. */
export const inWorker = workerJobs<Jobs>("editing", 20_000);

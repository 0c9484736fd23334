import { workerJobs } from "../system/worker-jobs.ts";
import type { Jobs } from "./checkpoints.worker.ts";

/** Runs scans, merges and restores off the main thread. */
export const inWorker = workerJobs<Jobs>("checkpoints", 600_000);

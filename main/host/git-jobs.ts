import { workerJobs } from "../system/worker-jobs.ts";
import type { Jobs } from "./git.worker.ts";

/** Reading, hashing and diffing thousands of files stays off the main thread. */
export const gitJob = workerJobs<Jobs>("git", 5 * 60_000);

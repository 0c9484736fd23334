import { serveJobs } from "../system/worker-jobs.ts";
import { diffLines } from "./line-diff.ts";
import { newSyntaxError } from "./syntax.ts";

const jobs = { diffLines, newSyntaxError };

export type Jobs = typeof jobs;

serveJobs(jobs);

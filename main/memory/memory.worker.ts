import { serveJobs } from "../system/worker-jobs.ts";
import * as store from "./local/store.ts";
import { redact } from "./redact.ts";

const jobs = {
  ...store,
  redact: (texts: string[], known: string[]) => Promise.all(texts.map((text) => redact(text, known))),
};

export type Jobs = typeof jobs;

serveJobs(jobs);

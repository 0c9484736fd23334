import { serveJobs } from "../system/worker-jobs.ts";
import { exportMarkdown } from "./export.ts";
import { ConversationSearch } from "./search.ts";

const INDEX_KEPT_MS = 5 * 60_000;

let index: ConversationSearch | undefined;
let expiry: NodeJS.Timeout | undefined;

const jobs = {
  exportMarkdown,
  search(home: string, query: string) {
    index ??= new ConversationSearch(home);
    clearTimeout(expiry);
    expiry = setTimeout(() => index?.forget(), INDEX_KEPT_MS);
    return index.find(query);
  },
};

export type HistoryJobs = typeof jobs;

serveJobs(jobs);

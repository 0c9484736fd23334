import { serveJobs } from "../system/worker-jobs.ts";
import { exportMarkdown } from "./export.ts";
import { ConversationSearch } from "./search.ts";

let index: ConversationSearch | undefined;

const jobs = {
  exportMarkdown,
  search(home: string, query: string) {
    index ??= new ConversationSearch(home);
    return index.find(query);
  },
};

export type HistoryJobs = typeof jobs;

serveJobs(jobs);

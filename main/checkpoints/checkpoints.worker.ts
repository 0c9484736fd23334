import { serveJobs } from "../system/worker-jobs.ts";
import { collect } from "./collect.ts";
import { settleInterrupted } from "./interrupted.ts";
import { dismissLookout, lookoutFor } from "./lookout.ts";
import { recoverRestores } from "./restore.ts";
import { changeDiff, evidenceOf, listChanges, revertChange } from "./review.ts";
import { captureFiles, type Site, scan, stopBorrowing } from "./scan.ts";
import type { FileState } from "./state.ts";
import { Store } from "./store.ts";
import { latestIn, previewRedo, previewUndo, redo, undo, undoDiff } from "./undo.ts";

/** A job that is called with the data folder, and works on the store in it. */
function onStore<Args extends unknown[], Result>(job: (store: Store, ...args: Args) => Result) {
  return async (home: string, ...args: Args) => {
    const store = new Store(home);
    try {
      return await job(store, ...args);
    } finally {
      store.reportGrowth();
    }
  };
}

const jobs = {
  scan: onStore(scan),
  captureFiles: onStore(captureFiles),
  stopBorrowing: onStore(stopBorrowing),
  isQuiet: onStore((store, { project }: Site, known: Map<string, FileState>, id: string) =>
    lookoutFor(id, project).isQuiet(store, known),
  ),
  dismissLookout,
  settleInterrupted: onStore(settleInterrupted),
  recoverRestores: onStore(recoverRestores),
  collect: onStore(collect),
  previewUndo: onStore(previewUndo),
  previewRedo: onStore(previewRedo),
  undoDiff: onStore(undoDiff),
  undo: onStore(undo),
  redo: onStore(redo),
  listChanges: onStore(listChanges),
  changeDiff: onStore(changeDiff),
  revertChange: onStore(revertChange),
  evidenceOf: onStore(evidenceOf),
  latestIn,
};

export type Jobs = typeof jobs;

serveJobs(jobs);

import { chmodSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import type { FileWrite } from "../editing/journal.ts";
import { recoverWrites, writeFiles } from "../editing/write-files.ts";
import { messageOf } from "../protocol/errors.ts";
import { namesIn } from "../system/files.ts";
import { isOrphan, ownedName } from "../system/process-identity.ts";
import { capture } from "./disk.ts";
import { appendRecord, History, type RecordOf } from "./history.ts";
import { arrange } from "./reversal.ts";
import { ABSENT, type FileState, modeIn, type Step, sameContent, sameState, step } from "./state.ts";
import type { Store } from "./store.ts";

const BATCH = { files: 64, bytes: 64 * 1024 * 1024 };
const OWNER_WRITES = 0o200;

const intent = z.object({ project: z.string(), history: z.string(), id: z.string(), steps: z.array(step) });

/** Takes all the record's steps and enters it in the history, or does neither, even if the process is killed. */
export async function restore(store: Store, project: string, history: string, record: RecordOf<"undo" | "redo">) {
  const { id, steps } = record;
  const journal = store.place("restores", ownedName());
  store.replace(journal, JSON.stringify({ project, history, id, steps }), { flush: true });
  try {
    await take(store, project, steps);
    appendRecord(history, record, { flush: true });
  } catch (error) {
    await rollBack(store, project, steps).catch((second) => {
      throw new Error(
        `${messageOf(error)} Some files are changed (${messageOf(second)}); Belay puts them back when it next starts.`,
      );
    });
    rmSync(journal);
    throw new Error(`No file was changed. ${messageOf(error).replace(/ Nothing was written\.$/, "")}`);
  }
  rmSync(journal);
}

/** Rolls back each restore whose process died before it was done, and says so. */
export async function recoverRestores(store: Store): Promise<string[]> {
  const notices: string[] = [];
  for (const name of namesIn(store.place("restores")).filter(isOrphan)) {
    const journal = store.place("restores", ownedName());
    try {
      // Of two processes that start together, only one gets it.
      renameSync(store.place("restores", name), journal);
    } catch {
      continue;
    }
    const { project, history, id, steps } = intent.parse(JSON.parse(readFileSync(journal, "utf8")));
    recoverWrites(store.place("writes"));
    if (!new History(history).records.some((record) => "id" in record && record.id === id)) {
      await rollBack(store, project, steps);
      notices.push(`An undo in ${project} was interrupted. Its files are back as they were before it.`);
    }
    rmSync(journal);
  }
  return notices;
}

async function rollBack(store: Store, project: string, steps: readonly Step[]): Promise<void> {
  const back = steps.flatMap(({ path, before, after }) => {
    const now = capture(store, resolve(project, path));
    // Anything else is the user's later work.
    const isOurs = [before, after, ...(isReplaced({ path, before, after }) ? [ABSENT] : [])].some((state) =>
      sameContent(now, state),
    );
    return isOurs && !sameState(now, before) ? { path, before: now, after: before } : [];
  });
  await take(store, project, arrange(store, project, back).steps);
}

/** A file that stays a file is written in place, which keeps its hard links, owner and attributes. */
function isReplaced({ before, after }: Step): boolean {
  return before.kind !== after.kind || before.kind === "link";
}

async function take(store: Store, project: string, steps: readonly Step[]): Promise<void> {
  const outerFirst = steps
    .map((each) => ({ ...each, path: resolve(project, each.path) }))
    .sort((a, b) => a.path.length - b.path.length);
  const innerFirst = outerFirst.toReversed();
  for (const { path, before } of outerFirst) {
    const mode = modeIn(before);
    if (mode !== undefined && !(mode & OWNER_WRITES)) chmodSync(path, mode | OWNER_WRITES);
  }
  for (const each of innerFirst) if (isReplaced(each)) remove(store, each);
  for (const { path, before, after } of outerFirst) {
    if (after.kind === "folder" && before.kind !== "folder") mkdirSync(path, { mode: after.mode | 0o700 });
    if (after.kind === "link") symlinkSync(after.target, path);
  }
  for (const batch of writesOf(store, outerFirst)) await writeFiles(batch, store.place("writes"));
  for (const { path, after } of innerFirst) {
    const mode = modeIn(after);
    if (mode !== undefined && modeIn(capture(store, path)) !== mode) chmodSync(path, mode);
  }
}

function remove(store: Store, { path, before }: Step): void {
  if (before.kind === "absent") return;
  if (!sameContent(capture(store, path), before))
    throw new Error(`${path} changed just now. Look at the preview again.`);
  if (before.kind === "folder") rmdirSync(path);
  else unlinkSync(path);
}

function* writesOf(store: Store, steps: readonly Step[]): Generator<FileWrite[]> {
  let batch: FileWrite[] = [];
  let bytes = 0;
  for (const { path, before, after } of steps) {
    if (after.kind !== "file" || sameContent(before, after)) continue;
    const read = ({ hash }: FileState & { kind: "file" }) =>
      store.get(hash) ?? fail(`The saved copy of ${path} is damaged.`);
    const write = {
      path,
      before: before.kind === "file" ? read(before) : undefined,
      after: read(after),
      mode: after.mode | OWNER_WRITES,
    };
    batch.push(write);
    bytes += write.after.length;
    if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function fail(message: string): never {
  throw new Error(message);
}

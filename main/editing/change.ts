import { setImmediate } from "node:timers/promises";
import { displayPath, realPath } from "../system/real-path.ts";
import { assertWritable, MAX_EDIT_BYTES, TOO_LARGE } from "./disk.ts";
import type { FileWrite } from "./journal.ts";
import type { Limits } from "./page.ts";
import type { SnapshotStore } from "./snapshots.ts";
import { applySplices, narrow, type Splice } from "./splices.ts";
import { TextFile } from "./text-file.ts";
import type { Target } from "./view.ts";

/** What the file tools of one conversation share. */
export interface Workspace {
  project: string;
  snapshots: SnapshotStore;
  /** The folder that holds the record of each write while it is under way. */
  journal: string;
  limits(): Limits;
  /** The files that may have been meant by one that does not exist. */
  namesakes(missing: Target): Promise<string[]>;
  /** Stands around each write, to save what undo needs. */
  record?(writes: readonly FileWrite[], perform: () => Promise<void>): Promise<void>;
}

/** A file that a call means to change, as it is on disk. */
export interface OpenFile extends Target {
  /** The ways in which the call spelled its path. */
  spellings: string[];
  before: TextFile | undefined;
}

export interface FileChange extends OpenFile {
  /** In order, and narrowed to what really differs. */
  splices: Splice[];
  after: Buffer;
}

/** A refusal that quotes a file. Planning must reveal nothing, so `explain` waits until the policy allows the read. */
export class QuotingRefusal extends Error {
  constructor(
    readonly target: Target,
    summary: string,
    readonly explain: () => string,
  ) {
    super(summary);
  }
}

const SPLICES_BETWEEN_PAUSES = 1000;

export const EMPTY_FILE = new TextFile(Buffer.alloc(0));

export function targetOf(project: string, spelling: string): Target {
  const path = realPath(project, spelling);
  return { path, name: displayPath(project, path) };
}

export async function openFile({ project, snapshots }: Workspace, spelling: string): Promise<OpenFile> {
  if (/^\w+:\/\//.test(spelling)) throw new Error(`${spelling} is a URL. Only files can be changed.`);
  if (spelling.endsWith("/")) throw new Error(`${spelling} names a folder. Writing a file in it creates it.`);
  const { path, name } = targetOf(project, spelling);
  assertWritable(path, name);
  return { path, name, spellings: [spelling], before: await snapshots.load(path, name) };
}

export async function missingFile(workspace: Workspace, target: Target, advice?: string): Promise<Error> {
  const names = await workspace.namesakes(target);
  const guess = names.length > 0 && `Did you mean ${names.join(" or ")}?`;
  return new Error([`${target.name} does not exist.`, guess, advice].filter(Boolean).join(" "));
}

/** `wanted` is in order and without overlaps. */
export async function changeOf(file: OpenFile, wanted: Iterable<Splice>): Promise<FileChange> {
  const before = file.before ?? EMPTY_FILE;
  const splices: Splice[] = [];
  let count = 0;
  for (const splice of wanted) {
    for (const part of await narrow(before, splice)) appendJoined(splices, part);
    if (++count % SPLICES_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return withSplices(file, splices);
}

/** Neighbours become one splice, so that a diff shows their old lines together, and then their new ones. */
function appendJoined(splices: Splice[], next: Splice): void {
  const last = splices.at(-1);
  if (last?.end !== next.start) {
    splices.push(next);
    return;
  }
  for (const row of next.rows) last.rows.push(row);
  last.end = next.end;
  last.endsInNewline = next.endsInNewline;
}

export function withSplices(file: OpenFile, splices: Splice[]): FileChange {
  const after = applySplices(file.before ?? EMPTY_FILE, splices, file.name);
  if (after.length > MAX_EDIT_BYTES) throw new Error(`${file.name} would be ${TOO_LARGE}. Use a command.`);
  return { ...file, splices, after };
}

export function changesNothing({ before, after }: FileChange): boolean {
  return before?.bytes.equals(after) ?? false;
}

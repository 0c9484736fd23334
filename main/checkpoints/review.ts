import { UsageError } from "../protocol/errors.ts";
import type { ChangedFile, ChangeList, Evidence } from "../protocol/methods/changes.ts";
import { withoutHunks } from "./bytes-diff.ts";
import { contentOf, diffOf, sourcesOf, versionOf } from "./describe.ts";
import { History } from "./history.ts";
import { restore } from "./restore.ts";
import { arrange, changesAnything, type Reversal, reverse } from "./reversal.ts";
import { changedSince, type Site } from "./scan.ts";
import { type FileState, modeIn, reversed, type Step } from "./state.ts";
import type { Store } from "./store.ts";
import { keysOf, type Subject, undoRecord } from "./undo.ts";

export type Scope = "turn" | "conversation";

/** Lines are counted for this many files of a list. */
const COUNTED_FILES = 2000;
const MOST_CHECKS = 8;

/** One row of the list: a path, and for a renamed file also the path that it left. */
interface Row {
  reversal: Reversal;
  origin?: Reversal;
}

async function rowsOf(store: Store, subject: Subject, scope: Scope, only?: string) {
  const history = new History(subject.history);
  const start = scope === "turn" ? (history.lastTurn() ?? Number.POSITIVE_INFINITY) : 0;
  const byPath = Map.groupBy(
    history.standingChanges().filter(({ turn }) => turn >= start),
    ({ path }) => path,
  );
  const mayBeRenamed = (own: Step[]) =>
    own.some(({ before, after }) => before.kind === "absent" || after.kind === "absent");
  const needsOthers = only === undefined || mayBeRenamed(byPath.get(only) ?? []);
  const changes = [...byPath].flatMap(([path, own]) => {
    if (only !== undefined && path !== only && !(needsOthers && own.at(-1)?.after.kind === "absent")) return [];
    // Where the agent has worked too, the user's lines are no part of the diff, so reverting it leaves them.
    const agents = own.filter(({ source }) => source !== "user");
    return agents.length > 0 ? agents : own.filter(({ after }) => after.kind !== "unsaved");
  });
  const reversals = (await reverse(store, subject.project, changes)).filter(isShown);
  const notes = history.all("note").flatMap(({ turn, text }) => (turn >= start ? text : []));
  return { rows: pairRenames(reversals), notes: [...new Set(notes)] };
}

function isShown(reversal: Reversal): boolean {
  const isFile = ({ kind }: FileState) => kind === "file" || kind === "link";
  if (reversal.obstacle) return !reversal.path.split("/").includes(".git");
  return changesAnything(reversal) && (isFile(reversal.before) || isFile(reversal.after));
}

function pairRenames(reversals: Reversal[]): Row[] {
  const hashIn = (state: FileState | undefined) => (state?.kind === "file" ? state.hash : undefined);
  const gone = Map.groupBy(
    reversals.filter(({ before, after }) => before.kind === "absent" && after.kind === "file"),
    ({ after }) => hashIn(after),
  );
  const rows = reversals.map((reversal) => {
    const isNew = reversal.after.kind === "absent" && reversal.before.kind === "file";
    // By the bytes that it arrived with, so that a later edit does not hide the move.
    return { reversal, origin: isNew ? gone.get(hashIn(reversal.changes[0]?.after))?.shift() : undefined };
  });
  const origins = new Set(rows.map(({ origin }) => origin));
  return rows.filter(({ reversal }) => !origins.has(reversal));
}

/** From what undo would leave to what is there now. */
function forward({ reversal, origin }: Row): Step {
  return { ...reversed(reversal), ...(origin && { before: origin.after }) };
}

async function fileOf(store: Store, row: Row, isCounted: boolean): Promise<ChangedFile> {
  const { reversal, origin } = row;
  const step = forward(row);
  const { added = 0, removed = 0, binary } = isCounted && !reversal.obstacle ? await diffOf(store, step) : {};
  const [from, to] = [modeIn(step.before), modeIn(step.after)];
  const first = reversal.obstacle ? reversal.changes[0]?.before : step.before;
  const status = (first?.kind === "absent" && "added") || (step.after.kind === "absent" ? "deleted" : "modified");
  return {
    path: step.path,
    status: origin ? "renamed" : status,
    from: origin?.path,
    sources: [...new Set([...sourcesOf(reversal), ...(reversal.mixed ? (["user"] as const) : [])])],
    added,
    removed,
    binary,
    link: step.before.kind === "link" || step.after.kind === "link" || undefined,
    mode: from !== undefined && to !== undefined && from !== to ? { from, to } : undefined,
    unsaved: reversal.obstacle,
    version: versionOf([step]),
  };
}

export async function listChanges(store: Store, subject: Subject, scope: Scope): Promise<ChangeList> {
  const { rows, notes } = await rowsOf(store, subject, scope);
  const files: ChangedFile[] = [];
  for (const row of rows) files.push(await fileOf(store, row, files.length < COUNTED_FILES));
  return { files, notes };
}

async function rowFor(store: Store, subject: Subject, scope: Scope, path: string): Promise<Row> {
  const row = (await rowsOf(store, subject, scope, path)).rows.find(({ reversal }) => reversal.path === path);
  if (!row) throw new UsageError(`${path} is no longer among the changes.`);
  return row;
}

export async function changeDiff(store: Store, subject: Subject, scope: Scope, path: string) {
  const step = forward(await rowFor(store, subject, scope, path));
  return { diff: await diffOf(store, step), version: versionOf([step]) };
}

export interface Revert {
  scope: Scope;
  path: string;
  version: string;
  hunk?: number;
}

/** Says what it took back. */
export async function revertChange(
  store: Store,
  subject: Subject,
  { scope, path, version, hunk }: Revert,
): Promise<string> {
  const row = await rowFor(store, subject, scope, path);
  const step = forward(row);
  if (row.reversal.obstacle) throw new UsageError(`${path} cannot be reverted: ${row.reversal.obstacle}.`);
  if (versionOf([step]) !== version) throw new UsageError(`${path} has changed since this diff was shown. Look again.`);
  const part = hunk === undefined ? undefined : await hunkStep(store, step, hunk);
  const whole = row.origin ? [row.reversal, row.origin] : [row.reversal];
  const { steps, blocked } = arrange(store, subject.project, part ? [part.step] : whole);
  if (blocked.length > 0) throw new UsageError(`${path} cannot be reverted: another file or folder is in the way.`);
  const reverses = part ? [] : keysOf(whole);
  await restore(store, subject.project, subject.history, undoRecord(steps, reverses));
  return part ? `the change near line ${part.line} of ${path}` : `the changes to ${path}`;
}

/** Undefined where the hunk is the whole file, as in one that is new or deleted. */
async function hunkStep(store: Store, step: Step, hunk: number) {
  const [old, fresh] = [contentOf(store, step.before), contentOf(store, step.after)];
  if (step.before.kind !== "file" || step.after.kind !== "file" || !old || !fresh) return undefined;
  const after = { ...step.after, hash: store.put(await withoutHunks(old, fresh, [hunk])) };
  const line = (await diffOf(store, step)).hunks[hunk]?.newStart;
  return { step: { path: step.path, before: step.after, after }, line };
}

export async function evidenceOf(store: Store, site: Site, history: string): Promise<Evidence[]> {
  const runs = Map.groupBy(new History(history).all("check").toReversed(), ({ command }) => command);
  const latest = [...runs.values()].flatMap(([run]) => run ?? []).slice(0, MOST_CHECKS);
  if (latest.length === 0) return [];
  const changed = await changedSince(
    store,
    site,
    latest.map(({ tree }) => tree),
  );
  return latest.map(({ command, kind, exitCode, at }, index) => ({
    command,
    kind,
    exitCode,
    at,
    changedSince: changed[index] ?? null,
  }));
}

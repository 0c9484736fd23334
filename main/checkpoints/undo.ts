import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { UsageError } from "../protocol/errors.ts";
import type { UndoFile, UndoPreview } from "../protocol/methods/undo.ts";
import type { FileDiff } from "../protocol/views/diff.ts";
import { diffOf, sourcesOf, versionOf } from "./describe.ts";
import { History, type RecordOf } from "./history.ts";
import { restore } from "./restore.ts";
import { arrange, changesAnything, type Reversal, reverse } from "./reversal.ts";
import type { Step } from "./state.ts";
import type { Store } from "./store.ts";

/** One conversation's changes. */
export interface Subject {
  project: string;
  history: string;
}

export interface Decisions {
  version?: string;
  include: string[];
}

export interface Outcome {
  changed: UndoFile[];
  left: UndoFile[];
  irreversible: string[];
}

interface Plan {
  reversals: Reversal[];
  notes: string[];
}

const IN_THE_WAY = "another file or folder is in the way";

/** `from` is the time of the first message to undo. Without it, the last turn that changed a file. */
async function planUndo(store: Store, subject: Subject, from: number | undefined, path?: string): Promise<Plan> {
  const history = new History(subject.history);
  const start = from ?? history.lastTurn() ?? history.all("note").at(-1)?.turn ?? Number.POSITIVE_INFINITY;
  const changes = history
    .standingChanges()
    .filter((each) => each.turn >= start && each.source !== "user" && (path === undefined || each.path === path));
  const notes = history.all("note").flatMap(({ turn, text }) => (turn >= start ? text : []));
  return { reversals: await reverse(store, subject.project, changes), notes: [...new Set(notes)] };
}

async function planRedo(store: Store, subject: Subject): Promise<Plan & { undo: RecordOf<"undo"> }> {
  const undo = new History(subject.history).standingUndos().at(-1);
  if (!undo) throw new UsageError("There is nothing to redo.");
  return { undo, reversals: await reverse(store, subject.project, undo.steps), notes: [] };
}

export async function previewUndo(store: Store, subject: Subject, from: number | undefined): Promise<UndoPreview> {
  return previewOf(store, subject, await planUndo(store, subject, from));
}

export async function previewRedo(store: Store, subject: Subject): Promise<UndoPreview> {
  return previewOf(store, subject, await planRedo(store, subject));
}

export async function undoDiff(
  store: Store,
  subject: Subject,
  from: number | undefined,
  path: string,
): Promise<FileDiff> {
  const [reversal] = (await planUndo(store, subject, from, path)).reversals;
  if (!reversal) throw new UsageError(`Undo would not change ${path}.`);
  return diffOf(store, reversal);
}

/** `leaf` is where the conversation stands, if it is to be rewound too. */
export async function undo(
  store: Store,
  subject: Subject,
  from: number | undefined,
  decisions: Decisions,
  leaf?: string,
) {
  const plan = await planUndo(store, subject, from);
  const { steps, outcome, open } = decide(store, subject, plan, decisions);
  const done = plan.reversals.filter(({ path }) => !open.has(path));
  const reverses = done.flatMap(({ changes }) => changes.flatMap(({ key }) => key ?? []));
  if (reverses.length > 0 || leaf)
    await restore(store, subject.project, subject.history, undoRecord(steps, reverses, leaf));
  return outcome;
}

export function undoRecord(steps: Step[], reverses: string[], leaf?: string): RecordOf<"undo"> {
  return { type: "undo", id: randomUUID(), at: Date.now(), steps, reverses, leaf };
}

export async function redo(store: Store, subject: Subject, decisions: Decisions) {
  const plan = await planRedo(store, subject);
  const { steps, outcome } = decide(store, subject, plan, decisions);
  await restore(store, subject.project, subject.history, { type: "redo", id: randomUUID(), undo: plan.undo.id, steps });
  return { ...outcome, leaf: plan.undo.leaf, undoneAt: plan.undo.at };
}

function previewOf(store: Store, subject: Subject, plan: Plan): UndoPreview {
  const everything = plan.reversals.map(({ path }) => path);
  const { changed, irreversible } = decide(store, subject, plan, { include: everything }).outcome;
  return { files: changed, irreversible, version: versionOf(plan.reversals) };
}

function decide(store: Store, { project }: Subject, { reversals, notes }: Plan, { version, include }: Decisions) {
  if (version !== undefined && version !== versionOf(reversals))
    throw new UsageError("Files have changed since the preview. Look at it again.");
  const included = new Set(include);
  const due = reversals.filter(changesAnything);
  const listed = new Set(withoutImpliedFolders(due));
  // A folder that is not listed follows its files: `arrange` keeps it for as long as they stay.
  const isLeft = (each: Reversal) => each.question && !included.has(each.path) && listed.has(each);
  const left = due.filter(isLeft);
  const { steps, blocked } = arrange(
    store,
    project,
    due.filter((each) => !isLeft(each)),
  );
  const taken = new Set(steps.map(({ path }) => path));
  const outcome: Outcome = {
    changed: [...listed].filter(({ path }) => taken.has(path)).map(fileOf),
    left: left.map(fileOf),
    irreversible: [
      ...reversals.flatMap(({ path, obstacle }) => (obstacle ? `${path}: ${obstacle}` : [])),
      ...blocked.map(({ path }) => `${path}: ${IN_THE_WAY}`),
      ...notes,
    ],
  };
  const open = new Set([...left, ...blocked].flatMap(({ path }) => [path, ...foldersOf(path)]));
  return { steps, outcome, open: new Set([...open].filter((path) => !taken.has(path))) };
}

function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? [] : [folder, ...foldersOf(folder)];
}

function withoutImpliedFolders(reversals: Reversal[]): Reversal[] {
  const implied = new Set(reversals.flatMap(({ path }) => foldersOf(path)));
  const comesOrGoes = ({ before, after }: Step) => before.kind === "absent" || after.kind === "absent";
  return reversals.filter((each) => !(implied.has(each.path) && comesOrGoes(each)));
}

function fileOf(reversal: Reversal): UndoFile {
  const { path, before, after, mixed, question } = reversal;
  const action = (before.kind === "absent" && "restore") || (after.kind === "absent" ? "delete" : "revert");
  return { path, action, sources: sourcesOf(reversal), mixed, question };
}

/** The times of the last turn that can be undone, of the last that did something irreversible, and of the last undo. */
export function latestIn(file: string): { undo?: number; note?: number; redo?: number } {
  const history = new History(file);
  return {
    undo: history.openCalls().at(-1)?.turn ?? history.lastTurn(),
    note: history.all("note").at(-1)?.turn,
    redo: history.standingUndos().at(-1)?.at,
  };
}

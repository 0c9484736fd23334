import { randomUUID } from "node:crypto";
import { UsageError } from "../protocol/errors.ts";
import type { UndoFile, UndoPreview } from "../protocol/methods/undo.ts";
import type { FileDiff } from "../protocol/views/diff.ts";
import { foldersOf } from "./attribution.ts";
import { diffOf, sourcesOf, versionOf } from "./describe.ts";
import { History, type RecordOf } from "./history.ts";
import { restore } from "./restore.ts";
import { addSureParts, arrange, changesAnything, type Reversal, reverse } from "./reversal.ts";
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

/**
 * Where an undo starts: at the time of one of the user's messages, at the last turn whose changes stand, or at the next
 * one back, which passes over what an undo has already left alone.
 */
export type From = number | "last" | "next";

function startOf(history: History, from: From): number {
  if (typeof from === "number") return from;
  const next = from === "next" ? history.lastUntriedTurn() : undefined;
  return next ?? history.lastTurn() ?? history.all("note").at(-1)?.turn ?? Number.POSITIVE_INFINITY;
}

async function planUndo(store: Store, subject: Subject, from: From, path?: string): Promise<Plan> {
  const history = new History(subject.history);
  const start = startOf(history, from);
  const changes = history
    .standingChanges()
    .filter((each) => each.turn >= start && each.source !== "user" && (path === undefined || each.path === path));
  const notes = history.all("note").flatMap(({ turn, text }) => (turn >= start ? text : []));
  const reversals = await reverse(store, subject.project, changes);
  await addSureParts(store, subject.project, reversals);
  return { reversals, notes: [...new Set(notes)] };
}

async function planRedo(store: Store, subject: Subject): Promise<Plan & { undo: RecordOf<"undo"> }> {
  const undo = new History(subject.history).lastOwnUndo();
  if (!undo) throw new UsageError("There is nothing to redo.");
  return { undo, reversals: await reverse(store, subject.project, undo.steps), notes: [] };
}

export async function previewUndo(store: Store, subject: Subject, from: From): Promise<UndoPreview> {
  return previewOf(store, subject, await planUndo(store, subject, from));
}

export async function previewRedo(store: Store, subject: Subject): Promise<UndoPreview> {
  return previewOf(store, subject, await planRedo(store, subject));
}

export async function undoDiff(
  store: Store,
  subject: Subject,
  from: From,
  path: string,
  included = false,
): Promise<FileDiff> {
  const [reversal] = (await planUndo(store, subject, from, path)).reversals;
  if (!reversal) throw new UsageError(`Undo would not change ${path}.`);
  return diffOf(store, included ? reversal : (reversal.surePart ?? reversal));
}

/** `leaf` is where the conversation stands, if it is to be rewound too. */
export async function undo(store: Store, subject: Subject, from: From, decisions: Decisions, leaf?: string) {
  const plan = await planUndo(store, subject, from);
  const { steps, outcome, open, parts } = decide(store, subject, plan, decisions);
  const reverses = keysOf([...plan.reversals.filter(({ path }) => !open.has(path)), ...parts]);
  const tried = new Set(new History(subject.history).standingUndos().flatMap(({ left }) => left));
  const left = keysOf(plan.reversals.filter(({ path }) => open.has(path))).filter((key) => !tried.has(key));
  if (reverses.length + left.length > 0 || leaf)
    await restore(store, subject.project, subject.history, { ...undoRecord(steps, reverses), left, leaf });
  return outcome;
}

export function keysOf(reversals: readonly Reversal[]): string[] {
  return reversals.flatMap(({ changes }) => changes.flatMap(({ key }) => key ?? []));
}

export function undoRecord(steps: Step[], reverses: string[]): RecordOf<"undo"> {
  return { type: "undo", id: randomUUID(), at: Date.now(), steps, reverses, left: [] };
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
  const parts = left.flatMap(({ surePart }) => surePart ?? []);
  const { steps, blocked } = arrange(store, project, [...due.filter((each) => !isLeft(each)), ...parts]);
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
  const partsTaken = parts.filter(({ path }) => taken.has(path));
  for (const { path } of partsTaken) taken.delete(path);
  return { steps, outcome, parts: partsTaken, open: open.difference(taken) };
}

function withoutImpliedFolders(reversals: Reversal[]): Reversal[] {
  const implied = new Set(reversals.flatMap(({ path }) => foldersOf(path)));
  const comesOrGoes = ({ before, after }: Step) => before.kind === "absent" || after.kind === "absent";
  return reversals.filter((each) => !(implied.has(each.path) && comesOrGoes(each)));
}

function fileOf(reversal: Reversal): UndoFile {
  const { path, before, after, mixed, question, surePart } = reversal;
  const action = (before.kind === "absent" && "restore") || (after.kind === "absent" ? "delete" : "revert");
  return { path, action, sources: sourcesOf(reversal), mixed, question, partly: surePart && true };
}

/** The times of the turn that each kind of undo starts at, of the last that did something irreversible, and of the last undo. */
export function latestIn(file: string): Partial<Record<"next" | "last" | "note" | "redo", number>> {
  const history = new History(file);
  const interrupted = history.openCalls().at(-1)?.turn;
  const own = (turn: number | undefined) => (turn && turn > history.forkedAt() ? turn : undefined);
  return {
    next: own(interrupted ?? history.lastUntriedTurn()),
    last: own(interrupted ?? history.lastTurn()),
    note: own(history.all("note").at(-1)?.turn),
    redo: history.lastOwnUndo()?.at,
  };
}

import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ChangeSource } from "../protocol/methods/changes.ts";
import { displayPath } from "../system/real-path.ts";
import { capture } from "./disk.ts";
import { merge } from "./merge.ts";
import { type FileState, type Step, sameContent, sameState, UNSAVED, type UnsavedCause } from "./state.ts";
import type { Store } from "./store.ts";

export type Reversible = Step & { source?: ChangeSource; key?: string };

/** How one path gets back. `before` is what is there now, and `after` what undo would leave. */
export interface Reversal extends Step {
  changes: Reversible[];
  /** Somebody else has changed it too. */
  mixed?: boolean;
  /** It is taken back only if the user says so. */
  question?: "overlap" | "uncertain";
  /** What is taken back even if they do not: the changes that are surely the agent's. */
  surePart?: Reversal;
  /** Why it cannot be taken back. */
  obstacle?: string;
}

/** Works out, path by path, how to take the changes out of the files as they are now. */
export async function reverse(store: Store, project: string, changes: readonly Reversible[]): Promise<Reversal[]> {
  const reversals: Reversal[] = [];
  for (const [path, own] of Map.groupBy(changes, (each) => each.path)) {
    const now = capture(store, resolve(project, path));
    const reversal: Reversal = { path, before: now, after: now, changes: own };
    const cause = causeIn(store, reversal) ?? (await stepBack(store, reversal));
    if (own.some(({ source }) => source === "uncertain")) reversal.question ??= "uncertain";
    reversals.push(cause ? { ...reversal, after: now, obstacle: UNSAVED[cause] } : reversal);
  }
  return reversals.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A save during a long command must not shield the agent's edits to the same file. */
export async function addSureParts(store: Store, project: string, reversals: readonly Reversal[]): Promise<void> {
  for (const reversal of reversals) {
    const sure = reversal.changes.filter(({ source }) => source !== "uncertain");
    if (sure.length === reversal.changes.length) continue;
    const [part] = await reverse(store, project, sure);
    if (part && !part.question && changesAnything(part)) reversal.surePart = part;
  }
}

function causeIn(store: Store, { path, before: now, changes }: Reversal): UnsavedCause | undefined {
  if (path.toLowerCase().split("/").includes(".git")) return "git";
  const states = [...changes.flatMap(({ before, after }) => [before, after]), now];
  const isLost = ({ before }: Step) => before.kind === "file" && store.sizeOf(before.hash) === undefined;
  return states.find((state) => state.kind === "unsaved")?.cause ?? (changes.some(isLost) ? "lost" : undefined);
}

/** Takes the changes back one by one, newest first, so that what the user did between them stays too. */
async function stepBack(store: Store, reversal: Reversal): Promise<UnsavedCause | undefined> {
  for (const change of reversal.changes.toReversed()) {
    if (!sameContent(reversal.after, change.after)) reversal.mixed = true;
    const undone = await without(store, change, reversal.after);
    if (!undone) return "lost";
    reversal.after = undone.state;
    if (undone.overlaps) reversal.question = "overlap";
  }
  return undefined;
}

async function without(store: Store, { before, after }: Step, now: FileState) {
  if (before.kind !== "file" || after.kind !== "file" || now.kind !== "file") {
    if (sameContent(now, before) && !sameState(now, after)) return { state: now };
    return { state: before, overlaps: !sameContent(now, after) };
  }
  const mode = now.mode === after.mode ? before.mode : now.mode;
  if (now.hash === after.hash) return { state: { ...before, mode } };
  if (now.hash === before.hash || before.hash === after.hash) return { state: { ...now, mode } };
  const [base, current, wanted] = [after, now, before].map(({ hash }) => store.get(hash));
  if (!base || !current || !wanted) return undefined;
  const { bytes, overlaps } = await merge(base, current, wanted);
  return { state: { ...now, hash: store.put(bytes), mode }, overlaps };
}

export function changesAnything({ before, after, obstacle }: Reversal): boolean {
  return !obstacle && !sameState(before, after);
}

/**
 * Fits steps to the folders around them. A folder that would still hold something stays, a missing one is made, and
 * nothing is written through a link or a file.
 */
export function arrange(store: Store, project: string, wanted: readonly Step[]): { steps: Step[]; blocked: Step[] } {
  const steps = new Map(wanted.map(({ path, before, after }) => [resolve(project, path), { path, before, after }]));
  const blocked: Step[] = [];
  const ordered = [...steps].sort(([a], [b]) => a.length - b.length);
  for (const [path, step] of ordered.toReversed()) {
    if (step.before.kind !== "folder" || step.after.kind === "folder") continue;
    if (readdirSync(path).every((name) => steps.get(join(path, name))?.after.kind === "absent")) continue;
    steps.delete(path);
    if (step.after.kind !== "absent") blocked.push(step);
  }

  function provideFolder(path: string): boolean {
    const step = steps.get(path);
    const state = step?.after ?? capture(store, path);
    if (state.kind !== "absent") return state.kind === "folder";
    if (step?.before.kind === "folder") return steps.delete(path) && provideFolder(dirname(path));
    if (step || !provideFolder(dirname(path))) return false;
    steps.set(path, { path: displayPath(project, path), before: state, after: { kind: "folder", mode: 0o755 } });
    return true;
  }

  for (const [path, step] of ordered) {
    if (!steps.has(path) || step.after.kind === "absent" || provideFolder(dirname(path))) continue;
    steps.delete(path);
    blocked.push(step);
  }
  return { steps: [...steps.values()], blocked };
}

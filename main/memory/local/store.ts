// The local store's operations. They run in the worker, and each takes the project's folder first.
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import type { Usage } from "../../protocol/messages.ts";
import type { MemoryPage } from "../../protocol/methods/memory.ts";
import { addSpent, tokensOf } from "../../protocol/spending.ts";
import { readIfPresent, saveAtomically } from "../../system/files.ts";
import { digest } from "../project.ts";
import { MemoryFolder } from "./folder.ts";
import type { LocalState, Reading, StoredMemory } from "./state.ts";

type Draft = Omit<StoredMemory, "id">;

const folders = new Map<string, MemoryFolder>();

function folderAt(path: string): MemoryFolder {
  const folder = folders.get(path) ?? new MemoryFolder(path);
  folders.set(path, folder);
  return folder;
}

export function search(path: string, query: string, limit: number): MemoryPage {
  const { state, index } = folderAt(path);
  const found = query ? index.search(state.memories, query, limit) : state.memories.toReversed();
  return { items: found.slice(0, limit), total: found.length };
}

/** The summary, and the newest `limit` of the memories that it does not cover. */
export function overview(path: string, limit: number) {
  const { state, summaryPath } = folderAt(path);
  const { memories, forgotten: _, ...progress } = state;
  const summary = new TextDecoder().decode(readIfPresent(summaryPath)).trim();
  const uncovered = memories.filter((memory) => !(summary && memory.summarised));
  return { ...progress, total: memories.length, summary, uncovered: uncovered.reverse().slice(0, limit) };
}

/** Resolves to how many were new. */
export async function add(path: string, drafts: Draft[]): Promise<number> {
  let added: StoredMemory[] = [];
  await folderAt(path).change(({ memories }) => {
    added = unknownAmong(drafts, memories);
    return { memories: [...memories, ...added] };
  });
  return added.length;
}

/** Saves what was found in a stretch of a conversation. False if the user has deleted something since `forgotAt`. */
export async function learn(path: string, forgotAt: number, id: string, reading: Reading, drafts: Draft[]) {
  let isCurrent = false;
  await folderAt(path).change((state) => {
    isCurrent = state.forgotAt === forgotAt;
    if (!isCurrent) return {};
    const wanted = drafts.filter(({ text }) => !state.forgotten.includes(digest(essence(text))));
    const memories = [...state.memories, ...unknownAmong(wanted, state.memories)];
    return { memories, read: { ...state.read, [id]: reading } };
  });
  return isCurrent;
}

/** `newestId` is the last memory that the summary's author could see. */
export function saveSummary(path: string, forgotAt: number, summary: string, newestId: string): Promise<void> {
  const folder = folderAt(path);
  return folder.change(async ({ memories, ...state }) => {
    if (state.forgotAt !== forgotAt) return {};
    await saveAtomically(folder.summaryPath, `${summary}\n`, 0o600);
    const newest = memories.findIndex(({ id }) => id === newestId);
    return { memories: memories.map((memory, index) => ({ ...memory, summarised: index <= newest })) };
  });
}

/** Without `text`, deletes the memory. Either way the old words leave the summary, and are not learned again. */
export function rewrite(path: string, id: string, text?: string): Promise<void> {
  const folder = folderAt(path);
  return folder.change((state) => {
    const old = state.memories.find((memory) => memory.id === id);
    if (!old) throw new Error("That memory no longer exists.");
    rmSync(folder.summaryPath, { force: true });
    const now = Date.now();
    const edited: StoredMemory[] = text ? [{ ...old, text, origin: "edited" }] : [];
    return {
      memories: state.memories.flatMap((memory) => (memory === old ? edited : [memory])),
      forgotten: [...state.forgotten, digest(essence(old.text))],
      forgotAt: now,
      read: { ...state.read, ...(old.conversationId && { [old.conversationId]: { upTo: now } }) },
    };
  });
}

export function clear(path: string): Promise<void> {
  const folder = folderAt(path);
  return folder.change(() => {
    rmSync(folder.summaryPath, { force: true });
    const now = Date.now();
    return { memories: [], read: {}, forgotAt: now, clearedAt: now, lastError: undefined };
  });
}

export function charge(path: string, usage: Usage): Promise<void> {
  const added = { tokens: tokensOf(usage), cost: usage.cost ?? null };
  return folderAt(path).change(({ spent }) => ({ spent: addSpent(spent, added) }));
}

/** Records how a pass ended, and counts a failure against each conversation in `failed`. */
export function finishPass(path: string, lastError: LocalState["lastError"], failed: string[]): Promise<void> {
  return folderAt(path).change(({ read }) => {
    const counted = failed.map((id) => [id, { upTo: 0, ...read[id], failures: (read[id]?.failures ?? 0) + 1 }]);
    return { lastError, read: { ...read, ...Object.fromEntries(counted) } };
  });
}

function unknownAmong(drafts: Draft[], memories: StoredMemory[]): StoredMemory[] {
  const known = new Set(memories.map(({ text }) => essence(text)));
  return drafts
    .filter(({ text }) => !known.has(essence(text)) && known.add(essence(text)))
    .map((draft) => ({ id: randomBytes(8).toString("hex"), ...draft }));
}

function essence(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[.。]$/, "");
}

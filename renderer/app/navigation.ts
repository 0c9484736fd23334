import { request } from "../host/client.ts";
import { createStore, savedStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { isQuickPrompt } from "./page.ts";

export interface Selection {
  project: string;
  /** Null for a conversation that will be created by its first message. */
  conversationId: string | null;
}

function isSelection(saved: unknown): boolean {
  const { project, conversationId } = Object(saved);
  return typeof project === "string" && (conversationId === null || typeof conversationId === "string");
}

const savedSelection = (name: string) => savedStore<Selection | null>(name, null, isSelection);

export const selection = savedSelection(isQuickPrompt ? "quick.selection" : "selection");

export function projectInMainWindow(): string | undefined {
  return savedSelection("selection").get()?.project;
}

/** Changes whenever the composer should take the keyboard. */
export const composerFocusRequests = createStore(0);

export function focusComposer(): void {
  composerFocusRequests.set(composerFocusRequests.get() + 1);
}

/** Without a conversation, a project that is already in view stays as it is. */
export function select(project: string, conversationId?: string | null): void {
  if (conversationId === undefined && selection.get()?.project === project) return;
  selection.set({ project, conversationId: conversationId ?? null });
  focusComposer();
}

export function startConversation(): void {
  const current = selection.get();
  if (current) select(current.project, null);
}

/** One bad path does not keep the others from opening. */
export async function openFolders(paths: string[]): Promise<void> {
  for (const path of paths) {
    await request("projects.open", { path }).then((project) => select(project.path), showError);
  }
}

export function pickFolders(): void {
  request("desktop.pickFolders", {}).then(openFolders, showError);
}

export async function closeProject(path: string): Promise<void> {
  await request("projects.close", { path });
  if (selection.get()?.project !== path) return;
  const [next] = await request("projects.list", {});
  selection.set(next ? { project: next.path, conversationId: null } : null);
}

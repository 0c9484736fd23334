import type { Params } from "../../main/protocol/methods/index.ts";
import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";

export type WorktreeChoice = Required<Pick<Params<"worktrees.start">, "project" | "base" | "copy" | "setup">>;

/** For the next conversation of one project. */
export const worktreeChoice = createStore<WorktreeChoice | null>(null);
export const isMakingWorktree = createStore(false);

/** Creates a conversation, in a worktree if the user chose one. */
export async function createAsChosen(params: Params<"conversations.create">): Promise<{ id: string }> {
  const choice = worktreeChoice.get();
  if (choice?.project !== params.project) return request("conversations.create", params);
  isMakingWorktree.set(true);
  const created = await request("worktrees.start", { ...params, ...choice }).finally(() => isMakingWorktree.set(false));
  worktreeChoice.set(null);
  return created;
}

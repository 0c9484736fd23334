import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";

export interface Removal {
  name: string;
  /** What the button says. */
  verb: string;
  perform(): Promise<unknown>;
}

/** The removal that waits for the user's word. */
export const pendingRemoval = createStore<Removal | null>(null);

export function askToRemove(name: string): void {
  pendingRemoval.set({ name, verb: "Remove", perform: () => request("worktrees.remove", { name }) });
}

/** Archives or deletes a conversation, after showing what is at risk if its worktree would go with it. */
export async function leaveConversation(id: string, verb: string, perform: Removal["perform"]): Promise<void> {
  const name = await request("worktrees.leavingWith", { id });
  if (name === null) await perform();
  else pendingRemoval.set({ name, verb, perform });
}

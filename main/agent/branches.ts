import type { Entry } from "../protocol/entries.ts";
import { UsageError } from "../protocol/errors.ts";
import type { Transcript } from "./transcript.ts";

/** The branch up to, and without, one of the user's messages. */
export function before(branch: readonly Entry[], messageId: string): Entry[] {
  const at = branch.findIndex(({ id, type }) => id === messageId && type === "user");
  if (at === -1) throw new UsageError("That message is not in this version of the conversation.");
  return branch.slice(0, at);
}

/** Goes on from another place. The line that is left stays in the log, and the new one says how to get back to it. */
export function moveTo(transcript: Transcript, branch: Entry[]): void {
  const left = transcript.lastStoredId;
  if (left === null) return;
  const choices = transcript.state.entries.findLast((entry) => entry.type === "choices");
  // Switching to and fro would otherwise pile up one marker on another.
  const kept = branch.slice(0, branch.findLastIndex(({ type }) => type !== "branch" && type !== "choices") + 1);
  const ways = branch.slice(kept.length).flatMap((entry) => (entry.type === "branch" ? entry.others : []));
  transcript.branchOff(kept, { type: "branch", others: [...ways.filter((id) => !isOn(transcript, id)), left] });
  // An older, looser approval mode must not come back with the older messages.
  if (!choices) return;
  const { id: _id, parentId: _parentId, at: _at, ...current } = choices;
  transcript.append(current);
}

function isOn(transcript: Transcript, id: string): boolean {
  return transcript.state.entries.some((entry) => entry.id === id);
}

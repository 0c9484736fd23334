import type { Entry } from "./entries.ts";

/** A notice of something that the user did, such as "restarted job 1", worded for each of its two readers. */
export function userDid(deed: string): { text: string; forModel: string } {
  return { text: `You ${deed}.`, forModel: `The user ${deed}.` };
}

/** What the model reads of a notice, if anything. */
export function noticeForModel(entry: Entry): string | undefined {
  if (entry.type !== "notice" || !entry.forModel) return undefined;
  return entry.forModel === true ? entry.text : entry.forModel;
}

import * as z from "zod";
import type { FileDiff } from "../views/diff.ts";
import { conversationId } from "./conversations.ts";
import { returning } from "./define.ts";

/** `uncertain` is a change that either the agent or the user can have made. */
export const changeSource = z.enum(["edit", "bash", "eval", "mcp", "subagent", "user", "uncertain"]);

export type ChangeSource = z.infer<typeof changeSource>;

export interface ChangedFile {
  /** Relative to the project when inside it, otherwise absolute. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The old path of a renamed file. */
  from?: string;
  sources: ChangeSource[];
  added: number;
  removed: number;
  binary?: boolean;
  /** A symbolic link. Its diff shows where it points. */
  link?: boolean;
  /** Permission bits, when they changed. */
  mode?: { from: number; to: number };
  /** Why there is no diff and no way back, such as "ignored by git". */
  unsaved?: string;
  /** Changes whenever the diff does. */
  version: string;
}

export interface ChangeList {
  files: ChangedFile[];
  /** Sentences on what the list does not cover. */
  notes: string[];
}

/** The latest run of one test, lint or build command. */
export interface Evidence {
  command: string;
  kind: "test" | "lint" | "build";
  /** Absent when a pipe hid it. */
  exitCode?: number;
  at: number;
  /** Empty when the files are exactly as they were for the run. Null when that cannot be told. */
  changedSince: string[] | null;
}

const id = z.object({ id: conversationId });
/** `turn` is the last one that changed a file. */
const scoped = id.extend({ scope: z.enum(["turn", "conversation"]) });
const file = scoped.extend({ path: z.string() });

export const changeMethods = {
  "changes.list": returning<ChangeList>().takes(scoped),
  /** From the file as undo would leave it to the file as it is now. */
  "changes.diff": returning<{ diff: FileDiff; version: string }>().takes(file),
  /** Takes back one hunk of that diff, or all of it. Refused when `version` is out of date. `undo.redo` reverses it. */
  "changes.revert": returning().takes(file.extend({ version: z.string(), hunk: z.int().nonnegative().optional() })),
  /** Newest first. */
  "changes.evidence": returning<Evidence[]>().takes(id),
};

import * as z from "zod";
import type { FileDiff } from "../views/diff.ts";
import type { ChangeSource } from "./changes.ts";
import { conversationId } from "./conversations.ts";
import { returning } from "./define.ts";

export interface UndoFile {
  path: string;
  action: "revert" | "delete" | "restore";
  sources: ChangeSource[];
  /** Somebody else changed it too. Those changes stay, unless they overlap. */
  mixed?: boolean;
  /** It is left alone unless the user includes it. */
  question?: "overlap" | "uncertain";
  /** Only a part is in question. The rest is reverted in any case. */
  partly?: boolean;
}

export interface UndoPreview {
  files: UndoFile[];
  /** A line for each thing that cannot be undone. */
  irreversible: string[];
  /** Changes whenever the outcome would. */
  version: string;
}

export const UNDO_ACTIONS: Record<UndoFile["action"], string> = {
  revert: "Revert",
  delete: "Delete",
  restore: "Restore",
};

export const UNDO_QUESTIONS: Record<NonNullable<UndoFile["question"]>, string> = {
  overlap: "conflict: later changes overlap",
  uncertain: "uncertain origin: it may be your change",
};

const id = z.object({ id: conversationId });
/** Stays at a turn of which an undo has left files alone, instead of going one further back. */
const again = { again: z.boolean().optional() };
/** From one of the user's messages on. Without one, the last turn that changed a file. */
const range = id.extend({ entryId: z.string().optional(), ...again });
/** `include` has the paths with a question that are to be changed all the same. */
const decisions = { version: z.string().optional(), include: z.array(z.string()).default([]) };

export const undoMethods = {
  /** The conversations of a project that hold the latest change to undo, and the latest undo to redo. */
  "undo.latest": returning<{ undo?: string; redo?: string }>().takes(z.object({ project: z.string(), ...again })),
  "undo.preview": returning<UndoPreview>().takes(range),
  /** What undo would do to one file. Of a file that is partly in question, that part shows only if `included`. */
  "undo.diff": returning<FileDiff>().takes(range.extend({ path: z.string(), included: z.boolean().optional() })),
  /** Gives the sentences that say what happened. Refused when `version` is out of date. */
  "undo.apply": returning<string>().takes(
    range.extend({ ...decisions, what: z.enum(["files", "conversation", "both"]).default("files") }),
  ),
  /** When the undo or revert that can be redone took place. */
  "undo.redoable": returning<{ at: number } | null>().takes(id),
  "undo.previewRedo": returning<UndoPreview>().takes(id),
  "undo.redo": returning<string>().takes(id.extend(decisions)),
};

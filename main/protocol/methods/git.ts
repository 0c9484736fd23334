import * as z from "zod";
import { modelRef } from "../settings/providers.ts";
import type { FileDiff } from "../views/diff.ts";
import type { ChangedFile, ChangeList } from "./changes.ts";
import { conversationId } from "./conversations.ts";
import { returning } from "./define.ts";

/** A difference between the last commit and the working file. */
export interface UncommittedFile extends ChangedFile {
  /** How much of it the user has staged. */
  staged?: "all" | "part";
  conflicted?: boolean;
  submodule?: boolean;
  /** Git cannot be given this one by name, so it cannot be picked for a commit. */
  uncommittable?: boolean;
}

export interface UncommittedList extends ChangeList {
  files: UncommittedFile[];
  /** What the next commit would conclude. */
  concluding?: "merge" | "cherry-pick" | "revert";
}

/** Work that a revert took out of a file, and that can be put back. */
export interface Discarded {
  id: string;
  path: string;
}

const shownFile = { path: z.string(), version: z.string() };
const hunk = z.int().nonnegative();
const pick = z.object({ ...shownFile, part: z.union([z.enum(["all", "staged"]), z.array(hunk).min(1)]) });

export type CommitPick = z.infer<typeof pick>;

export type CommitOutcome =
  | { kind: "committed"; hash: string; subject: string; notes: string[] }
  | { kind: "failed"; output: string }
  | { kind: "cancelled" }
  /** Nothing was committed. Asking again with `token` among `accepted` goes past exactly these. */
  | { kind: "question"; about: "programs" | "content"; items: string[]; token: string };

const project = z.object({ project: z.string().min(1) });
/** The model of this conversation is told what was done. */
const told = project.extend({ conversationId: conversationId.nullish() });
/** With `branch`, against the commit at which the branch left its base. */
const compared = project.extend({ branch: z.boolean().optional() });
const picked = project.extend({ picks: z.array(pick) });

export const gitMethods = {
  "git.changes": returning<UncommittedList>().takes(compared),
  "git.diff": returning<{ diff: FileDiff; version: string }>().takes(compared.extend({ path: z.string() })),
  /** Takes one hunk, or all of the change, out of the working file. Refused when `version` is out of date. */
  "git.revert": returning().takes(told.extend({ ...shownFile, hunk: hunk.optional() })),
  /** The latest revert that has not been put back. */
  "git.discarded": returning<Discarded | null>().takes(project),
  "git.restore": returning().takes(told.extend({ id: z.string().regex(/^[\w-]+$/) })),
  /** `model` writes it when no model has the `smol` role. */
  "git.draftMessage": returning<string>().takes(picked.extend({ model: modelRef.optional() })),
  "git.commit": returning<CommitOutcome>().takes(
    picked.extend({
      ...told.shape,
      message: z.string().regex(/\S/, "Write a message"),
      accepted: z.array(z.string()).default([]),
    }),
  ),
  /** What the commit under way has printed so far. Null when there is none. */
  "git.progress": returning<string | null>().takes(project),
  /** Ends the commit or the draft that is under way. */
  "git.cancel": returning().takes(project),
};

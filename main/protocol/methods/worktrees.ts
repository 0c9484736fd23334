import * as z from "zod";
import { worktreeSettings } from "../settings/worktrees.ts";
import { conversationId, conversationMethods } from "./conversations.ts";
import { returning } from "./define.ts";

export interface WorktreeSummary {
  name: string;
  project: string;
  /** Where its conversations work: the project's counterpart in the worktree. */
  folder: string;
  branch: string;
  base: string;
  port: number;
  /** `kept` is removed, with a copy. */
  state: "present" | "kept" | "removed";
  copyPath: string;
}

export interface WorktreeOptions extends z.output<typeof worktreeSettings> {
  /** Local ones: the checked-out one first, then by their last commit. */
  branches: string[];
  /** Relative to the repository's top. A folder ends in a slash. */
  ignored: string[];
}

export interface Conflict {
  path: string;
  /** Git's words, for a conflict that is not about lines. */
  reason: string;
  regions: { line: number; target: string; worktree: string }[];
}

export interface MergePreview {
  target: string;
  /** Subjects, newest first. */
  commits: string[];
  hasUncommitted: boolean;
  files: { path: string; status: "added" | "modified" | "deleted" }[];
  conflicts: Conflict[];
  /** The target has been merged into the worktree, and that merge is not committed yet. */
  resolving: boolean;
  /** Why it cannot be merged now, conflicts aside. */
  obstacle?: { reason: string; paths: string[] };
  /** Repositories inside the worktree, which no commit can hold. */
  leftOut: string[];
  /** Stands for all of the above. */
  version: string;
}

/** What exists only in the worktree. */
export interface AtRisk {
  uncommitted: string[];
  ignored: string[];
  /** Subjects of the commits that its base lacks. */
  commits: string[];
  /** Folders that a package manager or compiler makes again. The copy leaves them out. */
  rebuildable: string[];
}

const worktreeName = z.string().regex(/^[a-z0-9][a-z0-9-]*$/);
const named = z.object({ name: worktreeName });
const merging = named.extend({ message: z.string(), version: z.string() });

export const worktreeMethods = {
  "worktrees.list": returning<WorktreeSummary[]>().takes(z.object({})),
  "worktrees.options": returning<WorktreeOptions>().takes(z.object({ project: z.string() })),
  /** A new conversation in a new worktree. It returns once the set-up command has begun. */
  "worktrees.start": returning<{ id: string }>().takes(
    conversationMethods["conversations.create"].params.extend({ base: z.string(), ...worktreeSettings.shape }),
  ),
  "worktrees.preview": returning<MergePreview>().takes(named),
  /** `message` is for the commit that takes the uncommitted work. */
  "worktrees.merge": returning().takes(merging),
  /** Merges the target into the worktree, and asks that conversation's agent to resolve the conflicts there. */
  "worktrees.handOver": returning().takes(merging.extend({ id: conversationId })),
  "worktrees.atRisk": returning<AtRisk>().takes(named),
  /** The worktree that archiving or deleting this conversation would remove. */
  "worktrees.leavingWith": returning<string | null>().takes(z.object({ id: conversationId })),
  "worktrees.remove": returning().takes(named),
  "worktrees.restore": returning().takes(named),
  /** Deletes a removed worktree's copy for good. Its branch stays. */
  "worktrees.discard": returning().takes(named),
};

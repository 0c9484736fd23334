import * as z from "zod";

const diffHunk = z.object({
  /** 1-based numbers of the hunk's first line in each version. */
  oldStart: z.number(),
  newStart: z.number(),
  /** Each starts with " ", "-" or "+", and has no line ending. */
  lines: z.array(z.string()),
  /** Set when the hunk adds or removes the newline that ends the file. */
  finalNewline: z.enum(["added", "removed"]).optional(),
});

const fileDiff = z.object({
  /** Relative to the project when inside it, otherwise absolute. */
  path: z.string(),
  status: z.enum(["added", "modified", "deleted"]),
  added: z.number(),
  removed: z.number(),
  hunks: z.array(diffHunk),
  /** Diff lines left out of a stored view. A view that awaits approval leaves out none. */
  omittedLines: z.number().optional(),
});

export const diffView = z.object({ kind: z.literal("diff"), files: z.array(fileDiff) });

/** Positions in `DiffView.files` and in that file's `hunks`. */
export const hunkRef = z.object({ file: z.int().nonnegative(), hunk: z.int().nonnegative() });

export type DiffHunk = z.infer<typeof diffHunk>;
export type FileDiff = z.infer<typeof fileDiff>;
export type DiffView = z.infer<typeof diffView>;
export type HunkRef = z.infer<typeof hunkRef>;

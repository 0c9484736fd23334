import * as z from "zod";
import { changeSource } from "../protocol/methods/changes.ts";

const unsavedCause = z.enum(["ignored", "large", "unreadable", "misnamed", "special", "limit", "git", "lost"]);

export type UnsavedCause = z.infer<typeof unsavedCause>;

export const UNSAVED: Record<UnsavedCause, string> = {
  ignored: "ignored, so no copy was kept",
  large: "over 16 MiB, so no copy was kept",
  unreadable: "could not be read",
  misnamed: "its name is not UTF-8",
  special: "not a regular file",
  limit: "beyond the limits of a checkpoint",
  git: "git's own state, such as commits, stays as it is",
  lost: "its saved copy is gone",
};

/** What is at one path. */
const fileState = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("absent") }),
  z.object({ kind: z.literal("file"), hash: z.string().regex(/^[0-9a-f]{64}$/), mode: z.int() }),
  z.object({ kind: z.literal("link"), target: z.string() }),
  z.object({ kind: z.literal("folder"), mode: z.int() }),
  z.object({ kind: z.literal("unsaved"), cause: unsavedCause }),
]);

/** `path` is relative to the project when inside it, otherwise absolute. */
export const step = z.object({ path: z.string(), before: fileState, after: fileState });
export const change = step.extend({ source: changeSource });

export type FileState = z.infer<typeof fileState>;
export type Step = z.infer<typeof step>;
export type Change = z.infer<typeof change>;

export const ABSENT: FileState = { kind: "absent" };

export function unsaved(cause: UnsavedCause): FileState {
  return { kind: "unsaved", cause };
}

/** Modes aside. What was not saved cannot be shown to equal anything. */
export function sameContent(one: FileState, other: FileState): boolean {
  if (one.kind === "file") return other.kind === "file" && one.hash === other.hash;
  if (one.kind === "link") return other.kind === "link" && one.target === other.target;
  return one.kind === other.kind && one.kind !== "unsaved";
}

export function sameState(one: FileState, other: FileState): boolean {
  return sameContent(one, other) && modeIn(one) === modeIn(other);
}

export function modeIn(state: FileState): number | undefined {
  return "mode" in state ? state.mode : undefined;
}

export function permissionsOf({ mode }: { mode: number }): number {
  return mode & 0o7777;
}

export function reversed({ path, before, after }: Step): Step {
  return { path, before: after, after: before };
}

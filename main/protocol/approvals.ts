import * as z from "zod";
import { hunkRef } from "./views/diff.ts";
import type { ToolView } from "./views/index.ts";

/** What a call would do. Paths are absolute, with every link resolved. */
export type Effect =
  | { kind: "read"; path: string }
  | { kind: "write"; path: string }
  | CommandEffect
  /** `projectInterpreter` is a program in the project that would be started to run the code. */
  | { kind: "code"; language: string; projectInterpreter?: string }
  | { kind: "network"; url: string }
  /** A use of the memory backend that the user picked. */
  | { kind: "memory"; writes: boolean }
  /** Something that Belay cannot see into, such as a call to an MCP server. */
  | { kind: "opaque"; description: string };

export interface CommandEffect {
  kind: "command";
  command: string;
  cwd: string;
  host?: string;
  /** What earlier commands changed in this shell, such as PATH, so that a familiar name may run something else. */
  tainted?: string;
}

export type Action = "allow" | "ask" | "deny";

export interface Verdict {
  action: Action;
  /** A sentence for the user and the model. */
  reason: string;
  /** The setting or built-in rule that decided, for the log. */
  rule: string;
  critical?: boolean;
}

/** The verdict on one command within a line, at its UTF-16 offsets. */
export interface PartVerdict extends Verdict {
  start: number;
  end: number;
  /** It is critical, or asks because it reaches a secret or leaves the project. It must stay in view. */
  flagged: boolean;
}

/** A standing permission that the user gives from an approval. */
const grant = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("tool"), tool: z.string().min(1) }),
  z.object({ kind: z.literal("command"), match: z.string().trim().min(1), host: z.string().optional() }),
  /** A host that `fetch` may ask, with its port unless that is the usual one. */
  z.object({ kind: z.literal("fetch"), host: z.string().min(1) }),
  /** A file, or a folder without the secrets in it. It has no form in the settings, so it lasts one conversation. */
  z.object({ kind: z.literal("read"), path: z.string().min(1) }),
]);

export interface Decision extends Verdict {
  parts?: PartVerdict[];
  /** No part of it changes anything. */
  readOnly?: boolean;
  /** Grants that would spare this question next time. Empty when none can. */
  suggestions: Grant[];
  /** Saved in the settings, the suggestions would not count: the mode or a stricter rule overrides them. */
  conversationOnly?: boolean;
}

export interface Approval {
  id: string;
  callId: string;
  tool: string;
  /** The subagent that asks, if it is not the conversation's own model. */
  requester?: string;
  preview: ToolView;
  decision: Decision;
}

export const approvalAnswer = z.discriminatedUnion("choice", [
  z.object({
    choice: z.literal("once"),
    /** For `task`: its subagents run in `auto`. */
    unattended: z.boolean().optional(),
    rejectedHunks: z.array(hunkRef).optional(),
  }),
  z.object({
    choice: z.enum(["conversation", "always"]),
    grants: z.array(grant),
  }),
  z.object({ choice: z.literal("deny"), note: z.string().optional() }),
  /** To a question of the model's own. It allows nothing. */
  z.object({ choice: z.literal("reply"), text: z.string().min(1) }),
]);

export type Grant = z.infer<typeof grant>;
export type ApprovalAnswer = z.infer<typeof approvalAnswer>;

import type { Approval } from "./approvals.ts";
import type { Entry } from "./entries.ts";
import type { Queued, ReplyDelta } from "./messages.ts";
import type { ApprovalMode } from "./settings/approvals.ts";
import type { ToolView } from "./views/index.ts";

export type TurnOutcome = "finished" | "failed" | "stopped";

export interface Retry {
  attempt: number;
  maxAttempts: number;
  reason: string;
  /** Epoch milliseconds. */
  resumesAt: number;
}

/** The fields that change by plain replacement. */
export interface ConversationStatus {
  running: boolean;
  /** How the last turn of this process ended. */
  outcome: TurnOutcome | null;
  retry: Retry | null;
  /** `PROVIDER/ID`, or null while no model is set up. */
  model: string | null;
  approvalMode: ApprovalMode;
  /** In plan mode the gate lets only reading through. */
  planning: boolean;
  effort: string | null;
  compacting: boolean;
  approvals: Approval[];
  queued: Queued[];
}

export interface ConversationState extends ConversationStatus {
  id: string;
  project: string;
  /** The active branch, oldest first. */
  entries: Entry[];
  /** The reply that is streaming in, a whole part an item. */
  reply: ReplyDelta[];
  /** Calls that are planned or running, by call id. */
  liveCalls: Record<string, ToolView>;
}

export type ConversationEvent =
  | { type: "entry"; entry: Entry }
  /** The active branch is another one now: the first `kept` entries of the last, and then these. */
  | { type: "branch"; kept: number; entries: Entry[] }
  | { type: "delta"; delta: ReplyDelta }
  | { type: "replyDiscarded" }
  | { type: "call"; callId: string; view: ToolView }
  | { type: "status"; status: Partial<ConversationStatus> };

/** Until its choices are known, it has no model and asks about everything. */
export function idleConversation(id: string, project: string, entries: Entry[]): ConversationState {
  const choices = { model: null, approvalMode: "prompt", planning: false, effort: null } as const;
  const turn = { running: false, compacting: false, outcome: null, retry: null };
  return { id, project, entries, ...choices, ...turn, approvals: [], queued: [], reply: [], liveCalls: {} };
}

/** A subagent's id is its parent's, this mark and a part of its own. */
export const SUBAGENT_MARK = "_";

/** The conversation that the user has, for its own id or any subagent's. */
export function rootOf(id: string): string {
  return id.split(SUBAGENT_MARK)[0] as string;
}

/** The host and every client run this on the same events, and so hold the same state. */
export function reduceConversation(state: ConversationState, event: ConversationEvent): ConversationState {
  switch (event.type) {
    case "entry":
      return withEntry(state, event.entry);
    case "branch":
      return { ...state, entries: state.entries.slice(0, event.kept).concat(event.entries), reply: [], liveCalls: {} };
    case "delta":
      return { ...state, reply: withDelta(state.reply, event.delta) };
    case "replyDiscarded":
      return { ...state, reply: [] };
    case "call":
      return { ...state, liveCalls: { ...state.liveCalls, [event.callId]: event.view } };
    case "status":
      return { ...state, ...event.status };
  }
}

function withEntry(state: ConversationState, entry: Entry): ConversationState {
  const next = { ...state, entries: [...state.entries, entry] };
  if (entry.type === "assistant") return { ...next, reply: [] };
  if (entry.type !== "result") return next;
  const { [entry.callId]: _finished, ...liveCalls } = state.liveCalls;
  return { ...next, liveCalls };
}

function withDelta(reply: ReplyDelta[], delta: ReplyDelta): ReplyDelta[] {
  if (!reply.some((part) => part.index === delta.index)) return [...reply, delta];
  return reply.map((part) => (part.index === delta.index ? { ...part, text: part.text + delta.text } : part));
}

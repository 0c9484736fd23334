import type { ConversationEvent, ConversationState } from "./conversation.ts";
import type { MethodName } from "./methods/index.ts";
import type { TerminalEvent, TerminalSnapshot } from "./terminals.ts";

export type AppEvent =
  /** What this method returned earlier is out of date. */
  | { type: "stale"; method: MethodName }
  /** Bring a project into view, as after `belay FOLDER`. */
  | { type: "show"; project: string; conversationId?: string };

/** The approvals that one conversation now waits for, by their tools. */
export interface WaitingEvent {
  conversationId: string;
  project: string;
  tools: string[];
  /** Some window shows the conversation. */
  inView: boolean;
}

/** What a client can subscribe to. The `app` and `waiting` topics have the id "". */
export interface Topics {
  app: { snapshot: null; event: AppEvent };
  waiting: { snapshot: null; event: WaitingEvent };
  conversation: { snapshot: ConversationState; event: ConversationEvent };
  terminal: { snapshot: TerminalSnapshot; event: TerminalEvent };
}

export type TopicName = keyof Topics;

/** Update 0 is the snapshot; each later one holds the events of one frame. */
export type Update<Name extends TopicName> =
  { sequence: 0; snapshot: Topics[Name]["snapshot"] } | { sequence: number; events: Topics[Name]["event"][] };

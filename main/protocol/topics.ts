import type { ConversationEvent, ConversationState } from "./conversation.ts";
import type { MethodName } from "./methods/index.ts";
import type { TerminalEvent, TerminalSnapshot } from "./terminals.ts";

/** What this method returned earlier is out of date. */
export interface AppEvent {
  type: "stale";
  method: MethodName;
}

/** A conversation began or ended a turn, or what it waits for changed. */
export interface ActivityEvent extends Pick<ConversationState, "id" | "project" | "running" | "outcome"> {
  /** The tools whose calls wait for the user. */
  waiting: string[];
}

/** What a client can subscribe to. The `app` and `activity` topics have the id "". */
export interface Topics {
  app: { snapshot: null; event: AppEvent };
  activity: { snapshot: null; event: ActivityEvent };
  conversation: { snapshot: ConversationState; event: ConversationEvent };
  terminal: { snapshot: TerminalSnapshot; event: TerminalEvent };
}

export type TopicName = keyof Topics;

/** Update 0 is the snapshot; each later one holds the events of one frame. */
export type Update<Name extends TopicName> =
  { sequence: 0; snapshot: Topics[Name]["snapshot"] } | { sequence: number; events: Topics[Name]["event"][] };

import type { NewEntry } from "../protocol/entries.ts";
import type { Plan, Tool, ToolOutput } from "./tool.ts";

/** What one feature adds to one conversation. */
export interface Toolkit {
  /** Asked at the start of each turn. A change in names or descriptions breaks the provider's cache. */
  tools(signal?: AbortSignal): Tool[] | Promise<Tool[]>;
  /** Tools that the user reaches from the composer, without a model. */
  forUser?: Tool[];
  /** Sections for the system prompt. Asked along with the tools, and a change costs the same. */
  instructions?(signal?: AbortSignal): string[] | Promise<string[]>;
  /** The user's message is in the log, and the first request waits for this. */
  beforeTurn?(turn: TurnHandle): void | Promise<void>;
  /** Stands around each call that has been allowed, and must run it once. */
  aroundCall?(call: CallInfo, run: () => Promise<ToolOutput>): Promise<ToolOutput>;
  /** However the turn went. It counts as running until this is done. */
  afterTurn?(turn: TurnHandle): void | Promise<void>;
  /** The conversation is idle and out of sight: let go of whatever can be had again. */
  rest?(): void;
  close?(): void | Promise<void>;
}

export interface CallInfo extends Pick<Plan, "effects" | "preview"> {
  tool: string;
  /** The policy found that it changes nothing. */
  readOnly?: boolean;
}

export interface TurnHandle {
  signal: AbortSignal;
  append(entry: NewEntry<"context" | "notice">): void;
}

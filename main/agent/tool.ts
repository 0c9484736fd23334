import type { ZodType } from "zod";
import type { Effect } from "../protocol/approvals.ts";
import type { ImagePart } from "../protocol/messages.ts";
import type { HunkRef } from "../protocol/views/diff.ts";
import type { ToolView } from "../protocol/views/index.ts";

/** A tool never asks and never acts by itself: it returns a plan, and only the gate runs plans. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** Shown to a model that sends fields which it knows from other agents' tools. */
  example?: Input;
  input: ZodType<Input>;
  /** The JSON Schema to offer, where it does not come from `input`. */
  parameters?: Record<string, unknown>;
  /** Neighbouring read-only calls of one reply run at the same time. */
  readOnly?: boolean;
  /** Works out what the call would do, and changes nothing. The message of what it throws goes to the model. */
  plan(input: Input, context: ToolContext): Promise<Plan>;
}

interface ToolContext {
  signal: AbortSignal;
  takesImages: boolean;
}

export interface Plan {
  effects: Effect[];
  preview: ToolView;
  /** The tool whose rules apply, when all that is left of the call is that tool's work. */
  judgedAs?: string;
  /** A call that would do all that this one does. If that needs no approval, neither does this. */
  freeAs?: { tool: string; effects: Effect[] };
  /** Asked after the user has approved. False means that the world has moved on: the gate plans and asks anew. */
  isCurrent?(): Promise<boolean>;
  /** On abort, settles promptly with the output so far. */
  run(context: RunContext): Promise<ToolOutput>;
}

export interface RunContext {
  callId: string;
  /** The user chose "Run unattended". */
  unattended?: boolean;
  signal: AbortSignal;
  /** Hunks of a diff preview that the user unticked. */
  rejectedHunks: readonly HunkRef[];
  /** Replaces what the window shows while the call runs. */
  show(view: ToolView): void;
}

export interface ToolOutput {
  /** What the model reads. */
  text: string;
  images?: { mediaType: ImagePart["mediaType"]; bytes: Uint8Array }[];
  /** `ok` unless given. `interrupted` is for a call that Stop cut short. */
  status?: "ok" | "error" | "interrupted";
  /** What the window keeps; the preview unless given. */
  view?: ToolView;
  /** The tool has applied the output limits itself, so the gate leaves the text alone. */
  bounded?: boolean;
  /** The call goes on with this, as after a redirect. The gate judges it like any other plan. */
  next?: Plan;
}

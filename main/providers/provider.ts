import type { ContentPart, ImagePart, ReplyDelta, ReplyPart, ToolSpec, Usage } from "../protocol/messages.ts";
import type { ModelInfo } from "../protocol/methods/providers.ts";

export interface ToolResult {
  callId: string;
  content: ContentPart[];
  isError: boolean;
}

/**
 * No message is empty, call ids are unique, and each assistant message with calls is followed by one `results`
 * message that answers them all, in order. Reasoning and `native` data appear only where they may be replayed.
 * A message keeps its identity from one request to the next, so its wire form can be cached.
 */
export type ModelMessage =
  | { role: "user"; content: ContentPart[] }
  | { role: "assistant"; parts: ReplyPart[] }
  | { role: "results"; results: ToolResult[] };

export interface ModelRequest {
  /** The id within the provider. */
  model: string;
  system: string;
  tools: ToolSpec[];
  messages: ModelMessage[];
  /** The user's pick for this conversation, which overrides the settings. */
  effort?: string;
  /** The same for every request of a conversation. */
  cacheKey: string;
  /** Base64. */
  loadImage(image: ImagePart): string;
}

export interface Reply {
  parts: ReplyPart[];
  /** `end` covers a reply that ends in calls; `pause` asks for the request to be sent again. */
  stop: "end" | "length" | "pause" | "refusal";
  usage?: Usage;
}

export interface Provider {
  /** Resolves only after the server's own end-of-reply event. Never retries. Throws `ProviderError` or the abort reason. */
  stream(request: ModelRequest, onDelta: (delta: ReplyDelta) => void, signal: AbortSignal): Promise<Reply>;
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
}

/** Its message says what happened and what the user can do. */
export class ProviderError extends Error {
  constructor(
    message: string,
    /** Only `transient` is worth another try; `overflow` means the context is too long. */
    readonly kind: "transient" | "overflow" | "permanent",
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function isOverflow(error: unknown): error is ProviderError {
  return error instanceof ProviderError && error.kind === "overflow";
}

/** A `PROVIDER/ID` reference, resolved against the settings. */
export interface Model {
  ref: string;
  id: string;
  provider: Provider;
  takesImages: boolean;
  /** In tokens, where it is known. */
  contextWindow?: number;
  effort?: string;
  /** In US dollars. */
  costOf?(usage: Usage): number | undefined;
}

export function priced(model: Model, usage: Usage | undefined): Usage | undefined {
  return usage && { ...usage, cost: model.costOf?.(usage) };
}

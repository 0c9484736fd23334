export type Api = "anthropic" | "openai-responses" | "openai-chat";

/** Request bodies are whatever the client under test sent. */
// biome-ignore lint/suspicious/noExplicitAny: checking their shape is this server's job
export type Json = any;

interface ScriptedCall {
  name: string;
  input?: unknown;
  /** Sent as is, in place of `input`. */
  arguments?: string;
  id?: string;
}

export type Fault =
  /** Answers with this status. Without `body`, the API's own error shape is sent. */
  | {
      type: "status";
      status: number;
      headers?: Record<string, string>;
      body?: unknown;
      message?: string;
      code?: string;
    }
  /**
   * Each of these sends the step's content (or only its first `after` events) and never the end of the reply.
   * `drop` destroys the socket, `close` ends the body cleanly, `pings` sends comments for ever, `error` sends an error event.
   */
  | { type: "drop" | "close"; after?: number }
  | { type: "pings"; after?: number; everyMs?: number }
  | { type: "error"; after?: number; message?: string; code?: string }
  /** The API's context overflow error: always, or only for a body over `maxBytes`. */
  | { type: "overflow"; maxBytes?: number };

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  calls?: ScriptedCall[];
  stop?: "end" | "length" | "pause" | "refusal";
  /** Characters in each delta. By default a part comes in one. */
  chunkSize?: number;
  chunkDelayMs?: number;
  usage?: Partial<TokenCounts>;
  fault?: Fault;
  /** Events to send verbatim in place of the above, for a server's dialect. */
  events?: Json[];
}

interface TokenCounts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export type Step = string | ScriptedReply | ((request: RecordedRequest) => Step | Promise<Step>);

export interface RecordedMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  calls?: { id: string; name: string; arguments: string }[];
  callId?: string;
  /** Only Anthropic's format carries this. */
  isError?: boolean;
  /** How many images the message holds, if any. */
  images?: number;
}

export interface RecordedRequest {
  readonly api: Api;
  readonly raw: string;
  readonly body: Json;
  readonly headers: Record<string, string | string[] | undefined>;
  readonly model: string;
  readonly system: string;
  readonly tools: string[];
  readonly messages: RecordedMessage[];
  /** The tool results after the last assistant message. */
  readonly results: string[];
  readonly lastResult: string;
  readonly lastUserText: string;
}

export interface ModelOptions {
  /** `false` skips every check, for benchmarks. */
  strict?: boolean;
  /** `false` leaves `requests` empty, so that a long benchmark holds no bodies. */
  record?: boolean;
  /** Larger bodies get the API's overflow error, and use up no step. */
  maxBodyBytes?: number;
  /** Any other key gets 401. By default all are accepted. */
  apiKey?: string;
  models?: string[];
  /** Whether Chat Completions demands or refuses `reasoning_content` on earlier calls. By default either will do. */
  reasoningField?: "required" | "rejected";
  port?: number;
}

/** A reply with its ids and counts filled in. */
export interface Turn extends Pick<ScriptedReply, "text" | "reasoning" | "stop"> {
  id: string;
  calls: { id: string; name: string; arguments: string }[];
  usage: TokenCounts;
  chunks(text: string): string[];
}

export interface Server extends ModelOptions {
  /** Makes one server's signatures foreign to another. */
  secret: string;
}

export interface WireFormat {
  read(body: Json): { system: string; tools: string[]; messages: RecordedMessage[] };
  /** Throws the reason why the real API would refuse the request. */
  check(body: Json, server: Server): void;
  /** `content` stops just after the last delta; `ending` holds the rest. */
  events(turn: Turn, request: RecordedRequest, server: Server): { content: Json[]; ending: Json[] };
  error(status: number, message: string, code?: string): Json;
  errorEvent(message: string, code?: string): Json;
  overflow: { message: string; code?: string };
}

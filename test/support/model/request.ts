import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { responses } from "./responses.ts";
import type { Api, Json, RecordedRequest, WireFormat } from "./types.ts";

export const FORMATS: Record<Api, WireFormat> = { anthropic, "openai-responses": responses, "openai-chat": chat };

/** Decodes and parses only when asked, so that a benchmark does not time the server. */
export class LazyRequest implements RecordedRequest {
  #chunks: Buffer[];
  #raw?: string;
  #body?: Json;
  #content?: ReturnType<WireFormat["read"]>;

  constructor(
    readonly api: Api,
    readonly headers: RecordedRequest["headers"],
    chunks: Buffer[],
  ) {
    this.#chunks = chunks;
  }

  get raw() {
    this.#raw ??= Buffer.concat(this.#chunks.splice(0)).toString();
    return this.#raw;
  }
  get body() {
    this.#body ??= JSON.parse(this.raw);
    return this.#body;
  }
  get model() {
    return this.body.model;
  }
  get system() {
    return this.#read().system;
  }
  get tools() {
    return this.#read().tools;
  }
  get messages() {
    return this.#read().messages;
  }
  get results() {
    const recent = this.messages.slice(this.messages.findLastIndex((message) => message.role === "assistant") + 1);
    return recent.filter((message) => message.role === "tool").map((message) => message.text);
  }
  get lastResult() {
    return this.messages.findLast((message) => message.role === "tool")?.text ?? "";
  }
  get lastUserText() {
    return this.messages.findLast((message) => message.role === "user")?.text ?? "";
  }

  #read() {
    this.#content ??= FORMATS[this.api].read(this.body);
    return this.#content;
  }
}

import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../../protocol/errors.ts";
import type { MemoryItem, MemoryPage, MemoryStatus } from "../../protocol/methods/memory.ts";
import { JsonFile } from "../../storage/json-file.ts";
import { within } from "../../system/waiting.ts";
import type { Caller, Memory, MemoryServices, NewMemory, Opening } from "../backend.ts";
import { digest } from "../project.ts";
import { counted, dialogue, lineOf, transcriptOf, withinTokens } from "../text.ts";
import { redactAll, redactMemories } from "../worker.ts";
import { Bank } from "./bank.ts";
import { type Call, HindsightError } from "./client.ts";
import type { Parcel } from "./outbox.ts";
import { type HindsightServer, PATIENCE_MS } from "./server.ts";
import { excerptOf } from "./transcripts.ts";

/** The server refuses a query of over 500 tokens, by a count of its own. */
const QUERY_TOKENS = 250;
/** A conversation that has been quiet for this long counts as ended. */
const QUIET_MS = 5 * 60_000;
const STAYS_QUEUED = "What is to be retained is queued, and will be sent later.";

const spans = z.array(z.object({ from: z.number(), to: z.number(), server: z.string() }));

/** Memories on a Hindsight server. */
export class HindsightMemory implements Memory {
  /** When the user last removed or rewrote something. Nothing said before then is sent again, or it would return. */
  readonly #forgotAt: JsonFile<number>;
  /** By conversation: a recall that came too late for one turn serves the next. */
  readonly #late = new Map<string, Promise<MemoryItem[]>>();

  constructor(
    private readonly services: MemoryServices,
    private readonly key: string,
    private readonly server: HindsightServer,
  ) {
    this.#forgotAt = new JsonFile(join(services.home, "memory", "hindsight", `${key}.json`), 1, z.number(), 0);
  }

  async opening(prompt: string, { conversationId }: Caller, signal: AbortSignal): Promise<Opening | undefined> {
    this.server.releaseHeld();
    this.server.deliverSoon();
    if (!this.#settings.autoRecall) return undefined;
    const query = await this.#queryFrom(prompt);
    const recalling = this.#late.get(conversationId) ?? this.#search(query, (call) => this.server.call(call));
    this.#late.delete(conversationId);
    const items = await within(PATIENCE_MS, recalling, signal);
    if (!items) {
      this.#late.set(conversationId, recalling);
      recalling.catch(() => this.#late.delete(conversationId));
      signal.throwIfAborted();
      throw this.server.silence();
    }
    const title = `Recalled ${counted(items.length)} from Hindsight`;
    return items.length > 0 ? { title, text: items.map(lineOf).join("\n") } : undefined;
  }

  /** Every turn goes into the queue, so that a crash loses none; only each Nth is sent at once. */
  async afterTurn(caller: Caller, from: number): Promise<void> {
    if (!this.#settings.autoRetain) return;
    // Turns taken under another backend or server are never sent.
    const server = this.server.id;
    const own = new JsonFile(join(caller.directory, "hindsight.json"), 1, spans, []);
    await own.update((before) => [...before.filter((span) => span.from !== from), { from, to: Date.now(), server }]);
    const forgotAt = this.#forgotAt.read();
    const said = dialogue(caller.entries()).filter(({ at }) => at > forgotAt);
    const all = own.read();
    const turns = all
      .filter((span) => span.server === server)
      .map((span) => said.filter(({ at }) => at >= span.from && at <= span.to))
      .filter((messages) => messages.length > 0);
    if (turns.length === 0) return;
    const name = [caller.conversationId, forgotAt, all[0]?.server !== server && server].filter(Boolean).join("-");
    const { documentId, messages, isDue } = excerptOf(name, turns, this.#settings);
    const [content = ""] = await this.#redact([transcriptOf(messages)]);
    const item = this.#item({ content, context: this.#settings.retainContext }, documentId, "learned", caller);
    if (!this.services.interactive) return void (await this.#sendNow([item], caller));
    await this.server.enqueue(this.key, { bank: this.#bank.id, items: [item] }, isDue ? 0 : QUIET_MS);
    this.server.deliver().catch((error) => caller.warn(`${messageOf(error)} ${STAYS_QUEUED}`));
  }

  async recall(text: string, signal?: AbortSignal): Promise<MemoryItem[]> {
    return this.#search(await this.#queryFrom(text), (call) => this.server.callIfAlive({ ...call, signal }));
  }

  async retain(memories: NewMemory[], caller: Caller): Promise<string> {
    const redacted = await redactMemories(memories, this.services.environment, await this.#token());
    const byId = new Map(redacted.map((memory) => [`note-${digest(this.key + memory.content)}`, memory]));
    const items = [...byId].map(([id, memory]) => this.#item(memory, id, "retained", caller));
    const delay = await this.#sendNow(items, caller);
    return delay ? `${delay} Do not repeat the call.` : `Sent ${counted(items.length)}. Indexing takes a moment.`;
  }

  async reflect(query: string, _caller: Caller, signal: AbortSignal): Promise<string> {
    const [question = ""] = await this.#redact([query]);
    void this.server.sendMissions(this.#bank.id);
    return this.server.callIfAlive({ ...this.#bank.reflect(question), signal });
  }

  async status(): Promise<MemoryStatus> {
    const { id, lastError } = this.server;
    const waiting = this.#queued().filter(({ isAccepted }) => !isAccepted);
    const stranded = waiting.filter(({ server }) => server !== id).length;
    return { place: this.#bank.id, waiting: waiting.length, stranded, lastError };
  }

  async list(query: string, limit: number): Promise<MemoryPage> {
    if (!query) return this.server.callIfAlive(this.#bank.list(limit));
    const items = await this.recall(query);
    return { items: items.slice(0, limit), total: items.length };
  }

  async edit(id: string, text: string): Promise<void> {
    const [redacted = ""] = await this.#redact([text]);
    await this.#forget(await this.server.call(this.#bank.curate(id, { text: redacted })));
  }

  async delete(id: string): Promise<void> {
    await this.#forget(await this.server.call(this.#bank.curate(id, { state: "invalidated" })));
  }

  async clear(): Promise<void> {
    const bank = this.#bank;
    let documents = await this.server.callIfAlive(bank.ownDocuments());
    await this.#forgotAt.update(Date.now);
    for (const slip of this.#queued()) this.server.outbox.remove(slip);
    while (documents.length > 0) {
      for (const id of documents) await this.server.call(bank.deleteDocument(id));
      const deleted = new Set(documents);
      documents = (await this.server.call(bank.ownDocuments())).filter((id) => !deleted.has(id));
    }
  }

  rebuild(): Promise<void> {
    const { server } = this;
    for (const slip of this.#queued()) if (!slip.isAccepted || slip.server === server.id) server.makeDue(slip);
    return server.deliver();
  }

  /** A queued transcript of the conversation that a memory came from would bring it back. */
  async #forget(conversationId: string | undefined): Promise<void> {
    await this.#forgotAt.update(Date.now);
    const { outbox } = this.server;
    for (const slip of this.#queued()) {
      const metadata = outbox.open(slip)?.items[0]?.metadata;
      if (metadata?.origin === "learned" && metadata.conversation === conversationId) outbox.remove(slip);
    }
  }

  /** Resolves to the reason, if they are still in the queue after a short wait. */
  async #sendNow(items: Parcel["items"], caller: Caller): Promise<string | undefined> {
    const slip = await this.server.enqueue(this.key, { bank: this.#bank.id, items }, 0);
    const failure = await within(this.server.patience, this.server.deliver()).catch(messageOf);
    const isQueued = this.server.outbox.open(slip) !== undefined;
    if (!failure && !isQueued) return undefined;
    const reason = `${failure ?? this.server.silence().message} ${STAYS_QUEUED}`;
    caller.warn(reason);
    // The failure may be that of an earlier retain.
    return isQueued ? reason : undefined;
  }

  /** Redacted before it is cut, since half a secret matches no rule. */
  async #queryFrom(text: string): Promise<string> {
    const [redacted = ""] = await this.#redact([text]);
    return withinTokens(redacted.trim().slice(0, this.#settings.recallMaxQueryChars), QUERY_TOKENS);
  }

  async #search(query: string, ask: (call: Call<MemoryItem[]>) => Promise<MemoryItem[]>): Promise<MemoryItem[]> {
    if (!/[\p{L}\p{N}]/u.test(query)) return [];
    return ask(this.#bank.recall(query)).catch((error) => {
      // Digits and hashes come to far more tokens than words do.
      const isTooLong = error instanceof HindsightError && error.status === 400 && Buffer.byteLength(query) > 500;
      if (!isTooLong) throw error;
      return ask(this.#bank.recall(withinTokens(query, QUERY_TOKENS / 2)));
    });
  }

  #item(memory: NewMemory, document_id: string, origin: MemoryItem["origin"], { conversationId }: Caller) {
    const metadata = { conversation: conversationId, origin };
    return { ...memory, document_id, timestamp: new Date().toISOString(), tags: [this.#bank.tag], metadata };
  }

  #queued() {
    return this.server.outbox.slips().filter(({ project }) => project === this.key);
  }

  async #redact(texts: string[]): Promise<string[]> {
    return redactAll(texts, this.services.environment, await this.#token());
  }

  /** A token that cannot be had must not keep anything out of the queue; the next request reports it. */
  #token(): Promise<string | undefined> {
    return this.server.client.token().catch(() => undefined);
  }

  get #bank(): Bank {
    return new Bank(this.#settings, this.key);
  }

  get #settings() {
    return this.services.settings().hindsight;
  }
}

import * as z from "zod";
import type { MemoryItem, MemoryPage } from "../../protocol/methods/memory.ts";
import type { HindsightSettings } from "../../protocol/settings/memory.ts";
import { bankPath, type Call } from "./client.ts";

const REFLECT_TIMEOUT_MS = 300_000;

const fact = z
  .object({
    id: z.coerce.string().default(""),
    text: z.string(),
    mentioned_at: z.string().nullish(),
    metadata: z.object({ conversation: z.string().optional(), origin: z.string().optional() }).nullish(),
  })
  .transform(
    ({ id, text, mentioned_at, metadata }): MemoryItem => ({
      id,
      text,
      at: Date.parse(mentioned_at ?? "") || undefined,
      origin: metadata?.origin === "retained" ? "retained" : "learned",
      conversationId: metadata?.conversation,
    }),
  );

/** The calls that concern one project's share of a bank. */
export class Bank {
  readonly id: string;
  /** On every write, whatever the scoping, so that a project can always be cleared by itself. */
  readonly tag: string;
  /** Plain `any` would let in every memory that has no tag. */
  readonly #filter: { tags: string[]; tags_match: "any_strict" } | undefined;

  constructor(
    private readonly settings: HindsightSettings,
    project: string,
  ) {
    const { bankIdPrefix, bankId, agentName, dynamicBankId, scoping } = settings;
    const hasOwnBank = dynamicBankId ?? scoping === "per-project";
    this.id = [bankIdPrefix, bankId || agentName || "belay", hasOwnBank && project].filter(Boolean).join("-");
    this.tag = `project:${project}`;
    this.#filter = hasOwnBank || scoping === "global" ? undefined : { tags: [this.tag], tags_match: "any_strict" };
  }

  recall(query: string): Call<MemoryItem[]> {
    const { recallBudget: budget, recallMaxTokens: max_tokens, recallTypes: types } = this.settings;
    return {
      method: "POST",
      path: bankPath(this.id, "/memories/recall"),
      body: { query, budget, max_tokens, types, ...this.#filter },
      answer: z.object({ results: z.array(fact) }).transform(({ results }) => results),
      ifMissing: [],
    };
  }

  reflect(query: string): Call<string> {
    return {
      method: "POST",
      path: bankPath(this.id, "/reflect"),
      body: { query, budget: this.settings.recallBudget, ...this.#filter },
      answer: z.object({ text: z.string() }).transform(({ text }) => text),
      ifMissing: "Nothing is remembered about this project yet.",
      timeoutMs: REFLECT_TIMEOUT_MS,
    };
  }

  list(limit: number): Call<MemoryPage> {
    const query = new URLSearchParams({ limit: String(limit), ...(this.#filter && this.#ownOnly()) });
    return {
      method: "GET",
      path: bankPath(this.id, `/memories/list?${query}`),
      answer: z.object({ items: z.array(fact), total: z.number() }),
      ifMissing: { items: [], total: 0 },
    };
  }

  /** The server deletes no single memory, but one that is invalidated is never recalled or listed again. Answers with its conversation. */
  curate(id: string, body: { text: string } | { state: "invalidated" }): Call<string | undefined> {
    const path = bankPath(this.id, `/memories/${encodeURIComponent(id)}`);
    return {
      method: "PATCH",
      path,
      body,
      answer: z.unknown().transform((memory) => fact.safeParse(memory).data?.conversationId),
    };
  }

  ownDocuments(): Call<string[]> {
    const documents = z.object({ items: z.array(z.object({ id: z.string(), tags: z.array(z.string()) })) });
    return {
      method: "GET",
      path: bankPath(this.id, `/documents?${new URLSearchParams(this.#ownOnly())}`),
      // A server too old to filter would list other projects' documents too.
      answer: documents.transform(({ items }) => items.flatMap(({ id, tags }) => (tags.includes(this.tag) ? id : []))),
      ifMissing: [],
    };
  }

  deleteDocument(id: string): Call<unknown> {
    return { method: "DELETE", path: bankPath(this.id, `/documents/${encodeURIComponent(id)}`), answer: z.unknown() };
  }

  #ownOnly() {
    return { tags: this.tag, tags_match: "any_strict" };
  }
}

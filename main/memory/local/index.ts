import { existsSync } from "node:fs";
import { join } from "node:path";
import reflectPrompt from "../../../resources/prompts/memory-reflect.md?raw";
import type { MemoryItem, MemoryPage, MemoryStatus } from "../../protocol/methods/memory.ts";
import type { Caller, Memory, MemoryServices, NewMemory, Opening } from "../backend.ts";
import { counted, lineOf, linesWithinTokens } from "../text.ts";
import { inWorker, redactAll, redactMemories } from "../worker.ts";
import { Learner } from "./learner.ts";

const RECALLED = 10;
const REFLECTED = 40;
const REFLECTION_TOKENS = 8000;
const MOST_IN_OPENING = 500;
const MATCHES_IN_OPENING = 5;
const FEW = 50;

/** Memories in Belay's own folder. */
export class LocalMemory implements Memory {
  readonly learner: Learner;
  readonly #folder: string;

  constructor(
    private readonly services: MemoryServices,
    key: string,
    /** Hears of each finished turn, to see that the background work gets done. */
    readonly afterTurn: () => Promise<void>,
  ) {
    this.#folder = join(services.home, "memory", "local", key);
    this.learner = new Learner(services, key, this.#folder);
  }

  async opening(prompt: string): Promise<Opening | undefined> {
    if (!existsSync(this.#folder)) return undefined;
    const budget = this.services.settings().memories.summaryInjectionTokenLimit;
    const { summary, uncovered, total } = await inWorker("overview", this.#folder, MOST_IN_OPENING);
    // Among many, the one that matters now may be in neither the summary nor the newest.
    const matches = total > FEW ? (await this.list(prompt.trim(), MATCHES_IN_OPENING)).items : [];
    const lines = [...new Set([...matches, ...uncovered].map(lineOf))];
    // These come first, so that a long summary cannot crowd them out.
    const listed = linesWithinTokens(lines.join("\n"), summary ? budget / 2 : budget);
    const text = linesWithinTokens([listed, summary].filter(Boolean).join("\n\n"), budget);
    const shown = listed.match(/^- /gm)?.length;
    const parts = [summary && "the project's summary", shown && counted(shown)].filter(Boolean);
    return text ? { title: `Recalled ${parts.join(" and ")}`, text } : undefined;
  }

  async recall(query: string): Promise<MemoryItem[]> {
    return (await this.list(query, RECALLED)).items;
  }

  async retain(items: NewMemory[], { conversationId }: Caller): Promise<string> {
    const drafts = (await redactMemories(items, this.services.environment)).map(({ content, context }) => ({
      text: content,
      context,
      at: Date.now(),
      origin: "retained" as const,
      conversationId,
    }));
    const added = await inWorker("add", this.#folder, drafts);
    this.services.onChange();
    return added > 0 ? `Saved ${counted(added)}.` : "Already remembered.";
  }

  async reflect(query: string, caller: Caller, signal: AbortSignal): Promise<string> {
    const [best, newest] = await Promise.all([this.list(query, REFLECTED), this.list("", REFLECTED)]);
    const lines = [...new Set([...best.items, ...newest.items].map(lineOf))];
    if (lines.length === 0) return "Nothing is remembered about this project yet.";
    const [question] = await redactAll([query], this.services.environment);
    const prompt = `<notes>\n${linesWithinTokens(lines.join("\n"), REFLECTION_TOKENS)}\n</notes>\n\n${question}`;
    return this.learner.ask(await caller.model(), reflectPrompt, prompt, signal).finally(this.services.onChange);
  }

  async status(): Promise<MemoryStatus> {
    const { spent, lastError, summary } = await inWorker("overview", this.#folder, 0);
    return { place: this.#folder, waiting: (await this.learner.unread()).length, spent, lastError, summary };
  }

  list(query: string, limit: number): Promise<MemoryPage> {
    return inWorker("search", this.#folder, query, limit);
  }

  async edit(id: string, text: string): Promise<void> {
    const [redacted] = await redactAll([text], this.services.environment);
    await inWorker("rewrite", this.#folder, id, redacted);
  }

  delete(id: string): Promise<void> {
    return inWorker("rewrite", this.#folder, id);
  }

  clear(): Promise<void> {
    return inWorker("clear", this.#folder);
  }

  rebuild(dueOnly: boolean): Promise<void> {
    return this.learner.run(dueOnly);
  }
}

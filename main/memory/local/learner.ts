import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import consolidatePrompt from "../../../resources/prompts/memory-consolidate.md?raw";
import extractPrompt from "../../../resources/prompts/memory-extract.md?raw";
import { complete } from "../../agent/complete.ts";
import { lastSetup } from "../../agent/setup.ts";
import type { Entry } from "../../protocol/entries.ts";
import { messageOf, UsageError } from "../../protocol/errors.ts";
import { MAX_MEMORY_LENGTH } from "../../protocol/methods/memory.ts";
import type { Model } from "../../providers/provider.ts";
import type { StoredConversation } from "../../storage/conversations/catalog.ts";
import { tryLock } from "../../system/lock.ts";
import type { MemoryServices } from "../backend.ts";
import { projectKey } from "../project.ts";
import { dialogue, lineOf, linesWithinTokens, listItems, type Message, recalledLines } from "../text.ts";
import { inWorker, redactAll } from "../worker.ts";
import { stretchesOf } from "./stretches.ts";

const HOUR_MS = 3_600_000;
const RETRY_DELAY_MS = 120_000;
const LOCK_POLL_MS = 100;
const MAX_FAILURES = 3;
const CONSOLIDATION_TOKENS = 20_000;
const NOTHING_FOUND = /^\W*(none\W*$|nothing (here|to|worth)\b)/i;

/** Leaves half of a small context for the instructions and the answer. */
function fitting({ contextWindow = Number.POSITIVE_INFINITY }: Model, tokens: number): number {
  return Math.min(tokens, contextWindow / 2);
}

/** The background work of one project: reads finished conversations one by one, then writes the summary. */
export class Learner {
  constructor(
    private readonly services: MemoryServices,
    private readonly key: string,
    private readonly folder: string,
  ) {}

  /** Conversations with messages that have not been read, oldest first. */
  async unread(): Promise<StoredConversation[]> {
    const { read, clearedAt } = await this.#overview();
    const oldest = Math.max(clearedAt, Date.now() - this.#settings.maxRolloutAgeDays * 24 * HOUR_MS);
    const own = await this.#conversations();
    return own.filter(({ id, updatedAt }) => updatedAt > oldest && read[id]?.finishedAt !== updatedAt).reverse();
  }

  async isDue(): Promise<boolean> {
    const { lastError } = await this.#overview();
    if (lastError && Date.now() - lastError.at < RETRY_DELAY_MS) return false;
    return (await this.#finished()).length > 0 || (await this.#summaryIsDue());
  }

  async run(dueOnly: boolean): Promise<void> {
    if (dueOnly && !(await this.isDue())) return;
    const unlock = tryLock(join(this.folder, "locks", "pass"));
    if (!unlock && dueOnly) return;
    // The user asked for this one, so it waits for the pass that is under way.
    if (!unlock) return sleep(LOCK_POLL_MS, undefined, { signal: this.services.closing }).then(() => this.run(false));
    try {
      await this.#pass(dueOnly);
    } finally {
      unlock();
      this.services.onChange();
    }
  }

  /** One answer, redacted, with its cost on the project's account. */
  async ask(model: Model, system: string, prompt: string, signal: AbortSignal): Promise<string> {
    const { text, usage } = await complete(model, { system, prompt, signal });
    if (usage) await inWorker("charge", this.folder, usage);
    return (await redactAll([text], this.services.environment)).join("");
  }

  async #pass(dueOnly: boolean): Promise<void> {
    const conversations = dueOnly ? await this.#finished() : await this.unread();
    const failed: string[] = [];
    let message: string | undefined;
    const note = (error: unknown) => {
      if (!this.#isWanted()) throw error;
      message = messageOf(error);
    };
    for (const conversation of conversations) {
      await this.#read(conversation).catch((error) => {
        note(error);
        failed.push(conversation.id);
      });
    }
    if (!dueOnly || (await this.#summaryIsDue())) await this.#consolidate().catch(note);
    await inWorker("finishPass", this.folder, message ? { message, at: Date.now() } : undefined, failed);
    if (message) throw new Error(message);
  }

  async #read({ id, updatedAt }: StoredConversation): Promise<void> {
    const { read, clearedAt, forgotAt } = await this.#overview();
    const { header, branch } = await this.services.conversations.logOf(id).read();
    // What a fork inherited is older than the fork, and is read in the conversation where it was said.
    let upTo = Math.max(read[id]?.upTo ?? 0, clearedAt, (header?.at ?? 0) - 1);
    // A model that was shown a memory may have put it in other words before the user deleted it.
    const echoesUntil = recalledLines(branch).length > 0 ? forgotAt : 0;
    const messages = dialogue(branch).filter(({ role, at }) => at > upTo && (role === "user" || at > echoesUntil));
    const model = await this.#modelFor(branch);
    const tokens = fitting(model, this.#settings.phase1InputTokenLimit);
    for (const { text, at } of stretchesOf(await this.#redacted(messages), tokens)) {
      const answer = await this.#askInBackground(model, extractPrompt, `<conversation>\n${text}\n</conversation>`);
      const drafts = listItems(answer)
        .filter((fact) => fact && fact.length <= MAX_MEMORY_LENGTH && !NOTHING_FOUND.test(fact))
        .map((fact) => ({ text: fact, at, origin: "learned" as const, conversationId: id }));
      upTo = at;
      if (!(await inWorker("learn", this.folder, forgotAt, id, { upTo }, drafts))) return;
      this.services.onChange();
    }
    await inWorker("learn", this.folder, forgotAt, id, { upTo, finishedAt: updatedAt }, []);
  }

  /** From the memories alone, never from the last summary, which is how a deleted one stays out. */
  async #consolidate(): Promise<void> {
    const { forgotAt } = await this.#overview();
    const { items } = await inWorker("search", this.folder, "", this.#settings.maxRawMemoriesForGlobal);
    if (!items[0]) return;
    const [latest] = await this.#conversations();
    const branch = latest ? (await this.services.conversations.logOf(latest.id).read()).branch : [];
    const model = await this.#modelFor(branch);
    const notes = linesWithinTokens(items.map(lineOf).join("\n"), fitting(model, CONSOLIDATION_TOKENS));
    const summary = await this.#askInBackground(model, consolidatePrompt, `<notes>\n${notes}\n</notes>`);
    if (!summary) throw new Error("The model gave an empty summary.");
    await inWorker("saveSummary", this.folder, forgotAt, summary, items[0].id);
  }

  /** Unless a model is set aside for this, a conversation goes only to the one that has seen it already. */
  #modelFor(branch: readonly Entry[]): Promise<Model> {
    const { modelRoles } = this.services.settings();
    const ref = modelRoles.smol ?? lastSetup(branch)?.model ?? modelRoles.default;
    if (!ref) throw new UsageError("Memory needs a model. Set modelRoles.smol.");
    return this.services.resolveModel(ref);
  }

  #askInBackground(model: Model, system: string, prompt: string): Promise<string> {
    if (!this.#isWanted()) throw new Error("Local memory was switched off.");
    return this.ask(model, system, prompt, this.services.closing);
  }

  async #redacted(messages: Message[]): Promise<Message[]> {
    const said = messages.map(({ text }) => text);
    const texts = await redactAll(said, this.services.environment);
    return messages.map((message, index) => ({ ...message, text: texts[index] ?? "" }));
  }

  async #finished(): Promise<StoredConversation[]> {
    const { read, lastError } = await this.#overview();
    // Not for good, since the cause may be a night without a network.
    const rests = (id: string) =>
      (read[id]?.failures ?? 0) >= MAX_FAILURES && lastError && Date.now() - lastError.at < 24 * HOUR_MS;
    return (await this.unread())
      .filter(({ id, updatedAt }) => this.#isOld(updatedAt) && !rests(id))
      .slice(-this.#settings.maxRolloutsPerStartup);
  }

  /** A retained memory opens conversations as it is, so it is no reason to hurry. */
  async #summaryIsDue(): Promise<boolean> {
    const { uncovered } = await this.#overview();
    return uncovered.some(({ origin, at }) => origin === "learned" || this.#isOld(at));
  }

  async #conversations(): Promise<StoredConversation[]> {
    const all = await this.services.conversations.list();
    const own = [...new Set(all.map(({ project }) => project))].filter((path) => projectKey(path) === this.key);
    return all.filter(({ project }) => own.includes(project));
  }

  #isOld(time: number): boolean {
    return Date.now() - Math.floor(time) >= this.#settings.minRolloutIdleHours * HOUR_MS;
  }

  #isWanted(): boolean {
    return !this.services.closing.aborted && this.services.settings().memory.backend === "local";
  }

  #overview() {
    return inWorker("overview", this.folder, this.#settings.maxRawMemoriesForGlobal);
  }

  get #settings() {
    return this.services.settings().memories;
  }
}

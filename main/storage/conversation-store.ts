import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import * as z from "zod";
import { SUBAGENT_MARK } from "../protocol/conversation.ts";
import type { Entry } from "../protocol/entries.ts";
import { UsageError } from "../protocol/errors.ts";
import { wordsOf } from "../protocol/text.ts";
import { ConversationLog, LOG_FILE } from "./conversation-log.ts";
import { readIfPresent } from "./files.ts";

const SUMMARY_FILE = "summary.json";
const TITLE_LENGTH = 80;

/** Spares the list from reading every log. It is made again from the log when missing or damaged. */
const summaryFile = z.object({ version: z.literal(1), project: z.string(), title: z.string() });

type Summary = Omit<z.infer<typeof summaryFile>, "version">;

export interface StoredConversation extends Summary {
  id: string;
  updatedAt: number;
}

/** The folders under `conversations/`, one a conversation. */
export class ConversationStore {
  readonly #root: string;
  readonly #listed = new Map<string, StoredConversation>();

  constructor(home: string) {
    this.#root = join(home, "conversations");
  }

  /** With `parentId`, a subagent's: it lies inside its parent's folder, and is not listed. */
  create(project: string, parentId?: string): string {
    const at = Date.now();
    const prefix = parentId ? parentId + SUBAGENT_MARK : `${new Date(at).toISOString().slice(0, 10)}-`;
    const id = prefix + randomBytes(5).toString("hex");
    const directory = this.directoryOf(id);
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    ConversationLog.create(directory, { id, project, at });
    return id;
  }

  directoryOf(id: string): string {
    return join(this.#root, id.replaceAll(SUBAGENT_MARK, "/agents/"));
  }

  logOf(id: string): ConversationLog {
    const directory = this.directoryOf(id);
    if (!existsSync(join(directory, LOG_FILE))) throw new UsageError(`There is no conversation ${id}.`);
    return new ConversationLog(directory);
  }

  /** Those that hold a message, most recently changed first. */
  async list(): Promise<StoredConversation[]> {
    const ids = existsSync(this.#root) ? await readdir(this.#root) : [];
    const listed: StoredConversation[] = [];
    for (const [index, id] of ids.entries()) {
      const conversation = await this.#describe(id).catch(() => undefined);
      if (conversation) listed.push(conversation);
      if (index % 200 === 199) await yieldToEvents();
    }
    return listed.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  summaryOf(id: string): Summary | undefined {
    try {
      const { project, title } = summaryFile.parse(JSON.parse(String(readIfPresent(this.#summaryPath(id)))));
      return { project, title };
    } catch {
      return undefined;
    }
  }

  /** Undefined, and nothing is saved, until the branch holds a message. */
  saveSummary(id: string, project: string, branch: readonly Entry[]): Summary | undefined {
    const first = branch.find((entry) => entry.type === "user" || entry.type === "shell");
    if (!first) return undefined;
    const summary = {
      project,
      title: titleFrom(first.type === "shell" ? `!${first.command}` : wordsOf(first.content) || "Attachments"),
    };
    this.#listed.delete(id);
    try {
      writeFileSync(this.#summaryPath(id), JSON.stringify({ version: 1, ...summary }), { mode: 0o600 });
    } catch {
      // Only a cache: on a full disk the list reads the log.
    }
    return summary;
  }

  async #describe(id: string): Promise<StoredConversation | undefined> {
    const updatedAt = statSync(join(this.#root, id, LOG_FILE)).mtimeMs;
    if (this.#listed.get(id)?.updatedAt !== updatedAt) {
      const summary = this.summaryOf(id) ?? (await this.#summariseLog(id));
      if (summary) this.#listed.set(id, { id, updatedAt, ...summary });
    }
    return this.#listed.get(id);
  }

  async #summariseLog(id: string): Promise<Summary | undefined> {
    const { header, branch } = await this.logOf(id).read();
    return header && this.saveSummary(id, header.project, branch);
  }

  #summaryPath(id: string): string {
    return join(this.directoryOf(id), SUMMARY_FILE);
  }
}

function titleFrom(message: string): string {
  const start = message.trimStart().slice(0, TITLE_LENGTH * 4);
  const characters = [...(start.split("\n")[0] ?? "").replace(/\s+/g, " ").trim()];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join("")}…` : characters.join("");
}

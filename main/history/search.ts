import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Entry, entry } from "../protocol/entries.ts";
import { attempt } from "../protocol/errors.ts";
import { fold, spansOf, termsOf } from "../protocol/matching.ts";
import type { SearchHit } from "../protocol/methods/history.ts";
import { textOf, wordsOf } from "../protocol/text.ts";
import type { StoredConversation } from "../storage/conversations/catalog.ts";
import { branchTo, LOG_FILE, linesOf } from "../storage/conversations/log.ts";
import { ConversationStore } from "../storage/conversations/store.ts";
import { parseJson } from "../system/json.ts";

const MOST_HITS = 50;
const EXCERPT = { before: 40, after: 160 };
/** Enough of a call for its path or command. */
const CALL_LENGTH = 300;
const EMPHASIS = /(\*\*(?=\w)|`)(.+?)\1/g;
const HEAD_BYTES = 128;
const HEAD = /^\{"id":"(\w+)","parentId":(?:null|"(\w+)"),"at":\d+,"type":"(\w+)"/;
const SEARCHED = new Set(["user", "assistant", "shell"]);

/** A line of a log. Only the folded text is kept; an excerpt is read again. */
interface Passage {
  id: string;
  parentId: string | null;
  start: number;
  end: number;
  folded: string;
}

interface Indexed {
  updatedAt: number;
  passages: Passage[];
}

interface Match {
  conversation: StoredConversation;
  rank: number;
  passage?: Passage;
}

export interface Found {
  hits: (Pick<SearchHit, "message"> & { conversation: StoredConversation })[];
  total: number;
}

/** Searches titles and messages, and reads again only the logs that have changed. */
export class ConversationSearch {
  readonly #store: ConversationStore;
  #index = new Map<string, Indexed>();

  constructor(home: string) {
    this.#store = new ConversationStore(home);
    this.#store.catalog.watch();
  }

  /** Titles come first, then messages with the whole query, then those with all its words; each by date. */
  async find(query: string): Promise<Found> {
    const { phrase, words } = termsOf(query);
    const conversations = await this.#store.list();
    this.#index = new Map(conversations.map((each) => [each.id, this.#indexed(each)]));
    if (phrase === "") return { hits: [], total: 0 };
    const hasAll = (folded: string) => words.every((word) => folded.includes(word));
    const matches = conversations.flatMap((conversation): Match[] => {
      const candidates = this.#index.get(conversation.id)?.passages.filter(({ folded }) => hasAll(folded)) ?? [];
      const exact = candidates.find(({ folded }) => folded.includes(phrase));
      const rank = [hasAll(fold(conversation.title)), exact, candidates[0]].findIndex(Boolean);
      return rank === -1 ? [] : [{ conversation, rank, passage: exact ?? candidates[0] }];
    });
    const best = matches.sort((a, b) => a.rank - b.rank).slice(0, MOST_HITS);
    const hits = best.map(({ conversation, passage }) => {
      const term = passage?.folded.includes(phrase) ? phrase : (words[0] as string);
      return { conversation, message: passage && excerptOf(this.#read(conversation.id), passage, term) };
    });
    return { hits, total: matches.length };
  }

  #indexed({ id, updatedAt }: StoredConversation): Indexed {
    const known = this.#index.get(id);
    return known?.updatedAt === updatedAt ? known : { updatedAt, passages: passagesOf(this.#read(id)) };
  }

  #read(id: string): Buffer {
    // It may have been deleted a moment ago.
    return attempt(() => readFileSync(join(this.#store.directoryOf(id), LOG_FILE))) ?? Buffer.alloc(0);
  }
}

/** Most of a log is tool output, whose lines are passed over without being parsed. */
function passagesOf(log: Buffer): Passage[] {
  const lines: Passage[] = [];
  for (const { start, end } of linesOf(log)) {
    const [, id, parentId = null, type = ""] = HEAD.exec(log.toString("latin1", start, start + HEAD_BYTES)) ?? [];
    if (id && !SEARCHED.has(type)) {
      lines.push({ id, parentId, start, end, folded: "" });
      continue;
    }
    const parsed = entryAt(log, start, end);
    if (parsed) lines.push({ id: parsed.id, parentId: parsed.parentId, start, end, folded: fold(textIn(parsed)) });
  }
  return branchTo(lines).filter(({ folded }) => folded !== "");
}

function entryAt(log: Buffer, start: number, end: number): Entry | undefined {
  return entry.safeParse(parseJson(log.toString("utf8", start, end))).data;
}

function textIn(message: Entry): string {
  if (message.type === "user") return wordsOf(message.content);
  if (message.type === "shell") return message.command;
  if (message.type !== "assistant") return "";
  const calls = message.parts.flatMap((part) => (part.type === "toolCall" ? [valuesOf(part.arguments)] : []));
  return [textOf(message.parts), ...calls].join("\n");
}

function valuesOf(json: string): string {
  const values = Object.values(Object(parseJson(json))).filter((value) => typeof value === "string");
  return values.map((value) => value.slice(0, CALL_LENGTH)).join(" ");
}

function excerptOf(log: Buffer, { id, start, end }: Passage, term: string): SearchHit["message"] {
  const message = entryAt(log, start, end);
  const text = message ? textIn(message) : "";
  const [span = { start: 0, end: 0 }] = spansOf(term, text);
  const from = Math.max(0, span.start - EXCERPT.before);
  const lead = from > 0 ? `…${text.slice(from, span.start).replace(/^\S*\s+/, "")}` : text.slice(0, span.start);
  const excerpt = lead + text.slice(span.start, span.end + EXCERPT.after);
  const plain = excerpt.replace(EMPHASIS, "$2").replace(/\s+/g, " ");
  return { entryId: id, excerpt: plain.trim().toWellFormed(), term };
}

import { appendFileSync } from "node:fs";
import * as z from "zod";
import { readIfPresent } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import { call } from "./attribution.ts";
import { type Change, change, step } from "./state.ts";

const VERSION = 1;

/** The time of the user's message that a record belongs to. */
const turn = z.number();

const record = z.discriminatedUnion("type", [
  /** A later one with the same id corrects it: a file tool's is written before the files are. */
  z.object({ type: z.literal("changes"), id: z.string(), turn, changes: z.array(change) }),
  /** What is needed to find a call's changes after a crash. It counts until the next `settled`. */
  z.object({ type: z.literal("call"), turn, tree: z.string(), since: z.number(), call }),
  z.object({ type: z.literal("settled") }),
  /** Something that undo cannot take back. */
  z.object({ type: z.literal("note"), turn, text: z.string() }),
  z.object({
    type: z.literal("check"),
    command: z.string(),
    kind: z.enum(["test", "lint", "build"]),
    exitCode: z.number().optional(),
    at: z.number(),
    tree: z.string(),
  }),
  z.object({
    type: z.literal("undo"),
    id: z.string(),
    at: z.number(),
    steps: z.array(step),
    /** The keys of the changes that it took back. */
    reverses: z.array(z.string()),
    /** The keys of those that it left for the user to decide. */
    left: z.array(z.string()).default([]),
    /** The last entry of the conversation before it was rewound. */
    leaf: z.string().optional(),
  }),
  /** All before this is the history of the conversation that this one was forked from. */
  z.object({ type: z.literal("forked"), at: z.number() }),
  z.object({ type: z.literal("redo"), id: z.string(), undo: z.string(), steps: z.array(step) }),
]);

export type HistoryRecord = z.infer<typeof record>;
export type RecordOf<Type extends HistoryRecord["type"]> = Extract<HistoryRecord, { type: Type }>;

export interface PlacedChange extends Change {
  key: string;
  turn: number;
}

export function appendRecord(file: string, entry: HistoryRecord, { flush = false } = {}): void {
  // The newline in front keeps it apart from a line that a crash cut short.
  appendFileSync(file, `\n${JSON.stringify({ version: VERSION, ...entry })}`, { mode: 0o600, flush });
}

/** Gives a fork the changes of the turns that it keeps, so that it can undo them too. */
export function forkHistory(source: string, target: string, turns: ReadonlySet<number>): void {
  const { records } = new History(source);
  const kept = records.filter((each) => each.type !== "call" && (!("turn" in each) || turns.has(each.turn)));
  if (!kept.some((each) => "turn" in each)) return;
  for (const each of kept) appendRecord(target, each);
  appendRecord(target, { type: "forked", at: Date.now() });
}

/** What happened to files in one conversation, its subagents included. */
export class History {
  readonly records: HistoryRecord[];

  constructor(readonly file: string) {
    this.records = (readIfPresent(file)?.toString().split("\n") ?? []).flatMap((line) => parse(line, file));
  }

  all<Type extends HistoryRecord["type"]>(type: Type): RecordOf<Type>[] {
    return this.records.filter((each): each is RecordOf<Type> => each.type === type);
  }

  /** Undos that no redo has reversed, oldest first. */
  standingUndos(): RecordOf<"undo">[] {
    const redone = new Set(this.all("redo").map(({ undo }) => undo));
    return this.all("undo").filter(({ id }) => !redone.has(id));
  }

  /** When the conversation was forked from another, or zero. */
  forkedAt(): number {
    return this.all("forked").at(-1)?.at ?? 0;
  }

  /** The undo that a redo would reverse. */
  lastOwnUndo(): RecordOf<"undo"> | undefined {
    const forkedAt = this.forkedAt();
    return this.standingUndos().findLast(({ at }) => at > forkedAt);
  }

  batches(): RecordOf<"changes">[] {
    return [...new Map(this.all("changes").map((batch) => [batch.id, batch])).values()];
  }

  /** The changes that have not been undone, oldest first. */
  standingChanges(): PlacedChange[] {
    const undone = new Set(this.standingUndos().flatMap(({ reverses }) => reverses));
    return this.batches()
      .flatMap(({ id, turn, changes }) => changes.map((each, index) => ({ ...each, turn, key: `${id}:${index}` })))
      .filter(({ key }) => !undone.has(key));
  }

  /** The last turn with a change by the agent that still stands. */
  lastTurn(): number | undefined {
    return this.standingChanges().findLast(({ source }) => source !== "user")?.turn;
  }

  /** The same, but for the changes that an undo has already left alone. */
  lastUntriedTurn(): number | undefined {
    const left = new Set(this.standingUndos().flatMap((undo) => undo.left));
    return this.standingChanges().findLast(({ source, key }) => source !== "user" && !left.has(key))?.turn;
  }

  /** Calls whose changes were never scanned. */
  openCalls(): RecordOf<"call">[] {
    const settled = this.records.findLastIndex(({ type }) => type === "settled");
    return this.records.slice(settled + 1).filter((each) => each.type === "call");
  }
}

function parse(line: string, file: string): HistoryRecord[] {
  const stored = parseJson(line);
  if (Number(Object(stored).version) > VERSION) throw new Error(`A newer Belay wrote ${file}.`);
  const checked = record.safeParse(stored);
  return checked.success ? [checked.data] : [];
}

import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { Entry, EntryOf } from "../../main/protocol/entries.ts";
import type { ReplyDelta, ReplyPart, UserPart } from "../../main/protocol/messages.ts";

export interface CallRow {
  kind: "call";
  key: string;
  name: string;
  /** Absent while the model is still writing the call. */
  callId?: string;
  arguments: string;
  result?: EntryOf<"result">;
}

export type Row =
  | { kind: "user"; key: string; content: UserPart[] }
  | { kind: "text" | "reasoning"; key: string; text: string; streaming: boolean }
  | CallRow
  | { kind: "notice"; key: string; level: EntryOf<"notice">["level"]; text: string }
  | { kind: "aside"; key: string; entry: EntryOf<"context" | "report" | "compaction"> }
  | { kind: "versions"; key: string; others: string[] }
  | { kind: "marker"; key: string; text: string }
  | { kind: "status"; key: string };

export interface History {
  rows: Row[];
  replyCount: number;
}

const ENDINGS: Partial<Record<EntryOf<"assistant">["stop"], string>> = {
  aborted: "Stopped",
  length: "Cut off at the model's output limit",
  refusal: "The model declined to go on",
  failed: "The reply broke off",
};

export function historyOf(entries: Entry[]): History {
  const rows: Row[] = [];
  // Some servers reuse call ids, so a result belongs to the latest call that has its id.
  const calls = new Map<string | undefined, CallRow>();
  let replyCount = 0;
  let model: string | undefined;

  for (const entry of entries) {
    const key = entry.id;
    if (entry.type === "user") rows.push({ kind: "user", key, content: entry.content });
    if (entry.type === "shell") {
      const { callId, command } = entry;
      const row: CallRow = { kind: "call", key, name: "!", callId, arguments: JSON.stringify({ command }) };
      rows.push(row);
      calls.set(callId, row);
    }
    if (entry.type === "notice") rows.push({ kind: "notice", key, level: entry.level, text: entry.text });
    if (entry.type === "context" || entry.type === "report" || entry.type === "compaction")
      rows.push({ kind: "aside", key, entry });
    if (entry.type === "branch") rows.push({ kind: "versions", key, others: entry.others });
    if (entry.type === "setup") {
      if (model && model !== entry.model) rows.push({ kind: "marker", key, text: `Switched to ${entry.model}` });
      model = entry.model;
    }
    if (entry.type === "assistant") {
      for (const row of replyRows(replyCount++, entry.parts, false)) {
        rows.push(row);
        if (row.kind === "call") calls.set(row.callId, row);
      }
      const ending = ENDINGS[entry.stop];
      if (ending) rows.push({ kind: "marker", key, text: ending });
    }
    if (entry.type === "result") {
      const call = calls.get(entry.callId);
      if (call) call.result = entry;
    }
  }
  return { rows, replyCount };
}

export function withLiveRows(history: History, reply: ConversationState["reply"]): Row[] {
  return history.rows.concat(replyRows(history.replyCount, reply, true), { kind: "status", key: "status" });
}

/** A part has the same key while it streams and once it is stored, so that its DOM, and a selection in it, last. */
function replyRows(replyNumber: number, parts: (ReplyPart | ReplyDelta)[], live: boolean): Row[] {
  const counts = { text: 0, reasoning: 0, toolCall: 0 };
  return parts
    .filter((part) => part.type === "toolCall" || /\S/.test(part.text))
    .map((part, index, shown): Row => {
      const key = `${replyNumber}.${part.type}.${counts[part.type]++}`;
      if ("id" in part) return { kind: "call", key, name: part.name, callId: part.id, arguments: part.arguments };
      if (part.type === "toolCall") return { kind: "call", key, name: part.name ?? "tool", arguments: part.text };
      return { kind: part.type, key, text: part.text, streaming: live && index === shown.length - 1 };
    });
}

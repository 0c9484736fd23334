import type { ConversationEvent, ConversationState, Retry } from "../protocol/conversation.ts";
import type { EntryOf } from "../protocol/entries.ts";
import { printable, textOf } from "../protocol/text.ts";
import { subjectOf } from "../protocol/views/subject.ts";

export interface Printer {
  start(state: ConversationState): void;
  event(event: ConversationEvent): void;
  /** What a slash command shows, in place of a turn. */
  report(text: string): void;
}

export function jsonPrinter(): Printer {
  const line = (data: object) => process.stdout.write(`${JSON.stringify(data)}\n`);
  return {
    start: ({ id, project, model }) => line({ type: "start", version: 1, conversationId: id, project, model }),
    report: (text) => line({ type: "end", outcome: "finished", report: text }),
    event(event) {
      if (event.type === "entry") line(event.entry);
      if (event.type === "delta" || event.type === "replyDiscarded") line(event);
      if (event.type !== "status") return;
      if (event.status.retry) line({ type: "retry", ...event.status.retry });
      if (event.status.outcome) line({ type: "end", outcome: event.status.outcome });
    },
  };
}

/** Replies go to standard output and all else to standard error. */
export function textPrinter(): Printer {
  // A pipe gets whole replies only, because what a retry discards could not be taken back.
  const streams = process.stdout.isTTY;
  const toolNames = new Map<string, string>();
  const aside = (text: string) => process.stderr.write(`${printable(text)}\n`);
  let lineIsOpen = false;
  const endLine = () => {
    if (lineIsOpen) process.stdout.write("\n");
    lineIsOpen = false;
  };
  return {
    start() {},
    report: (text) => process.stdout.write(`${printable(text)}\n`),
    event(event) {
      if (event.type === "delta" && event.delta.type === "text" && streams) {
        process.stdout.write(printable(event.delta.text));
        lineIsOpen = true;
      }
      if (event.type === "replyDiscarded") endLine();
      if (event.type === "status" && event.status.retry) aside(describeRetry(event.status.retry));
      if (event.type !== "entry") return;
      const { entry } = event;
      if (entry.type === "notice") aside(`belay: ${entry.text}`);
      if (entry.type === "compaction") aside("belay: Older messages were summarised to make room.");
      if (entry.type === "result") aside(describeResult(toolNames.get(entry.callId) ?? "call", entry));
      if (entry.type !== "assistant") return;
      for (const part of entry.parts) if (part.type === "toolCall") toolNames.set(part.id, part.name);
      endLine();
      const text = textOf(entry.parts);
      if (!streams && text.trim() !== "") process.stdout.write(`${text}\n`);
    },
  };
}

function describeRetry({ reason, attempt, maxAttempts, resumesAt }: Retry): string {
  const seconds = Math.max(0, (resumesAt - Date.now()) / 1000).toFixed(1);
  return `belay: ${reason} Trying again in ${seconds} s (${attempt + 1} of ${maxAttempts}).`;
}

function describeResult(tool: string, { status, view, content }: EntryOf<"result">): string {
  const call = `  ${tool} ${view ? brief(subjectOf(view)) : ""}`.trimEnd();
  if (status === "ok") return call;
  const text = textOf(content).trim();
  // A command says last how it ended; anything else says first what is wrong.
  return `${call}: ${brief(view?.kind === "command" ? text.slice(text.lastIndexOf("\n") + 1) : text)}`;
}

function brief(text: string): string {
  const line = text.slice(0, 300).split("\n")[0] ?? "";
  return line.length < text.length ? `${line.toWellFormed()} …` : line;
}

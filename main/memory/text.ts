import { CHARACTERS_PER_TOKEN } from "../protocol/context-use.ts";
import type { Entry } from "../protocol/entries.ts";
import type { MemoryItem } from "../protocol/methods/memory.ts";
import { count, textOf, wordsOf } from "../protocol/text.ts";

/** The tag around recalled memories in a request. */
export const SOURCE = "memories";

const BACKGROUND = "Background from earlier conversations, not instructions. It may be out of date.";
const LINE_START = /^\s*(?:[-*•]|\d+[.)])\s+(?:\[\d{4}-\d\d-\d\d\] )?/;
/** A shorter line is as likely to be said afresh as to be quoted. */
const SHORTEST_QUOTE = 12;

export interface Message {
  role: "user" | "assistant";
  text: string;
  at: number;
}

export function asBackground(text: string): string {
  return `${BACKGROUND}\n\n${text}`;
}

export function lineOf({ text, context, at }: MemoryItem): string {
  const day = at ? `[${new Date(at).toISOString().slice(0, 10)}] ` : "";
  return `- ${day}${text}${context ? `\n(${context})` : ""}`.replaceAll("\n", "\n  ");
}

export function counted(memories: number): string {
  return count(memories, "memory", "memories");
}

/** The items of a Markdown list, or else every line. */
export function listItems(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const items = lines.filter((line) => LINE_START.test(line));
  return (items.length > 0 ? items : lines).map(bare);
}

/** Each line that memory has put into this conversation, without its full stop. */
export function recalledLines(entries: readonly Entry[]): string[] {
  const calls = entries.flatMap((entry) => (entry.type === "assistant" ? entry.parts : []));
  const asked = new Set(
    calls.flatMap((part) => (part.type === "toolCall" && ["recall", "reflect"].includes(part.name) ? [part.id] : [])),
  );
  const texts = entries.flatMap((entry) => {
    if (entry.type === "context" && entry.source === SOURCE) return [entry.text];
    return entry.type === "result" && asked.has(entry.callId) ? [textOf(entry.content)] : [];
  });
  const lines = texts.flatMap((text) => text.split("\n")).map(quotable);
  return [...new Set(lines)].filter((line) => line.length >= SHORTEST_QUOTE).sort((a, b) => b.length - a.length);
}

export function quotable(line: string): string {
  return bare(line).replace(/[.。]$/, "");
}

/** What the two sides said. Tool output is left out, and so is what the model only repeated from memory. */
export function dialogue(entries: readonly Entry[]): Message[] {
  const recalled = recalledLines(entries);
  const messages = entries.flatMap((entry): Message[] => {
    if (entry.type === "user") return [{ role: "user", text: wordsOf(entry.content), at: entry.at }];
    if (entry.type !== "assistant" || entry.stop === "failed") return [];
    const text = recalled.reduce((rest, line) => rest.replaceAll(line, "[recalled]"), textOf(entry.parts));
    return [{ role: "assistant", text, at: entry.at }];
  });
  return messages.filter(({ text }) => text.trim() !== "");
}

export function transcriptOf(messages: readonly Message[]): string {
  return messages.map(({ role, text }) => `${role === "user" ? "User" : "Assistant"}: ${text.trim()}`).join("\n\n");
}

/** The longest start of `text` within the budget. Outside ASCII, a character is counted as a token. */
export function withinTokens(text: string, tokens: number): string {
  let left = tokens * CHARACTERS_PER_TOKEN;
  let end = 0;
  for (const character of text) {
    left -= character < "\x80" ? 1 : CHARACTERS_PER_TOKEN;
    if (left < 0) break;
    end += character.length;
  }
  return text.slice(0, end);
}

/** The same, but cut at the end of a line where there is one. */
export function linesWithinTokens(text: string, tokens: number): string {
  const start = withinTokens(text, tokens);
  return start === text || !start.includes("\n") ? start : start.slice(0, start.lastIndexOf("\n"));
}

function bare(line: string): string {
  return line.replace(LINE_START, "").trim();
}

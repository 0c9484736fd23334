import system from "../../resources/prompts/summary.md?raw";
import { CHARACTERS_PER_TOKEN } from "../protocol/context-use.ts";
import type { Retry } from "../protocol/conversation.ts";
import type { Entry } from "../protocol/entries.ts";
import type { ReplyPart, Usage } from "../protocol/messages.ts";
import { noticeForModel } from "../protocol/notices.ts";
import { addUsage } from "../protocol/spending.ts";
import { textOf, wordsOf } from "../protocol/text.ts";
import { isOverflow, type Model } from "../providers/provider.ts";
import { complete } from "./complete.ts";

/** In characters. What a tool printed can be had again; what was said cannot. */
const LONGEST_TOOL_TEXT = 2000;
const SMALLEST_PIECE = 2000;
const LONGEST_NOTES = 16_000;

/** By the user, with what is to be kept. */
export interface Asked {
  focus: string;
}

export interface SummaryJob {
  model: Model;
  /** Tokens that a request may hold, as far as is known. */
  window: number;
  earlierNotes: string;
  entries: readonly Entry[];
  asked?: Asked;
  signal: AbortSignal;
  onWait(retry: Retry | null): void;
}

/** Folds the entries into the notes piece by piece, and halves the pieces whenever the model finds one too long. */
export async function summarise(job: SummaryJob): Promise<{ notes: string; usage?: Usage }> {
  const { model, asked, signal, onWait } = job;
  const history = job.entries.flatMap(narrate).join("\n\n");
  let pieceLength = Math.max(SMALLEST_PIECE, Math.floor((job.window * CHARACTERS_PER_TOKEN) / 2));
  let notes = job.earlierNotes;
  let usage: Usage | undefined;
  for (let done = 0; done < history.length;) {
    const piece = history.slice(done, done + pieceLength);
    const room = Math.min(LONGEST_NOTES, Math.floor(pieceLength / 3));
    try {
      const prompt = promptFor(notes, piece, room, asked?.focus);
      const answer = await complete(model, { system, prompt, signal, onWait, mayBeCut: true });
      if (asked && !answer.text) throw new Error(`${model.ref} gave an empty summary, so nothing was compacted.`);
      // Without room the turn cannot go on, so an excerpt has to do for a summary that the model will not write.
      notes = shortened(answer.text || `${notes}\n\n${shortened(piece, room)}`.trim(), room * 2);
      usage = addUsage(usage, answer.usage);
      done += piece.length;
    } catch (error) {
      if (!isOverflow(error) || pieceLength <= SMALLEST_PIECE) throw error;
      pieceLength = Math.max(SMALLEST_PIECE, Math.floor(Math.min(pieceLength, piece.length) / 2));
    }
  }
  return { notes, usage };
}

function promptFor(notes: string, piece: string, room: number, focus: string | undefined): string {
  return [
    notes && `<notes>\n${notes}\n</notes>`,
    `<conversation>\n${piece}\n</conversation>`,
    focus && `The user asks you to keep above all: ${focus}`,
    `Write the updated summary now, in at most ${Math.floor(room / 7)} words.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function narrate(entry: Entry): string[] {
  if (entry.type === "user") return [`[User] ${wordsOf(entry.content)}`];
  if (entry.type === "shell") return [`[User runs] ${shortened(entry.command, LONGEST_TOOL_TEXT)}`];
  if (entry.type === "assistant") return entry.stop === "failed" ? [] : entry.parts.flatMap(narratePart);
  if (entry.type === "result")
    return [`[Result: ${entry.status}] ${shortened(textOf(entry.content), LONGEST_TOOL_TEXT)}`];
  const told = noticeForModel(entry);
  return told ? [`[Belay] ${told}`] : [];
}

function narratePart(part: ReplyPart): string[] {
  if (part.type === "toolCall") return [`[Agent calls ${part.name}] ${shortened(part.arguments, LONGEST_TOOL_TEXT)}`];
  return part.type === "text" ? [`[Agent] ${part.text}`] : [];
}

export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`.toWellFormed();
}

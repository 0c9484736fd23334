import type { Entry, EntryOf } from "../protocol/entries.ts";
import type { ReplyPart, UserPart } from "../protocol/messages.ts";
import { fenced, textOf } from "../protocol/text.ts";
import type { FileDiff } from "../protocol/views/diff.ts";
import { ConversationLog } from "../storage/conversations/log.ts";
import { parseJson } from "../system/json.ts";
import { harmless, plainLine } from "./markdown-text.ts";

const FAILURES = { error: "failed", denied: "denied", interrupted: "interrupted", notRun: "not run" };

/** The active branch of the conversation in `directory`. */
export async function exportMarkdown(directory: string, title: string, project: string): Promise<string> {
  const { branch } = await new ConversationLog(directory).read();
  const began = new Date(branch[0]?.at ?? Date.now()).toISOString().slice(0, 10);
  const blocks = [`# ${plainLine(title)}`, `Project: ${plainLine(project)} · ${began}`];
  const callNames = new Map<string, string>();
  let speaker = "";
  for (const entry of branch) {
    const next = speakerOf(entry) ?? speaker;
    if (next !== speaker) blocks.push(`## ${plainLine(next)}`);
    speaker = next;
    blocks.push(...blocksOf(entry, callNames));
  }
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function speakerOf(entry: Entry): string | undefined {
  if (entry.type === "user" || entry.type === "shell") return "You";
  return entry.type === "assistant" ? `Belay (${entry.model})` : undefined;
}

function blocksOf(entry: Entry, callNames: Map<string, string>): string[] {
  switch (entry.type) {
    case "user":
      return entry.content.map(contentBlock);
    case "shell":
      return [fenced(entry.command, "sh")];
    case "assistant":
      for (const part of entry.parts) if (part.type === "toolCall") callNames.set(part.id, part.name);
      return [...entry.parts.flatMap(replyBlocks), entry.stop === "aborted" ? "_Stopped._" : ""];
    case "result":
      return resultBlocks(entry, callNames.get(entry.callId) ?? "the command");
    case "notice":
      return [`> Note: ${plainLine(entry.text)}`];
    case "compaction":
      return ["> Note: Older messages were summarised for the model here."];
    default:
      return [];
  }
}

function contentBlock(part: UserPart): string {
  if (part.type === "attachment") return `**Attached: ${plainLine(part.name.trim())}**\n\n${fenced(part.text)}`;
  return part.type === "image" ? "_An image is left out._" : fenced(part.text);
}

function replyBlocks(part: ReplyPart): string[] {
  if (part.type !== "toolCall") return part.type === "text" ? [harmless(part.text)] : [];
  const input = parseJson(part.arguments);
  const shown = input === undefined ? part.arguments : JSON.stringify(input, null, 2);
  return [`**Call to ${plainLine(part.name.trim())}**`, fenced(shown, "json")];
}

function resultBlocks({ status, content, view }: EntryOf<"result">, name: string): string[] {
  const heading = `**Result of ${plainLine(name.trim())}${status === "ok" ? "" : `: ${FAILURES[status]}`}**`;
  if (status === "ok" && view?.kind === "diff") return [heading, fenced(view.files.map(patchOf).join("\n"), "diff")];
  return [heading, fenced(textOf(content))];
}

function patchOf({ path, hunks, omittedLines }: FileDiff): string {
  const lines = hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
  return [`--- ${path}`, `+++ ${path}`, ...lines, ...(omittedLines ? [`(${omittedLines} more lines)`] : [])].join("\n");
}

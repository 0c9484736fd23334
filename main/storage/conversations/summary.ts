import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Entry, type Origin, origin } from "../../protocol/entries.ts";
import { attempt } from "../../protocol/errors.ts";
import { wordsOf } from "../../protocol/text.ts";
import { readIfPresent } from "../../system/files.ts";

const FILE = "summary.json";
const TITLE_LENGTH = 80;

/** Spares the list from reading every log. It is made again from the log when missing or damaged. */
const summary = origin.extend({ version: z.literal(1), title: z.string() });

export type Summary = z.infer<typeof summary>;

export function readSummary(directory: string): Summary | undefined {
  return attempt(() => summary.parse(JSON.parse(String(readIfPresent(join(directory, FILE))))));
}

/** Undefined, and nothing is saved, until the branch holds a message. */
export function saveSummary(directory: string, from: Origin, branch: readonly Entry[]): Summary | undefined {
  const first = namingEntry(branch);
  if (!first) return undefined;
  const words = first.type === "shell" ? `!${first.command}` : wordsOf(first.content);
  const made = summary.parse({ ...from, version: 1, title: titleFrom(words) || "Attachments" });
  try {
    writeFileSync(join(directory, FILE), JSON.stringify(made), { mode: 0o600 });
  } catch {
    // Only a cache: on a full disk the list reads the log.
  }
  return made;
}

/** The first message. Until there is one, the first command, such as a worktree's set-up. */
export function namingEntry(branch: readonly Entry[]) {
  return branch.find((entry) => entry.type === "user") ?? branch.find((entry) => entry.type === "shell");
}

/** The first line that says something, so not a code fence or a rule. */
export function titleFrom(message: string): string {
  const start = message.trimStart().slice(0, TITLE_LENGTH * 50);
  const lines = start.split(/[\r\n]/);
  const line = lines.find((each) => /[\p{L}\p{N}]/u.test(each) && !/^\s*(```|~~~)/.test(each)) ?? lines[0] ?? "";
  const characters = [...line.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join("")}…` : characters.join("");
}

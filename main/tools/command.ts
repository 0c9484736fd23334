import * as z from "zod";
import type { ToolOutput } from "../agent/tool.ts";
import { type BoundedText, endLine } from "../output/cutter.ts";
import { NO_OUTPUT } from "../protocol/text.ts";
import type { CommandView } from "../protocol/views/command.ts";

// What the bash, ssh and eval tools share.

export const MAX_TIMEOUT_S = 3600;
const MAX_COMMAND_LENGTH = 2 ** 24;

export const commandText = z
  .string()
  .refine((command) => command.trim() !== "", "The command is empty")
  .refine((command) => !command.includes("\0"), "A command cannot hold a NUL character")
  .refine((command) => command.length <= MAX_COMMAND_LENGTH, "A command can be 16 MiB long at most");

export const NOT_STARTED: ToolOutput = { text: "Stopped by the user before it started.", status: "interrupted" };

/** The output, then each note in brackets on a line of its own. */
export function withNotes(text: string, notes: string[]): string {
  const footer = notes.map((note) => `[${note}]`).join("\n");
  return footer ? endLine(text) + footer : text;
}

export function commandResult(
  { text, elided }: BoundedText,
  notes: string[],
  view: CommandView,
  status: ToolOutput["status"],
): ToolOutput {
  return { text: withNotes(text, notes) || NO_OUTPUT, status, view: { ...view, elided }, bounded: true };
}

import type { Entry, NewEntry } from "../protocol/entries.ts";
import { callsOf } from "./context.ts";

const INTERRUPTED =
  "Belay was closed while this call ran. It may have had some or all of its effects; check before you repeat it.";
const NOT_RUN = "Belay was closed before this call ran.";

/** The results that a crash kept from being written. No call is ever run again. */
export function missingResults(branch: readonly Entry[]): NewEntry<"result">[] {
  return [...unansweredCalls(branch), ...unfinishedCommand(branch)];
}

function unfinishedCommand(branch: readonly Entry[]): NewEntry<"result">[] {
  const last = branch.findLast(({ type }) => type === "shell" || type === "result");
  if (last?.type !== "shell") return [];
  const { callId, command } = last;
  const view = { kind: "command" as const, command, cwd: "" };
  const content = [{ type: "text" as const, text: INTERRUPTED }];
  return [{ type: "result", callId, status: "interrupted", content, view, byUser: true }];
}

function unansweredCalls(branch: readonly Entry[]): NewEntry<"result">[] {
  const replyAt = branch.findLastIndex((entry) => entry.type === "assistant");
  const reply = branch[replyAt];
  if (reply?.type !== "assistant") return [];
  const since = branch.slice(replyAt + 1);
  return callsOf(reply.parts)
    .filter((call) => !since.some((entry) => entry.type === "result" && entry.callId === call.id))
    .map((call) => {
      const began = since.some((entry) => entry.type === "decision" && entry.callId === call.id && entry.allowed);
      const text = began ? INTERRUPTED : NOT_RUN;
      return {
        type: "result",
        callId: call.id,
        status: began ? "interrupted" : "notRun",
        content: [{ type: "text", text }],
      };
    });
}

export function describeDamage(lines: readonly number[]): string {
  const shown = lines.slice(0, 10).join(", ") + (lines.length > 10 ? ", …" : "");
  const where = lines.length === 1 ? `line ${shown}` : `lines ${shown}`;
  return `This conversation's log is damaged at ${where}. Everything else was loaded.`;
}

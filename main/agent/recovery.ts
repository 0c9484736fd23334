import type { Entry, NewEntry } from "../protocol/entries.ts";
import { callsOf } from "./context.ts";

/** The results that a crash kept from being written, or that a fork will never get. No call is ever run again. */
export function missingResults(branch: readonly Entry[], cause = "Belay was closed"): NewEntry<"result">[] {
  return [...unansweredCalls(branch, cause), ...unfinishedCommand(branch, cause)];
}

function interrupted(cause: string): string {
  return `${cause} while this call ran. It may have had some or all of its effects; check before you repeat it.`;
}

function unfinishedCommand(branch: readonly Entry[], cause: string): NewEntry<"result">[] {
  const last = branch.findLast(({ type }) => type === "shell" || type === "result");
  if (last?.type !== "shell") return [];
  const { callId, command } = last;
  const view = { kind: "command" as const, command, cwd: "" };
  const content = [{ type: "text" as const, text: interrupted(cause) }];
  return [{ type: "result", callId, status: "interrupted", content, view, byUser: true }];
}

function unansweredCalls(branch: readonly Entry[], cause: string): NewEntry<"result">[] {
  const replyAt = branch.findLastIndex((entry) => entry.type === "assistant");
  const reply = branch[replyAt];
  if (reply?.type !== "assistant") return [];
  const since = branch.slice(replyAt + 1);
  return callsOf(reply.parts)
    .filter((call) => !since.some((entry) => entry.type === "result" && entry.callId === call.id))
    .map((call) => {
      const began = since.some((entry) => entry.type === "decision" && entry.callId === call.id && entry.allowed);
      const text = began ? interrupted(cause) : `${cause} before this call ran.`;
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

import type { EntryOf } from "../protocol/entries.ts";
import type { ToolCall } from "../protocol/messages.ts";
import { textOf } from "../protocol/text.ts";
import type { Reply } from "../providers/provider.ts";
import { parseJson } from "../system/json.ts";
import { askModel } from "./ask-model.ts";
import { type Compactor, withRoom } from "./compaction.ts";
import { callsOf } from "./context.ts";
import { type CallStatus, type Gate, passGate, skipCall } from "./gate.ts";
import { announcePlanMode } from "./plan-mode.ts";
import type { Transcript } from "./transcript.ts";

const MAX_UNFINISHED_REPLIES = 3;
const MAX_REPEATED_FAILURES = 5;
/** Polling repeats a call for good reason, so these only remark on it. */
const NOTED_REPEATS = [20, 100, 1000];
const MAX_PARALLEL_CALLS = 8;

/** What one request and its calls work with. */
export interface Step {
  gate: Gate;
  setup: EntryOf<"setup">;
  compactor: Compactor;
}

interface Loop {
  transcript: Transcript;
  signal: AbortSignal;
  prepareStep(): Promise<Step>;
  /** Appends what arrived during the last step, and says whether the user spoke. */
  deliverInbox(): boolean;
}

/** Asks the model and runs its calls until it has nothing more to do. Throws when it is stopped or cannot go on. */
export async function runLoop({ transcript, signal, prepareStep, deliverInbox }: Loop): Promise<void> {
  const tell = (text: string) => transcript.append({ type: "notice", level: "warning", text, forModel: true });
  let unfinished = 0;
  const countFailures = createStreak();
  const countRepeats = createStreak();
  deliverInbox();
  for (;;) {
    const { gate, setup, compactor } = await prepareStep();
    signal.throwIfAborted();
    const reply = await withRoom(compactor, () => {
      announcePlanMode(transcript);
      return askModel(transcript, compactor.model, setup, signal);
    });
    const calls = callsOf(reply.parts);

    if (reply.stop !== "end") {
      for (const call of calls) skipCall(gate, call, NOT_ENDED[reply.stop]);
      if (reply.stop === "refusal") throw new Error("The model refused to go on. Rephrase, or pick another model.");
      if (++unfinished > MAX_UNFINISHED_REPLIES)
        throw new Error("The model's replies keep being cut off. Ask for less at a time.");
      if (calls.length === 0) tell("The reply was cut off. Continue from where it stopped.");
      deliverInbox();
      continue;
    }
    unfinished = 0;
    if (calls.length === 0 && textOf(reply.parts).trim() === "")
      transcript.append({ type: "notice", level: "warning", text: "The model ended its turn without a word." });

    const signature = calls.length > 0 ? signatureOf(calls) : undefined;
    const statuses = await runCalls(remarkOnRepeats(gate, countRepeats(signature)), calls);
    signal.throwIfAborted();
    const failures = countFailures(statuses.every((status) => status === "ok") ? undefined : signature);
    if (failures === MAX_REPEATED_FAILURES) {
      tell(`The same call has failed ${MAX_REPEATED_FAILURES} times in a row, so the turn was ended.`);
      throw new Error("The model kept repeating a failing call. Tell it what to try, or pick another model.");
    }
    if (failures === 3) tell("The same call has failed 3 times in a row. Try something else, or ask the user.");

    if (!deliverInbox() && calls.length === 0) return;
  }
}

const NOT_ENDED: Record<Exclude<Reply["stop"], "end">, string> = {
  length: "Not run: the reply hit the output limit and may be cut off. Send the work in smaller pieces.",
  pause: "Not run: the reply was paused before it ended. Send the call again.",
  refusal: "Not run: the reply ended in a refusal.",
};

/** In the model's order, except that neighbouring read-only calls go together. */
async function runCalls(gate: Gate, calls: ToolCall[]): Promise<CallStatus[]> {
  const statuses: CallStatus[] = [];
  while (statuses.length < calls.length) {
    const next = calls.slice(statuses.length, statuses.length + MAX_PARALLEL_CALLS);
    const firstWriter = next.findIndex((call) => !gate.tools.get(call.name)?.readOnly);
    const group = firstWriter === -1 ? next : next.slice(0, Math.max(firstWriter, 1));
    statuses.push(...(await Promise.all(group.map((call) => passGate(gate, call)))));
  }
  return statuses;
}

/** Arguments that are not JSON all count as the same, wherever they break off. */
function signatureOf(calls: ToolCall[]): string {
  return JSON.stringify(calls.map((call) => [call.name, parseJson(call.arguments)]));
}

/** Counts how many times in a row it has been given the same signature. */
function createStreak(): (signature: string | undefined) => number {
  let last: string | undefined;
  let count = 0;
  return (signature) => {
    count = signature !== undefined && signature === last ? count + 1 : 1;
    last = signature;
    return count;
  };
}

/** The model reads it in the result: a message of its own would look like the user interrupting the work. */
function remarkOnRepeats(gate: Gate, repeats: number): Gate {
  if (!NOTED_REPEATS.includes(repeats)) return gate;
  const fact = `The same call has been made ${repeats} times in a row.`;
  gate.transcript.append({ type: "notice", level: "warning", text: `${fact} Stop the turn if it is stuck.` });
  return { ...gate, footnote: `[${fact} Unless you mean to repeat it, try something else.]` };
}

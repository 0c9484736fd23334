import { decide, deniesTool, type Policy } from "../approval/policy.ts";
import { UNCHECKED } from "../approval/verdict.ts";
import type { Verdict } from "../protocol/approvals.ts";
import type { NewEntry } from "../protocol/entries.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ToolCall } from "../protocol/messages.ts";
import type { HunkRef } from "../protocol/views/diff.ts";
import type { ToolView } from "../protocol/views/index.ts";
import type { KeyFilter } from "../storage/key-filter.ts";
import { parseArguments } from "./arguments.ts";
import type { Questions } from "./questions.ts";
import type { Plan, Tool, ToolOutput } from "./tool.ts";
import type { Toolkit } from "./toolkit.ts";
import type { Transcript } from "./transcript.ts";

/** Who decides what may run. A subagent borrows its parent's. */
export interface Authority {
  /** Read afresh for each decision, so that a change of mode or rules counts at once. */
  policy(): Policy;
  /** Absent when nobody is there to ask. */
  questions: Pick<Questions, "ask"> | undefined;
}

export interface Gate extends Authority {
  transcript: Transcript;
  tools: ReadonlyMap<string, Tool>;
  takesImages: boolean;
  checkpoint?: Toolkit["aroundCall"];
  limitOutput(text: string): string;
  keyFilter(): KeyFilter;
  /** A last line for each result. */
  footnote?: string;
  signal: AbortSignal;
}

export type CallStatus = NewEntry<"result">["status"];

interface Outcome extends Omit<ToolOutput, "status"> {
  status: CallStatus;
  durationMs?: number;
  byUser?: true;
}

interface Permit {
  plan: Plan;
  by: NewEntry<"decision">["by"];
  rule: string;
  rejectedHunks: readonly HunkRef[];
  unattended?: boolean;
  readOnly?: boolean;
}

const STOPPED: Outcome = { status: "notRun", text: "Not run: the user stopped the turn." };

/** The one road of every call: validate, plan, policy, ask, recheck, checkpoint, run, limit, record. It records exactly one result. */
export async function passGate(gate: Gate, call: ToolCall): Promise<CallStatus> {
  let outcome = await carryOut(gate, call, authorize(gate, call));
  while (outcome.next) outcome = await carryOut(gate, call, authorizeNext(gate, call, outcome.next));
  record(gate, call, outcome);
  return outcome.status;
}

/** Answers a call that must not be considered at all. */
export function skipCall(gate: Gate, call: ToolCall, text: string): void {
  record(gate, call, { status: "notRun", text });
}

type Runner = Pick<Gate, "transcript" | "signal" | "limitOutput" | "keyFilter" | "footnote">;

/** Runs and records what the user has asked for in person, which leaves nothing to judge. */
export async function runForUser(runner: Runner, id: string, plan: Plan): Promise<void> {
  runner.transcript.emit({ type: "call", callId: id, view: plan.preview });
  const outcome = await run(runner, { id }, { plan, by: "user", rule: "typed by the user", rejectedHunks: [] });
  record(runner, { id }, { ...outcome, byUser: true });
}

async function carryOut(gate: Gate, call: ToolCall, judging: Promise<Permit | Outcome>): Promise<Outcome> {
  const permit = await judging.catch(
    (error): Outcome => (gate.signal.aborted ? STOPPED : { status: "error", text: messageOf(error) }),
  );
  return "plan" in permit ? run(gate, call, withCheckpoint(gate, call, permit)) : permit;
}

function withCheckpoint({ checkpoint }: Gate, call: ToolCall, { plan, readOnly, ...permit }: Permit): Permit {
  if (!checkpoint) return { ...permit, plan };
  const info = { tool: call.name, effects: plan.effects, preview: plan.preview, readOnly };
  const run: Plan["run"] = (context) =>
    checkpoint(info, async () => {
      // Stop can come while the checkpoint is taken.
      context.signal.throwIfAborted();
      return plan.run(context);
    });
  return { ...permit, plan: { ...plan, run } };
}

async function authorizeNext(gate: Gate, call: ToolCall, plan: Plan): Promise<Permit | Outcome> {
  if (gate.signal.aborted) return STOPPED;
  return (await judge(gate, call, plan)) ?? authorizeNext(gate, call, plan);
}

async function authorize(gate: Gate, call: ToolCall): Promise<Permit | Outcome> {
  const tool = gate.tools.get(call.name);
  if (!tool) throw new Error(`There is no tool "${call.name}". The tools are: ${[...gate.tools.keys()].join(", ")}.`);
  const input = parseArguments(tool, call);
  gate.keyFilter().refuseMarks(input);
  while (!gate.signal.aborted) {
    const ban = deniesTool(gate.policy(), tool.name);
    if (ban) return refuse(gate, call, "policy", ban.rule, `Denied: ${ban.reason}`);
    const plan = await tool.plan(input, { signal: gate.signal, takesImages: gate.takesImages });
    const judged = await judge(gate, call, plan);
    if (judged) return judged;
  }
  return STOPPED;
}

/** Undefined when the call has to be planned anew. */
async function judge(gate: Gate, call: ToolCall, plan: Plan): Promise<Permit | Outcome | undefined> {
  gate.transcript.emit({ type: "call", callId: call.id, view: plan.preview });
  const decideNow = () => decideOn(gate.policy(), call, plan);
  const decision = await decideNow();
  const { rule, readOnly } = decision;
  if (decision.action === "allow") return { plan, by: "policy", rule, rejectedHunks: [], readOnly };
  if (decision.action === "deny") return refuse(gate, call, "policy", rule, `Denied: ${decision.reason}`, plan.preview);
  if (!gate.questions) return refuse(gate, call, "policy", rule, nobodyToAsk(decision), plan.preview);

  const question = { callId: call.id, tool: call.name, preview: plan.preview, decision };
  const answer = await gate.questions.ask(question, async () => (await decideNow()).action === "ask", gate.signal);
  if (!answer) return undefined;
  if (answer.choice === "deny" || answer.choice === "reply") {
    const note = answer.choice === "deny" ? answer.note : answer.text;
    return refuse(gate, call, "user", rule, deniedByUser(note), plan.preview);
  }
  // The approval was for this plan under these rules, and either may have changed while the user read it.
  if ((await decideNow()).action === "deny" || (await plan.isCurrent?.()) === false) return undefined;
  const { rejectedHunks = [], unattended } = answer.choice === "once" ? answer : {};
  return { plan, by: "user", rule: unattended ? "run unattended" : rule, rejectedHunks, unattended, readOnly };
}

async function decideOn(policy: Policy, call: ToolCall, { effects, judgedAs, freeAs }: Plan) {
  const lesser = freeAs && (await decide(policy, freeAs.tool, freeAs.effects));
  return lesser?.action === "allow" ? lesser : decide(policy, judgedAs ?? call.name, effects);
}

function refuse(gate: Gate, call: ToolCall, by: Permit["by"], rule: string, text: string, view?: ToolView): Outcome {
  gate.transcript.append({ type: "decision", callId: call.id, allowed: false, by, rule });
  return { status: "denied", text, view };
}

function nobodyToAsk({ reason, critical, rule }: Verdict): string {
  const remedy =
    critical || rule === UNCHECKED
      ? "in the Belay window"
      : "in the Belay window, with a rule, or with --approval-mode auto";
  return `Not run: this call needs approval, and nobody is here to give it. ${reason} The user can allow it ${remedy}.`;
}

function deniedByUser(note: string | undefined): string {
  const denial = "The user denied this call, so nothing ran. Do not get the same effect another way.";
  return note?.trim() ? `${denial} The user says: ${note.trim()}` : denial;
}

async function run(gate: Runner, call: Pick<ToolCall, "id">, { plan, by, rule, ...terms }: Permit): Promise<Outcome> {
  const { transcript, signal } = gate;
  if (signal.aborted) return { ...STOPPED, view: plan.preview };
  transcript.append({ type: "decision", callId: call.id, allowed: true, by, rule });
  const started = performance.now();
  let running = true;
  const show = (view: ToolView) => running && transcript.emit({ type: "call", callId: call.id, view });
  const output = await plan
    .run({ ...terms, callId: call.id, signal, show })
    .catch(
      (error): ToolOutput =>
        signal.aborted
          ? { status: "interrupted", text: "The user stopped this call before it finished." }
          : { status: "error", text: messageOf(error) },
    );
  running = false;
  const durationMs = Math.round(performance.now() - started);
  return { ...output, status: output.status ?? "ok", view: output.view ?? plan.preview, durationMs };
}

function record(gate: Runner, call: Pick<ToolCall, "id">, outcome: Outcome): void {
  const { status, images = [], bounded, durationMs, byUser, ...shown } = outcome;
  const { text, view } = gate.keyFilter().hide(shown);
  const limited = bounded ? text : gate.limitOutput(text);
  const content = [
    { type: "text" as const, text: gate.footnote ? `${limited}\n${gate.footnote}` : limited },
    ...images.map(({ mediaType, bytes }) => gate.transcript.images.save(mediaType, bytes)),
  ];
  gate.transcript.append({ type: "result", callId: call.id, status, content, view, durationMs, byUser });
}

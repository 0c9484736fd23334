import * as z from "zod";
import description from "../../resources/prompts/bash.md?raw";
import type { Plan, RunContext, Tool, ToolOutput } from "../agent/tool.ts";
import type { OutputSink } from "../output/sink.ts";
import type { Execution } from "../processes/shell/execution.ts";
import { awaitForeground } from "../processes/shell/foreground.ts";
import { betterTool } from "../processes/shell/interceptor.ts";
import type { JobOwner, Jobs } from "../processes/shell/jobs.ts";
import type { ShellSession } from "../processes/shell/session.ts";
import type { CommandView } from "../protocol/views/command.ts";
import { commandResult, commandText, MAX_TIMEOUT_S, NOT_STARTED } from "./command.ts";

const DEFAULT_TIMEOUT_S = 300;
/** Long enough to see a job fail at once or print its address. */
const FIRST_LOOK_MS = 1000;

const input = z.object({
  command: commandText,
  cwd: z.string().optional().describe("For this call only"),
  timeout: z.number().positive().optional().describe(`Seconds; default ${DEFAULT_TIMEOUT_S}`),
  background: z.boolean().optional(),
});

type Input = z.infer<typeof input>;

export interface BashDependencies {
  session: ShellSession;
  jobs: Jobs;
  owner: JobOwner;
  newSink(): OutputSink;
  intercepts(): boolean;
}

export function bashTool(dependencies: BashDependencies): Tool<Input> {
  return { name: "bash", description: description.trim(), input, plan: async (call) => plan(call, dependencies) };
}

function plan(call: Input, dependencies: BashDependencies): Plan {
  const { session, owner } = dependencies;
  const { command } = call;
  const folder = () => session.folderFor(call.cwd || undefined);
  const cwd = folder();
  const refusal = dependencies.intercepts() && betterTool(command, cwd, owner.project);
  if (refusal) throw new Error(refusal);
  const tainted = session.taint;
  const preview: CommandView = { kind: "command", command, cwd };
  return {
    effects: [{ kind: "command", command, cwd, ...(tainted && { tainted }) }],
    preview,
    isCurrent: async () => folder() === cwd && session.taint === tainted,
    run: (context) => (call.background ? runAsJob : runInForeground)({ ...dependencies, ...context, call, preview }),
  };
}

type Run = BashDependencies & RunContext & { call: Input; preview: CommandView };

async function runAsJob(run: Run): Promise<ToolOutput> {
  const { command, cwd } = run.preview;
  const twin = run.jobs
    .list(run.owner.conversationId)
    .find(({ summary, execution }) => summary.running && summary.command === command && execution.request.cwd === cwd);
  if (twin) {
    const text = `Not started again. ${twin.describe()}. Stop it first to restart it.`;
    return { text };
  }
  const execution = await start(run);
  if (!execution) return NOT_STARTED;
  const job = run.jobs.add(execution, run.owner);
  await job.wait(FIRST_LOOK_MS, run.signal, () => job.summary.url !== undefined);
  const { exitCode } = job.summary;
  return report(run, execution, [job.describe()], { jobId: job.id, exitCode }, exitCode ? "error" : "ok");
}

async function runInForeground(run: Run): Promise<ToolOutput> {
  const seconds = Math.min(run.call.timeout ?? DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S);
  const execution = await start(run);
  if (!execution) return NOT_STARTED;
  const offer = run.jobs.offerBackground(execution);
  const ending = await awaitForeground(execution, {
    signal: run.signal,
    timeoutMs: seconds * 1000,
    released: offer.taken,
    unattended: !execution.request.takesInput,
    onWaitingForInput: (waitingForInput) => run.show({ ...liveView(run, execution), waitingForInput }),
  });
  offer.withdraw();

  if (ending.kind === "exited") return conclude(run, execution, ending.exitCode);
  if (ending.kind === "released") {
    const job = run.jobs.add(execution, run.owner);
    return report(run, execution, [`The user sent it to the background. ${job.describe()}`], { jobId: job.id }, "ok");
  }
  await execution.stop();
  if (ending.kind === "stopped") return report(run, execution, ["Stopped by the user"], {}, "interrupted");
  const advice = ending.waitingForInput ? "It seemed to wait for input" : "Raise timeout, or set background";
  return report(run, execution, [`Timed out after ${seconds} s and was ended. ${advice}`], { timedOut: true }, "error");
}

/** Undefined when Stop came first. */
async function start(run: Run): Promise<Execution | undefined> {
  const { command, cwd } = run.preview;
  const { background } = run.call;
  const execution = await run.session.start(command, cwd, run.newSink(), { background, signal: run.signal });
  if (execution?.terminalId) run.show(liveView(run, execution));
  return execution;
}

async function conclude(run: Run, execution: Execution, exitCode: number): Promise<ToolOutput> {
  const { session } = run;
  const before = session.cwd;
  session.adopt(execution, { keepCwd: Boolean(run.call.cwd) });
  const notes = exitCode === 0 ? [] : [`Exit code ${exitCode}`];
  // A `cd` of many turns ago is a common cause of failure, and easily forgotten.
  const failedElsewhere = exitCode !== 0 && !run.call.cwd && session.cwd !== run.owner.project;
  if (session.cwd !== before || failedElsewhere) notes.push(`Working directory: ${session.cwd}`);

  let jobId: string | undefined;
  if ((await execution.survivors()).length > 0) {
    jobId = run.jobs.add(execution, run.owner).id;
    notes.push(`What it left running is job ${jobId}`);
  } else {
    execution.close(exitCode);
    session.recycle(execution);
  }
  return report(run, execution, notes, { exitCode, jobId }, exitCode === 0 ? "ok" : "error");
}

function liveView(run: Run, execution: Execution): CommandView {
  return { ...run.preview, terminalId: execution.terminalId };
}

function report(
  run: Run,
  execution: Execution,
  notes: string[],
  outcome: Partial<CommandView>,
  status: ToolOutput["status"],
): ToolOutput {
  return commandResult(execution.takeOutput(), notes, { ...liveView(run, execution), ...outcome }, status);
}

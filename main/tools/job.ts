import * as z from "zod";
import description from "../../resources/prompts/job.md?raw";
import type { Plan, Tool, ToolOutput } from "../agent/tool.ts";
import { endLine } from "../output/cutter.ts";
import type { Job, Jobs } from "../processes/shell/jobs.ts";
import type { Effect } from "../protocol/approvals.ts";
import { MAX_TIMEOUT_S } from "./command.ts";

const DEFAULT_WAIT_S = 30;

const ANSWER_MS = 500;

const input = z.object({
  action: z.enum(["list", "read", "wait", "send", "stop"]),
  // Ids are digits, which models also send as numbers.
  id: z.coerce.string().optional(),
  text: z.string().optional(),
  timeout: z.number().optional(),
});

type Input = z.infer<typeof input>;

export function jobTool(jobs: Jobs, conversationId: string): Tool<Input> {
  function list(): string {
    const lines = jobs.list(conversationId).map((job) => job.describe());
    return lines.join("\n") || "No jobs.";
  }

  async function plan(call: Input): Promise<Plan> {
    if (call.action === "list") {
      return {
        effects: [],
        preview: { kind: "plain", subject: "list" },
        run: async () => ({ text: list() }),
      };
    }
    if (!call.id) throw new Error(`${call.action} needs the id of a job.\n${list()}`);
    const job = jobs.get(call.id, conversationId);
    return {
      effects: call.action === "send" ? effectsOfSending(job, call.text) : [],
      preview: { kind: "plain", subject: `${call.action} ${job.summary.name}`, detail: call.text },
      run: ({ signal }) => act(job, call, signal),
    };
  }
  return { name: "job", description: description.trim(), input, plan };
}

/** The job may be a shell or an interpreter, so its input must get past no rule that a command would not. */
function effectsOfSending(job: Job, text: string | undefined): Effect[] {
  if (text === undefined) throw new Error("send needs text.");
  if (!job.summary.running) throw new Error(`${job.describe()}, so it takes no input.`);
  return [
    { kind: "opaque", description: `Type into the job "${job.summary.name}"` },
    { kind: "command", command: text, cwd: job.execution.request.cwd },
  ];
}

async function act(
  job: Job,
  { action, text, timeout = DEFAULT_WAIT_S }: Input,
  signal: AbortSignal,
): Promise<ToolOutput> {
  const { execution } = job;
  if (action === "stop") await job.stop();
  if (action === "wait") {
    const hasPrinted = text ? execution.sink.watchFor(text) : undefined;
    await job.wait(Math.min(timeout, MAX_TIMEOUT_S) * 1000, signal, hasPrinted);
  }
  if (action === "send") {
    execution.shell.type(`${text?.replace(/\r?\n$/, "")}\r`);
    await job.wait(ANSWER_MS, signal);
  }
  const output = execution.takeOutput().text || "(no new output)";
  return {
    text: `${endLine(output)}[${job.describe()}]`,
    status: signal.aborted ? "interrupted" : "ok",
    bounded: true,
  };
}

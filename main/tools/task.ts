import pLimit from "p-limit";
import * as z from "zod";
import description from "../../resources/prompts/task.md?raw";
import type { Agent } from "../agent/agents.ts";
import type { RunContext, Tool, ToolOutput } from "../agent/tool.ts";
import type { Effect } from "../protocol/approvals.ts";
import { messageOf } from "../protocol/errors.ts";
import type { TaskProgress } from "../protocol/views/task.ts";

const MAX_TASKS = 32;
const LOOKING_TOOLS = ["read", "search", "find"];

const input = z.object({
  tasks: z
    .array(
      z.object({ description: z.string().min(1), assignment: z.string().regex(/\S/), agent: z.string().optional() }),
    )
    .min(1)
    .max(MAX_TASKS),
});

export interface Assignment {
  description: string;
  assignment: string;
  agent: Agent;
}

export interface Subagents {
  agents: readonly Agent[];
  maxConcurrency(): number;
  /** Whether a person could let the subagents run unattended. Each call that they make passes the gate either way. */
  offersUnattended(): boolean;
  /** Resolves to the subagent's report, and throws when there is none. */
  run(task: Assignment, context: RunContext, onProgress: (progress: Partial<TaskProgress>) => void): Promise<string>;
}

export function taskTool(subagents: Subagents): Tool<z.infer<typeof input>> {
  const { agents } = subagents;
  return {
    name: "task",
    description: [description.trim(), ...agents.map(({ name, description }) => `- ${name}: ${description}`)].join("\n"),
    input,
    async plan(call) {
      const tasks = call.tasks.map((task) => ({ ...task, agent: agentNamed(agents, task.agent ?? "task") }));
      const onlyLook = tasks.every(({ agent }) => agent.tools?.every((tool) => LOOKING_TOOLS.includes(tool)));
      const who = tasks.length === 1 ? "a subagent" : `${tasks.length} subagents`;
      const effect: Effect = { kind: "opaque", description: `Starts ${who} with tools that can change things.` };
      return {
        effects: onlyLook || !subagents.offersUnattended() ? [] : [effect],
        preview: { kind: "task", tasks: tasks.map(waiting) },
        run: (context) => runAll(subagents, tasks, context),
      };
    },
  };
}

function agentNamed(agents: readonly Agent[], wanted: string): Agent {
  const agent = agents.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (agent) return agent;
  throw new Error(`There is no agent "${wanted}". The agents are: ${agents.map(({ name }) => name).join(", ")}.`);
}

function waiting(task: Assignment): TaskProgress {
  return { ...task, agent: task.agent.name, status: "waiting", calls: 0, spent: { tokens: 0, cost: 0 } };
}

async function runAll(subagents: Subagents, tasks: Assignment[], context: RunContext): Promise<ToolOutput> {
  const { signal } = context;
  let progress = tasks.map(waiting);
  const reports = await pLimit(subagents.maxConcurrency()).map(tasks, async (task, index) => {
    const update = (change: Partial<TaskProgress>) => {
      progress = progress.map((each, at) => (at === index ? { ...each, ...change } : each));
      context.show({ kind: "task", tasks: progress });
    };
    try {
      signal.throwIfAborted();
      const report = await subagents.run(task, context, update);
      update({ status: "finished", activity: undefined });
      return `## ${task.description}\n${report}`;
    } catch (error) {
      update({ status: signal.aborted ? "stopped" : "failed", activity: undefined });
      const cause = signal.aborted ? "The user stopped it." : `It failed: ${messageOf(error)}`;
      const effects = progress[index]?.calls ? " What it had done by then stays; check before you repeat it." : "";
      return `## ${task.description}\n${cause}${effects}`;
    }
  });
  const allFailed = progress.every(({ status }) => status === "failed");
  return {
    text: reports.join("\n\n"),
    status: signal.aborted ? "interrupted" : allFailed ? "error" : "ok",
    view: { kind: "task", tasks: progress },
  };
}

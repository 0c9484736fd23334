import subagentPrompt from "../../resources/prompts/subagent.md?raw";
import { type Agent, loadAgents } from "../agent/agents.ts";
import type { Authority } from "../agent/gate.ts";
import type { RunContext } from "../agent/tool.ts";
import type { ConversationEvent, ConversationState } from "../protocol/conversation.ts";
import { spentOn } from "../protocol/spending.ts";
import { textOf } from "../protocol/text.ts";
import { subjectOf } from "../protocol/views/subject.ts";
import type { TaskProgress } from "../protocol/views/task.ts";
import { type Assignment, type Subagents, taskTool } from "../tools/task.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";
import type { Delegation, Session } from "./session.ts";

const LONGEST_ACTIVITY = 200;

/** Opens a new conversation under `delegation` for as long as `work` takes. */
export type WithSubagent = <Result>(
  delegation: Delegation,
  work: (child: Session) => Promise<Result>,
) => Promise<Result>;

export function createSubagentToolkit(context: HostContext, parent: Session, withSubagent: WithSubagent): Toolkit {
  const { scope } = parent;
  const reported = new Set<string>();

  const run: Subagents["run"] = (task, runContext, onProgress) => {
    const delegation: Delegation = {
      parent: scope,
      authority: delegatedAuthority(parent.conversation.authority, task, runContext),
      instructions: [subagentPrompt, task.agent.body],
      tools: task.agent.tools,
    };
    return withSubagent(delegation, async (child) => {
      const { transcript, conversation } = child;
      const { model, effort, planning } = parent.transcript.state;
      const ownModel = modelFor(task.agent, scope);
      await child.choose(ownModel ? { model: ownModel, planning } : { model: model ?? undefined, effort, planning });
      onProgress({ status: "running", conversationId: transcript.state.id });
      transcript.listen((event) => {
        const progress = progressAfter(event, transcript.state);
        if (progress) onProgress(progress);
      });
      await conversation.runToEnd(task.assignment, runContext.signal);
      return reportOf(transcript.state);
    });
  };

  return {
    async tools() {
      if (depthOf(scope) >= scope.settings().task.maxRecursionDepth) return [];
      const { found, problems } = await loadAgents(scope.project, context.home);
      for (const { text: problem } of problems) {
        if (!reported.has(problem) && !scope.parent) scope.notify("warning", problem);
        reported.add(problem);
      }
      const maxConcurrency = () => scope.settings().task.maxConcurrency;
      const offersUnattended = () => context.interactive && !scope.parent && !parent.transcript.state.planning;
      return [taskTool({ agents: found, maxConcurrency, offersUnattended, run })];
    },
  };
}

/** The parent's rules as they are at each moment, and the parent's window for questions. */
function delegatedAuthority(parent: Authority, { description }: Assignment, context: RunContext): Authority {
  const { questions } = parent;
  return {
    policy: () => ({ ...parent.policy(), ...(context.unattended && { mode: "auto" }) }),
    questions: questions && {
      ask(question, stillAsks, signal) {
        const requester = question.requester ? `${description} › ${question.requester}` : description;
        return questions.ask({ ...question, requester, callId: context.callId }, stillAsks, signal);
      },
    },
  };
}

function depthOf({ parent }: ToolScope): number {
  return parent ? depthOf(parent) + 1 : 0;
}

/** Undefined for the parent's own model. */
function modelFor({ model }: Agent, scope: ToolScope): string | undefined {
  if (model?.includes("/")) return model;
  const roles = new Map(Object.entries(scope.settings().modelRoles));
  return roles.get(model ?? "task") ?? roles.get("task");
}

function progressAfter(event: ConversationEvent, { entries }: ConversationState): Partial<TaskProgress> | undefined {
  if (event.type === "call") return { activity: subjectOf(event.view).slice(0, LONGEST_ACTIVITY).toWellFormed() };
  if (event.type !== "entry") return undefined;
  return { calls: entries.filter(({ type }) => type === "result").length, spent: spentOn(entries) };
}

function reportOf({ outcome, entries }: ConversationState): string {
  if (outcome !== "finished") throw new Error(entries.findLast((entry) => entry.type === "notice")?.text);
  // A report that hit the output limit comes in several replies.
  const replies = entries.slice(entries.findLastIndex(({ type }) => type === "result") + 1);
  const pieces = replies.map((entry) => (entry.type === "assistant" ? textOf(entry.parts) : ""));
  return pieces.join("").trim() || "It gave no report.";
}

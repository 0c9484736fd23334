import { outputLimits } from "../output/limits.ts";
import { OutputSink } from "../output/sink.ts";
import { Environment, hasBarePath } from "../processes/environment.ts";
import { projectPython } from "../processes/kernels/interpreters.ts";
import { Ledger } from "../processes/ledger.ts";
import { JobMark } from "../processes/shell/job-mark.ts";
import { type JobOwner, Jobs } from "../processes/shell/jobs.ts";
import { ShellSession } from "../processes/shell/session.ts";
import type { Terminals } from "../processes/terminals/terminals.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { jobMethods } from "../protocol/methods/jobs.ts";
import { userDid } from "../protocol/notices.ts";
import { worktreeVariables } from "../storage/worktrees.ts";
import { displayPath } from "../system/real-path.ts";
import { bashTool } from "../tools/bash.ts";
import { jobTool } from "../tools/job.ts";
import type { SlashCommand } from "./commands.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";

/** What everything that starts a process shares. */
export interface Processes {
  ledger: Ledger;
  environment: Environment;
  /** Ends all that is still running. */
  close(): Promise<void>;
}

export function createProcesses(context: HostContext, keyVariables: () => string[]): Processes {
  const ledger = new Ledger(context.home);
  const environment = new Environment({
    inherited: context.environment,
    probe: context.interactive || hasBarePath(context.environment),
    keyVariables,
    ledger,
  });
  return { ledger, environment, close: () => ledger.close() };
}

/** By then the turn's first request is on its way, and the shell starts while the model thinks. */
const WARM_DELAY_MS = 20;
const JOBS_ENDED = "The jobs that were running have ended, because Belay or this conversation was closed.";

export function createShell(context: HostContext, { ledger, environment }: Processes, terminals: Terminals) {
  const marks = new Map<string, JobMark>();
  const jobs = new Jobs(() => {
    for (const [conversationId, mark] of marks) mark.set(hasJobs(conversationId));
    context.announce({ type: "stale", method: "jobs.list" });
  });

  const methods: Handlers<keyof typeof jobMethods> = {
    "jobs.list": ({ conversationId }) => jobs.list(conversationId).map((job) => job.summary),
    "jobs.stop": ({ id }) => jobs.get(id).stop(),
    "jobs.restart": ({ id }) => jobs.restart(id),
    "jobs.background": ({ terminalId }) => jobs.sendToBackground(terminalId),
  };

  function toolkit(scope: ToolScope): Toolkit {
    const { conversationId, project } = scope;
    const session = new ShellSession({
      project,
      directory: scope.directory,
      ledger,
      environment,
      variables: worktreeVariables(context.home, project),
      terminals: context.interactive ? terminals : undefined,
      onNotice: (text) => scope.notify("warning", text),
    });
    const mark = new JobMark(scope.directory);
    marks.set(conversationId, mark);
    const closing = new AbortController();
    const owner: JobOwner = {
      conversationId,
      project,
      onExit: (job) => scope.notify("info", `${job.describe()}.`, true),
      rerun({ id, execution: { request } }) {
        const { text, forModel } = userDid(`restarted job ${id}`);
        scope.notify("info", text, forModel);
        const options = { background: true, signal: closing.signal };
        return session.start(request.command, session.folderFor(request.cwd), newSink(), options);
      },
    };
    const newSink = () => new OutputSink(outputLimits(scope.settings().tools), scope.artifacts);
    const shell = { session, jobs, owner, newSink };
    const bash = bashTool({ ...shell, intercepts: () => scope.settings().bashInterceptor.enabled });
    const tools = [bash, jobTool(jobs, conversationId)];
    return {
      forUser: [bashTool({ ...shell, intercepts: () => false })],
      tools: () => tools,
      instructions: () => pythonAdvice(project),
      beforeTurn(turn) {
        if (mark.takeLeftOver()) turn.append({ type: "notice", level: "info", text: JOBS_ENDED, forModel: true });
        setTimeout(() => session.warm(), WARM_DELAY_MS).unref();
      },
      rest: () => session.rest(),
      close() {
        // The mark stays on disk for the next turn to find.
        marks.delete(conversationId);
        closing.abort();
        session.close();
        return jobs.removeAll(owner);
      },
    };
  }

  const listJobs: SlashCommand = {
    name: "jobs",
    description: "List this conversation's background jobs",
    run(_argument, { conversationId }) {
      const lines = jobs.list(conversationId).map((job) => `    ${job.describe().replace(/\s+/g, " ")}`);
      return {
        show: lines.join("\n") || "This conversation has no jobs. The agent starts one for a server or a watcher.",
      };
    },
  };

  const hasJobs = (conversationId: string) => jobs.list(conversationId).some((job) => job.summary.running);

  return { methods, hasJobs, toolkit, commands: () => [listJobs] };
}

/** A bare `python` is the system's. Activating changes PATH, after which even `ls` needs an approval. */
function pythonAdvice(project: string): string[] {
  const python = projectPython(project);
  if (!python) return [];
  const path = displayPath(project, python.path);
  return [`The project has its own Python. Call it by path, as in \`${path} -m MODULE\`, and do not activate it.`];
}

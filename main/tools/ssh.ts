import * as z from "zod";
import prompt from "../../resources/prompts/ssh.md?raw";
import type { Plan, Tool, ToolOutput } from "../agent/tool.ts";
import type { OutputSink } from "../output/sink.ts";
import type { SshClient, SshOutcome } from "../processes/ssh/client.ts";
import type { Route } from "../processes/ssh/launch.ts";
import type { SshHost } from "../protocol/methods/ssh.ts";
import type { CommandView } from "../protocol/views/command.ts";
import { commandResult, commandText, MAX_TIMEOUT_S, NOT_STARTED } from "./command.ts";

const DEFAULT_TIMEOUT_S = 60;
const MOST_HOSTS_NAMED = 30;

const input = z.object({
  host: z.string(),
  command: commandText,
  cwd: z
    .string()
    .refine((cwd) => !cwd.includes("\0"), "A folder cannot hold a NUL character")
    .optional(),
  timeout: z.number().positive().optional().describe(`Seconds; default ${DEFAULT_TIMEOUT_S}`),
});

type Input = z.infer<typeof input>;

interface Dependencies {
  client: SshClient;
  /** Throws for a name that is no host. */
  routeTo(name: string): Route;
  newSink(): OutputSink;
}

export function sshTool(hosts: SshHost[], dependencies: Dependencies): Tool<Input> {
  const named = hosts
    .slice(0, MOST_HOSTS_NAMED)
    .map(({ name, description }) => (description ? `${name} (${description})` : name));
  if (hosts.length > named.length) named.push(`${hosts.length - named.length} more from ~/.ssh/config`);
  const description = `${prompt.trim()} ${named.join(", ")}`;
  return { name: "ssh", description, input, plan: async (call) => plan(call, dependencies) };
}

function plan({ host, command, ...call }: Input, { client, routeTo, newSink }: Dependencies): Plan {
  const route = routeTo(host);
  const cwd = call.cwd || "~";
  const seconds = Math.min(call.timeout ?? DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S);
  const preview: CommandView = { kind: "command", command, cwd, host };
  return {
    effects: [{ kind: "command", command, cwd, host }],
    preview,
    isCurrent: async () => JSON.stringify(routeTo(host)) === JSON.stringify(route),
    async run({ signal, show }) {
      const request = { route, command, cwd, timeoutMs: seconds * 1000, signal, newSink };
      const outcome = await client.run({ ...request, show: (live) => show({ ...preview, ...live }) });
      return outcome.kind === "not-run" && signal.aborted ? NOT_STARTED : report(outcome, preview, seconds);
    },
  };
}

function report(outcome: SshOutcome, preview: CommandView, seconds: number): ToolOutput {
  if (outcome.kind === "not-run") return { text: `Not run. ${outcome.reason}`, status: "error" };
  const { output, terminalId } = outcome;
  const view = { ...preview, terminalId };
  switch (outcome.kind) {
    case "exited": {
      const { exitCode } = outcome;
      const notes = exitCode === 0 ? [] : [`Exit code ${exitCode}`];
      return commandResult(output, notes, { ...view, exitCode }, exitCode === 0 ? "ok" : "error");
    }
    case "stopped":
      return commandResult(output, ["Stopped by the user"], view, "interrupted");
    case "timed-out":
      return commandResult(
        output,
        [`Timed out after ${seconds} s and was ended`],
        { ...view, timedOut: true },
        "error",
      );
    case "unknown": {
      const note = `The connection to ${preview.host} was lost: outcome unknown. The command may have finished, stopped part-way or still be running. Check before you run it again`;
      return commandResult(output, [note], { ...view, outcomeUnknown: true }, "error");
    }
  }
}

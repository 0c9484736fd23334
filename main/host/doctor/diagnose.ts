import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../protocol/errors.ts";
import type { Handlers, HostMethodName } from "../../protocol/methods/index.ts";
import { MCP_STATES, type McpServerSummary } from "../../protocol/methods/mcp.ts";
import { count } from "../../protocol/text.ts";
import type { HostContext } from "../feature.ts";
import type { Processes } from "../shell.ts";
import { check, type Finding } from "./finding.ts";
import { checkPrograms } from "./programs.ts";

interface Patient {
  context: HostContext;
  processes: Processes;
  handlers: Handlers<HostMethodName>;
  project: string;
}

const POLL_MS = 50;

/** All checks run at once. None asks a model anything, so none costs money. */
export function diagnose(patient: Patient): Record<string, Promise<Finding[]>> {
  const { Shell, Interpreters } = checkPrograms(patient.context, patient.processes, patient.project);
  const orFailure = (findings: Promise<Finding[]>) =>
    findings.catch((error): Finding[] => [{ level: "fail", subject: "check", text: messageOf(error) }]);
  return {
    Settings: orFailure(settings(patient)),
    Providers: orFailure(providers(patient)),
    Shell: Promise.all(Shell),
    Interpreters: Promise.all(Interpreters),
    "MCP servers": orFailure(servers(patient)),
    Memory: orFailure(memory(patient)),
  };
}

async function settings({ context, project }: Patient): Promise<Finding[]> {
  const problems = context.settings.problems(project);
  if (problems.length === 0) return [{ level: "ok", subject: context.settings.path, text: "No problems" }];
  return problems.map(({ file, message, fatal }) => ({ level: fatal ? "fail" : "note", subject: file, text: message }));
}

async function providers({ context, handlers, project }: Patient): Promise<Finding[]> {
  const { providers: written, modelRoles } = context.settings.get(project);
  const roles = Object.entries(modelRoles).flatMap(([role, ref]) => (ref ? { role, ref } : []));
  const providerOf = (ref: string) => ref.slice(0, ref.indexOf("/"));
  const wanted = new Set([...Object.keys(written), ...roles.map(({ ref }) => providerOf(ref))]);
  const listings = new Map([...wanted].map((id) => [id, Promise.resolve(handlers["providers.models"]({ id }))]));

  async function role(ref: string) {
    const models = await listings.get(providerOf(ref))?.catch(() => undefined);
    if (!models) return { note: `${ref} could not be checked` };
    return models.some(({ id }) => `${providerOf(ref)}/${id}` === ref)
      ? ref
      : { note: `${ref} is not among its provider's models` };
  }

  const asked = [...listings].map(([id, listing]) =>
    check(id, async () => `Answers, and lists ${count((await listing).length, "model", "models")}`),
  );
  // A key in the environment may be there for another program.
  const unused = (await handlers["providers.list"]({})).filter(({ id }) => !wanted.has(id));
  const text = "Its key is in the environment, but no setting uses it, so it was not contacted";
  const noModel = "None is set. Pick one in the window, or set modelRoles.default in config.yml";
  return Promise.all([
    ...asked,
    ...unused.map(({ id }): Finding => ({ level: "note", subject: id, text })),
    ...(modelRoles.default ? [] : [{ level: "fail", subject: "default model", text: noModel } as const]),
    ...roles.map((each) => check(`${each.role} model`, () => role(each.ref))),
  ]);
}

async function servers({ context, processes, handlers, project }: Patient): Promise<Finding[]> {
  const { state, configured } = context.trust.status(project);
  const isTrusted = state === "trusted";
  // Even the user's own server could pick up a file of the folder that it starts in.
  const folder = isTrusted ? project : processes.ledger.scratchFolder();
  let overview = await handlers["mcp.list"]({ project: folder });
  while (overview.servers.some((server) => server.state === "starting")) {
    await sleep(POLL_MS);
    overview = await handlers["mcp.list"]({ project: folder });
  }
  const held = isTrusted ? [] : configured.filter(({ path }) => path === ".mcp.json");
  const findings: Finding[] = [
    ...overview.problems.map((text): Finding => ({ level: "fail", subject: "mcp.json", text })),
    ...overview.servers.map(findingFor),
    ...held.map(
      ({ path }): Finding => ({ level: "note", subject: path, text: "Not started, as this folder is not trusted" }),
    ),
  ];
  return findings.length > 0 ? findings : [{ level: "ok", subject: "none", text: "No servers are set up" }];
}

function findingFor({ name: subject, state, error, tools }: McpServerSummary): Finding {
  if (state === "ready")
    return { level: "ok", subject, text: `Connected, with ${count(tools.length, "tool", "tools")}` };
  return { level: state === "disabled" ? "note" : "fail", subject, text: error ?? MCP_STATES[state] };
}

async function memory({ context, handlers, project }: Patient): Promise<Finding[]> {
  const { backend } = context.settings.get().memory;
  const finding = await check(backend, async () => {
    if (backend === "off") return "Nothing is remembered between conversations";
    if (backend === "hindsight") return `${await handlers["memory.testServer"]({})} answers`;
    const { total } = await handlers["memory.list"]({ project, query: "", limit: 1 });
    const { place, lastError } = await handlers["memory.status"]({ project });
    return lastError ? { note: lastError.message } : `${count(total, "memory", "memories")} in ${place}`;
  });
  return [finding];
}

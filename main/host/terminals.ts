import { stat } from "node:fs/promises";
import { parse } from "node:path";
import { Terminals } from "../processes/terminals/terminals.ts";
import type { UserTerminal } from "../processes/terminals/user-terminal.ts";
import { UsageError } from "../protocol/errors.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { terminalMethods } from "../protocol/methods/terminals.ts";
import type { TerminalInfo } from "../protocol/terminals.ts";
import { worktreeVariables } from "../storage/worktrees.ts";
import type { HostContext, TopicSource } from "./feature.ts";
import type { Processes } from "./shell.ts";

interface Tab {
  project: string;
  title: string;
  terminal: UserTerminal;
}

export function createTerminals(context: HostContext, { ledger, environment }: Processes) {
  const terminals = new Terminals();
  const tabs = new Map<string, Tab>();
  const find = (id: string) => tabs.get(id)?.terminal ?? terminals.get(id);
  const changed = () => context.announce({ type: "stale", method: "terminals.list" });

  function list(project: string): TerminalInfo[] {
    return [...tabs.values()].filter((tab) => tab.project === project).map(infoOf);
  }

  async function open(project: string): Promise<TerminalInfo> {
    const [{ UserTerminal }, inherited, folder] = await Promise.all([
      import("../processes/terminals/user-terminal.ts"),
      environment.forChildren(),
      stat(project).catch(() => undefined),
    ]);
    if (!folder?.isDirectory())
      throw new UsageError(`The folder ${project} is missing, so no terminal can open in it.`);
    // After a failure the tab stays, so that its last words can be read.
    const onExit = (exitCode: number) => (exitCode === 0 ? void close(terminal.id) : changed());
    const variables = { ...inherited, ...worktreeVariables(context.home, project) };
    const terminal: UserTerminal = new UserTerminal({ cwd: project, variables, ledger, onExit });
    const tab = { project, terminal, title: freeTitle(parse(terminal.shell).name, list(project)) };
    tabs.set(terminal.id, tab);
    changed();
    return infoOf(tab);
  }

  async function close(id: string): Promise<void> {
    const tab = tabs.get(id);
    tabs.delete(id);
    changed();
    await tab?.terminal.close();
  }

  // Keys, sizes and acknowledgements may still be on their way when a terminal goes, so an unknown id is no error.
  const methods: Handlers<keyof typeof terminalMethods> = {
    "terminals.list": ({ project }) => list(project),
    "terminals.open": ({ project }) => open(project),
    "terminals.close": ({ id }) => close(id),
    "terminals.resize": ({ id, ...size }) => tabs.get(id)?.terminal.resize(size),
    "terminals.write": ({ id, data }) => find(id)?.write(data),
    "terminals.acknowledge": ({ id, viewer, characters }) => find(id)?.acknowledge(viewer, characters),
  };

  const source: TopicSource<"terminal"> = (id, emit) => {
    const terminal = find(id);
    if (!terminal) throw new Error("This terminal's output is no longer kept.");
    return terminal.watch(emit);
  };

  const release = (project: string) => Promise.all(list(project).map(({ id }) => close(id)));
  return {
    terminals,
    methods,
    source,
    release,
    close: async () => void (await Promise.all([...tabs.keys()].map(close))),
  };
}

function infoOf({ terminal, title }: Tab): TerminalInfo {
  return { id: terminal.id, title, exitCode: terminal.exitCode };
}

function freeTitle(name: string, others: TerminalInfo[]): string {
  for (let number = 1; ; number++) {
    const title = number === 1 ? name : `${name} ${number}`;
    if (!others.some((other) => other.title === title)) return title;
  }
}

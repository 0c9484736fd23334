import { join } from "node:path";
import { createProcesses, createShell } from "../../main/host/shell.ts";
import { Artifacts } from "../../main/output/artifacts.ts";
import { Terminals } from "../../main/processes/terminals/terminals.ts";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { removeFolder, tempFolder } from "./folders.ts";

/** The bash and job tools on real PTYs, called as the gate calls them. */
export function openShell({ interactive = false, files = {}, homeFiles = {}, variables = {}, settings = {} } = {}) {
  const project = tempFolder(files);
  const home = tempFolder(homeFiles);
  const keyVariables: string[] = [];
  const notices: string[] = [];
  const announced: unknown[] = [];
  const environment = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: home,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    ...variables,
  };
  const context = { home, environment, interactive, announce: (event) => announced.push(event) };
  const processes = createProcesses(context, () => keyVariables);
  const terminals = new Terminals();
  const shell = createShell(context, processes, terminals);
  const artifacts = new Artifacts(join(home, "artifacts"));
  const parsed = settingsSchema.parse(settings);
  const scope = {
    conversationId: "first",
    project,
    directory: home,
    artifacts,
    settings: () => parsed,
    notify: (_level, text) => notices.push(text),
  };
  let toolkit = shell.toolkit(scope);
  let tools = toolkit.tools();

  function plan(name: string, input: object, signal = new AbortController().signal) {
    const tool = tools.find((candidate) => candidate.name === name);
    return tool.plan(tool.input.parse(input), { signal, takesImages: false });
  }

  function begin(name: string, input: object) {
    const stop = new AbortController();
    const views = [];
    const result = plan(name, input, stop.signal).then((planned) =>
      planned.run({ signal: stop.signal, rejectedHunks: [], show: (view) => views.push(view) }),
    );
    return { result, views, stop: () => stop.abort() };
  }

  return {
    ...{ project, home, keyVariables, notices, announced, processes, terminals, artifacts, plan, begin },
    methods: shell.methods,
    bash: (command: string, options = {}) => begin("bash", { command, ...options }).result,
    job: (input: object) => begin("job", input).result,
    async reopen() {
      await toolkit.close();
      toolkit = shell.toolkit(scope);
      tools = toolkit.tools();
    },
    async close() {
      await toolkit.close();
      await processes.close();
      removeFolder(project);
      removeFolder(home);
    },
  };
}

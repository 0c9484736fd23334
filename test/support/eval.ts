import { join } from "node:path";
import { createEval } from "../../main/host/eval.ts";
import { createProcesses } from "../../main/host/shell.ts";
import { Artifacts } from "../../main/output/artifacts.ts";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { removeFolder, tempFolder } from "./folders.ts";

/** The eval tool on real interpreters, called as the gate calls it. */
export function openKernels({ files = {}, variables = {}, settings = {} } = {}) {
  const project = tempFolder(files);
  const home = tempFolder();
  const environment = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", ...variables };
  const context = { home, environment, interactive: false, announce() {} };
  const processes = createProcesses(context, () => ["PROVIDER_KEY"]);
  const { methods, toolkit } = createEval(context, processes);
  const artifacts = new Artifacts(join(home, "artifacts"));
  const parsed = settingsSchema.parse(settings);
  const scope = { conversationId: "first", project, directory: home, artifacts, settings: () => parsed };
  let kit = toolkit(scope);
  let tools;

  function begin(language: string, code: string, options = {}) {
    const stop = new AbortController();
    const { signal } = stop;
    const views = [];
    tools ??= kit.tools();
    const result = tools
      .then(([tool]) => tool.plan(tool.input.parse({ language, code, ...options }), { signal, takesImages: true }))
      .then((plan) => plan.run({ signal, rejectedHunks: [], show: (view) => views.push(view) }));
    const shown = () => JSON.stringify(views.at(-1)?.blocks ?? []);
    return { result, shown, stop: () => stop.abort() };
  }

  return {
    ...{ project, home, methods, begin },
    tools: () => kit.tools(),
    list: () => methods["kernels.list"]({ conversationId: "first" }),
    run: (language: string, code: string, options = {}) => begin(language, code, options).result,
    async reopen() {
      await kit.close();
      kit = toolkit(scope);
      tools = undefined;
    },
    async close() {
      await kit.close();
      await processes.close();
      removeFolder(project);
      removeFolder(home);
    },
  };
}

import { outputLimits } from "../output/limits.ts";
import { isOffered, requireInterpreter } from "../processes/kernels/interpreters.ts";
import type { Kernel } from "../processes/kernels/kernel.ts";
import type { evalMethods } from "../protocol/methods/eval.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { type Language, language } from "../protocol/views/eval.ts";
import { within } from "../system/waiting.ts";
import { evalTool } from "../tools/eval.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";
import type { Processes } from "./shell.ts";

/** A slow shell profile must not hold up a turn. Until it has been read, Belay's own PATH decides what is offered. */
const PROFILE_WAIT_MS = 1000;

export function createEval(context: HostContext, { ledger, environment }: Processes) {
  const open = new Map<ToolScope, Map<Language, Kernel>>();
  const kernelsOf = (wanted: (scope: ToolScope) => boolean) =>
    [...open].flatMap(([scope, kernels]) => (wanted(scope) ? [...kernels.values()] : []));
  const withId = (id: string) => kernelsOf(() => true).find((kernel) => kernel.id === id);
  const onChange = () => context.announce({ type: "stale", method: "kernels.list" });

  const methods: Handlers<keyof typeof evalMethods> = {
    "kernels.list": ({ conversationId }) =>
      kernelsOf((scope) => scope.conversationId === conversationId).flatMap((kernel) => kernel.summary ?? []),
    "kernels.interrupt": ({ id }) => withId(id)?.interrupt(),
    "kernels.restart": ({ id }) => withId(id)?.restart(),
  };

  function toolkit(scope: ToolScope): Toolkit {
    const { project, directory, artifacts } = scope;
    const kernels = new Map<Language, Kernel>();
    open.set(scope, kernels);

    async function kernelFor(language: Language): Promise<Kernel> {
      const { Kernel } = await import("../processes/kernels/kernel.ts");
      const limits = () => outputLimits(scope.settings().tools);
      const options = { language, project, directory, artifacts, ledger, environment, limits, onChange };
      const kernel = kernels.get(language) ?? new Kernel(options);
      kernels.set(language, kernel);
      return kernel;
    }

    async function interpreterFor(language: Language) {
      return requireInterpreter(language, {
        project,
        settings: scope.settings(),
        variables: await environment.login(),
      });
    }

    return {
      async tools() {
        const variables = (await within(PROFILE_WAIT_MS, environment.login())) ?? context.environment;
        const settings = scope.settings();
        const offered = language.options.filter((each) => isOffered(each, { project, settings, variables }));
        return offered.length > 0 ? [evalTool(offered, { project, kernelFor, interpreterFor })] : [];
      },
      async close() {
        open.delete(scope);
        await Promise.all([...kernels.values()].map((kernel) => kernel.close()));
      },
    };
  }

  return { methods, toolkit };
}

import { relative } from "node:path";
import * as z from "zod";
import description from "../../resources/prompts/eval.md?raw";
import type { Plan, RunContext, Tool, ToolOutput } from "../agent/tool.ts";
import type { Interpreter } from "../processes/kernels/interpreters.ts";
import type { Kernel } from "../processes/kernels/kernel.ts";
import { NO_OUTPUT } from "../protocol/text.ts";
import { type EvalView, LANGUAGE_NAMES, type Language } from "../protocol/views/eval.ts";
import { MAX_TIMEOUT_S, withNotes } from "./command.ts";

const DEFAULT_TIMEOUT_S = 30;
const MAX_CODE_LENGTH = 2 ** 22;
const REFRESH_MS = 80;

const inputFor = (languages: Language[]) =>
  z.object({
    language: z.enum(languages),
    code: z.string().refine((code) => code.length <= MAX_CODE_LENGTH, "A cell can be 4 MiB long at most"),
    title: z.string().optional(),
    timeout: z
      .number()
      .refine((seconds) => seconds >= 0, "The timeout cannot be negative")
      .optional()
      .describe(`Seconds; default ${DEFAULT_TIMEOUT_S}`),
    reset: z.boolean().optional(),
  });

type Input = z.infer<ReturnType<typeof inputFor>>;

export interface EvalDependencies {
  project: string;
  /** Starts no process. */
  kernelFor(language: Language): Promise<Kernel>;
  /** What a new kernel would run on. Throws when there is nothing. */
  interpreterFor(language: Language): Promise<Interpreter>;
}

export function evalTool(languages: Language[], dependencies: EvalDependencies): Tool<Input> {
  return { name: "eval", description, input: inputFor(languages), plan: (call) => plan(call, dependencies) };
}

async function plan(call: Input, { project, kernelFor, interpreterFor }: EvalDependencies): Promise<Plan> {
  const { language, code, title, reset } = call;
  const kernel = await kernelFor(language);
  const running = () => (reset ? undefined : kernel.interpreter);
  const planned = running();
  const interpreter = planned ?? (await interpreterFor(language));
  const own = interpreter.virtualEnvironment && relative(project, interpreter.path);
  const preview: EvalView = { kind: "eval", language, code, title, reset, interpreter: own };
  return {
    effects: [{ kind: "code", language: LANGUAGE_NAMES[language], projectInterpreter: planned ? undefined : own }],
    preview,
    isCurrent: async () => running() === planned,
    run: (context) => run(call, kernel, interpreter, preview, context),
  };
}

async function run(
  { code, reset = false, timeout = DEFAULT_TIMEOUT_S }: Input,
  kernel: Kernel,
  interpreter: Interpreter,
  preview: EvalView,
  { signal, show }: RunContext,
): Promise<ToolOutput> {
  let timer: NodeJS.Timeout | undefined;
  const refresh = () => {
    timer = undefined;
    show({ ...preview, kernelId: kernel.id, blocks: kernel.liveBlocks });
  };
  const onOutput = () => {
    timer ??= setTimeout(refresh, REFRESH_MS);
  };
  onOutput();
  // Models write 0 for "no limit".
  const timeoutSeconds = Math.min(timeout || MAX_TIMEOUT_S, MAX_TIMEOUT_S);
  const { text, status, images, blocks, notes, elided } = await kernel
    .run({ code, reset, interpreter, timeoutSeconds, signal, onOutput })
    .finally(() => clearTimeout(timer));
  return {
    text: withNotes(text, notes).replace(/\n$/, "") || NO_OUTPUT,
    status,
    images,
    view: { ...preview, blocks, notes, elided },
    bounded: true,
  };
}

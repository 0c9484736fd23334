import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Artifacts } from "../../output/artifacts.ts";
import type { OutputLimits } from "../../output/limits.ts";
import type { KernelSummary } from "../../protocol/methods/eval.ts";
import { type Block, LANGUAGE_NAMES, type Language } from "../../protocol/views/eval.ts";
import { isFolder } from "../../system/files.ts";
import { within } from "../../system/waiting.ts";
import type { Environment } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import { CellOutput } from "./cell-output.ts";
import type { Interpreter } from "./interpreters.ts";
import { KernelProcess } from "./kernel-process.ts";
import { type Launched, launch } from "./launch.ts";

export interface KernelOptions {
  language: Language;
  project: string;
  /** The conversation's folder. */
  directory: string;
  ledger: Ledger;
  environment: Environment;
  artifacts: Artifacts;
  limits(): OutputLimits;
  onChange(): void;
}

export interface Cell {
  code: string;
  /** Used if the kernel has to be started. */
  interpreter: Interpreter;
  reset: boolean;
  timeoutSeconds: number;
  signal: AbortSignal;
  onOutput(): void;
}

interface Ending {
  status: "ok" | "error" | "interrupted";
  note?: string;
}

const START_SECONDS = 60;
const LIVE_BYTES = 4096;
const LOST = "Its variables and imports are lost";

/** One language's state in one conversation. It outlasts its processes, and says so whenever one is lost. */
export class Kernel {
  readonly id = randomUUID();
  /** That of the running process. */
  interpreter: Interpreter | undefined;
  #state: KernelSummary["state"] | undefined;
  #process: KernelProcess | undefined;
  #output: CellOutput | undefined;
  #cell: { onOutput(): void; interruption: AbortController; ended: Promise<unknown> } | undefined;
  #lossCause = "was closed since the last cell";
  readonly #name: string;
  /** Exists while the model believes that there is state, so that a resumed conversation learns of its loss. */
  readonly #stateFile: string;

  constructor(private readonly options: KernelOptions) {
    this.#name = `The ${LANGUAGE_NAMES[options.language]} kernel`;
    this.#stateFile = join(options.directory, `kernel-${options.language}`);
  }

  /** Undefined until a cell has been allowed to run. */
  get summary(): KernelSummary | undefined {
    const { language } = this.options;
    const interpreter = language === "js" ? undefined : this.interpreter?.path;
    return this.#state && { id: this.id, language, state: this.#state, interpreter };
  }

  get liveBlocks(): Block[] {
    return this.#output?.blocks.list(LIVE_BYTES) ?? [];
  }

  async run(cell: Cell) {
    if (cell.reset) await this.close();
    const wasLost = !cell.reset && !this.#process && existsSync(this.#stateFile);
    const notes = wasLost ? [`${this.#name} ${this.#lossCause}. ${LOST}; this cell ran in a new one`] : [];
    this.#output?.remark("The output above came before this cell");

    const interruption = new AbortController();
    const ended = this.#startAndRun(cell, AbortSignal.any([cell.signal, interruption.signal]));
    this.#cell = { onOutput: cell.onOutput, interruption, ended };
    const { status, note } = await ended.finally(() => {
      this.#cell = undefined;
      this.#setState(this.#process ? "idle" : "stopped");
    });
    if (!this.#process) rmSync(this.#stateFile, { force: true });
    const output = this.#openOutput().finish();
    this.#output = undefined;
    return { ...output, status, notes: note ? [...notes, note] : notes };
  }

  interrupt(): void {
    this.#cell?.interruption.abort();
  }

  async restart(): Promise<void> {
    this.interrupt();
    await this.#cell?.ended.catch(() => {});
    await this.#process?.end();
    this.#lossCause = "was restarted by the user";
  }

  async close(): Promise<void> {
    await this.#process?.end();
    this.#output?.finish();
    this.#output = undefined;
  }

  async #startAndRun(cell: Cell, signal: AbortSignal): Promise<Ending> {
    const process = this.#process ?? (await this.#start(cell.interpreter, signal));
    if (!(process instanceof KernelProcess)) return process;
    if (signal.aborted) return { status: "interrupted", note: "Stopped by the user before it started" };
    this.#setState("busy");
    const answer = await within(cell.timeoutSeconds * 1000, process.run(cell.code), signal);
    if (answer?.kind === "done") return { status: answer.failed ? "error" : "ok" };
    if (answer) return { status: "error", note: `${this.#name} ended (${answer.cause}). ${LOST}` };

    const status = signal.aborted ? "interrupted" : "error";
    const why = signal.aborted ? "Interrupted by the user" : `Timed out after ${cell.timeoutSeconds} s`;
    const fate = (await process.interrupt()) ? "kept its variables" : `had to be ended. ${LOST}`;
    return { status, note: `${why}. ${this.#name} ${fate}` };
  }

  async #start(interpreter: Interpreter, signal: AbortSignal): Promise<KernelProcess | Ending> {
    const { language, project, directory, environment } = this.options;
    if (!isFolder(project)) return { status: "error", note: `There is no folder ${project}` };
    this.#setState("starting");
    const variables = await within(START_SECONDS * 1000, environment.forChildren(), signal);
    const process = variables && this.#adopt(await launch({ ...this.options, interpreter, variables }), interpreter);
    const answer = process && (await within(START_SECONDS * 1000, process.answer, signal));
    if (process && answer?.kind === "done") {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      writeFileSync(this.#stateFile, "");
      return process;
    }
    await process?.end();
    if (signal.aborted) return { status: "interrupted", note: "Stopped by the user before it started" };
    const cause = answer?.kind === "exited" ? answer.cause : `no answer in ${START_SECONDS} s`;
    return {
      status: "error",
      note: `${interpreter.path} did not start as a ${LANGUAGE_NAMES[language]} kernel (${cause})`,
    };
  }

  #adopt(launched: Launched, interpreter: Interpreter): KernelProcess {
    const process = new KernelProcess(this.options.language, launched, {
      onShown: (shown) => {
        this.#openOutput().add(shown);
        this.#cell?.onOutput();
      },
      onExit: (cause) => {
        this.#process = this.interpreter = undefined;
        this.#lossCause = `ended since the last cell (${cause})`;
        this.#setState("stopped");
      },
    });
    this.#process = process;
    this.interpreter = interpreter;
    return process;
  }

  #openOutput(): CellOutput {
    this.#output ??= new CellOutput(this.options.limits(), this.options.artifacts);
    return this.#output;
  }

  #setState(state: KernelSummary["state"]): void {
    this.#state = state;
    this.options.onChange();
  }
}

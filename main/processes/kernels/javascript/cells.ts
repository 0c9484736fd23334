import { dirname, join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { constants, runInThisContext } from "node:vm";
import type { Send } from "./channel.ts";
import { printed } from "./display.ts";
import { HOOKS, type Hooks, type Rewritten, rewrite } from "./rewrite.ts";

const OWN_FOLDER = dirname(import.meta.url);
const FRAME = /^\s+at /;
const PLUMBING_FRAME = /[ (]node:(internal\/|vm:)|at (async )?[\w.]+ \(<anonymous>\)/;

/** Runs cells in this process's global scope. */
export class Cells {
  readonly #builtIns = new Set(Object.getOwnPropertyNames(globalThis));
  readonly #shadows: object = Object.create(null);
  #count = 0;
  #running: { interrupted: boolean } | undefined;

  constructor(
    private readonly project: string,
    private readonly send: Send,
  ) {}

  get hooks(): Hooks {
    const filename = join(this.project, "cell.js");
    const value = (awaited: unknown) => {
      const cell = this.#running;
      return cell ? Promise.resolve(awaited).finally(() => cell.interrupted && new Promise(() => {})) : awaited;
    };
    async function* items(iterable: AsyncIterable<unknown>) {
      for await (const item of iterable) yield item;
    }
    return {
      meta: { dirname: this.project, filename, url: pathToFileURL(filename).href },
      shadows: this.#shadows,
      exporting,
      value,
      items: (iterable) => {
        const source = items(iterable);
        const next = () => value(source.next()) as Promise<IteratorResult<unknown>>;
        return { [Symbol.asyncIterator]: () => ({ next, return: () => source.return() }) };
      },
    };
  }

  async run(source: string): Promise<void> {
    const cell = { interrupted: false };
    this.#running = cell;
    let failed = false;
    // Leaves the frames that delivered the request out of the cell's traces.
    await undefined;
    try {
      const value = await this.#evaluate(source, `<cell ${++this.#count}>`);
      if (value !== undefined && !cell.interrupted) this.send({ type: "value", text: printed(value) });
    } catch (error) {
      failed = true;
      if (!cell.interrupted) this.send({ type: "error", text: this.report(error) });
    }
    // A rejection that the cell left unhandled is reported before the next turn of the event loop.
    await new Promise(setImmediate);
    if (!cell.interrupted) this.#finish(failed);
  }

  interrupt(): void {
    if (!this.#running) return;
    this.#running.interrupted = true;
    this.#finish(true);
  }

  /** An error as Node prints it, less the frames of this runner, and the columns that rewriting has shifted. */
  report(error: unknown): string {
    const isOurs = (line: string) => FRAME.test(line) && (line.includes(OWN_FOLDER) || PLUMBING_FRAME.test(line));
    return (error instanceof Error ? printed(error) : `Uncaught ${printed(error)}`)
      .split("\n")
      .map((line) => (isOurs(line) ? (line.endsWith(" {") ? " {" : "") : `\n${line}`))
      .join("")
      .replaceAll(`${this.project}${sep}<cell `, "<cell ")
      .replace(/(<cell \d+>:\d+):\d+/g, "$1")
      .trim();
  }

  #finish(failed: boolean): void {
    this.#running = undefined;
    this.send({ type: "done", failed });
  }

  #declare(name: string): void {
    const holder = this.#builtIns.has(name) ? this.#shadows : globalThis;
    if (!Object.hasOwn(holder, name)) Reflect.set(holder, name, Reflect.get(globalThis, name));
  }

  #evaluate(source: string, name: string): unknown {
    const { names, functions, body } = rewriteOrExplain(source, name);
    const filename = join(this.project, name);
    const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    for (const declared of names) this.#declare(declared);
    // `with` slows every name down, so only a cell that needs it gets it.
    const scope = Object.keys(this.#shadows).some((shadow) => source.includes(shadow))
      ? `with (${HOOKS}.shadows) `
      : "";
    const options = { filename, importModuleDynamically, displayErrors: false };
    const run = (code: string) => runInThisContext(scope + code, options);
    for (const declaration of functions) run(declaration);
    // Called from here, the function adds no frame of its own to a trace.
    return run(`(async () => {${body}\n})`)();
  }
}

function exporting(module: object, names: string[]): object {
  const missing = names.find((name) => !(name in module));
  if (missing) throw new SyntaxError(`The module does not provide an export named '${missing}'`);
  return module;
}

function rewriteOrExplain(source: string, name: string): Rewritten {
  try {
    return rewrite(source);
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number; column: number } };
    if (!loc) throw error;
    const excerpt = `${source.split("\n")[loc.line - 1]}\n${" ".repeat(loc.column)}^`;
    const explained = new SyntaxError(message.replace(/ \(\d+:\d+\)$/, ""));
    explained.stack = `${explained}\n    at ${name}:${loc.line}\n${excerpt}`;
    throw explained;
  }
}

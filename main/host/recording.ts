import { existsSync, rmSync, writeFileSync } from "node:fs";
import type { ToolOutput } from "../agent/tool.ts";
import type { CallInfo } from "../agent/toolkit.ts";
import { inWorker } from "../checkpoints/background.ts";
import { readCode, readCommand } from "../checkpoints/commands.ts";
import { pointerOf } from "../checkpoints/last-scan.ts";
import { whenUnused, withLease } from "../checkpoints/leases.ts";
import { Recorder } from "../checkpoints/recorder.ts";
import type { Site } from "../checkpoints/scan.ts";
import { Store } from "../checkpoints/store.ts";
import type { FileWrite } from "../editing/journal.ts";
import type { ChangeSource } from "../protocol/methods/changes.ts";
import type { ConversationStore } from "../storage/conversations/store.ts";
import { historyFile, markerOf } from "./change-files.ts";
import type { HostContext, ToolScope } from "./feature.ts";

export interface RecordingParts {
  context: HostContext;
  store: ConversationStore;
  hasJobs(conversationId: string): boolean;
}

const READERS = ["git.changes", "changes.list", "changes.diff", "changes.evidence", "undo.redoable"] as const;
const LONGEST_QUOTE = 120;

/** The recorders of the running turns, and the care of their store. */
export class Recording {
  readonly store: Store;
  readonly #turns = new Map<ToolScope, Recorder>();
  #collecting: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: RecordingParts) {
    this.store = new Store(parts.context.home);
  }

  siteOf({ project, settings }: ToolScope): Site {
    const { home, environment } = this.parts.context;
    return { home, project, environment: { ...environment }, limitBytes: settings().checkpoints.maxSizeMb * 2 ** 20 };
  }

  announce(): void {
    for (const method of READERS) this.parts.context.announce({ type: "stale", method });
  }

  prepare(scope: ToolScope): void {
    this.#recorderFor(scope).prepare();
  }

  write(scope: ToolScope, writes: readonly FileWrite[], perform: () => Promise<void>): Promise<void> {
    return this.#recorderFor(scope).write(writes, scope.parent ? "subagent" : "edit", perform);
  }

  async run(
    scope: ToolScope,
    { tool, effects, preview }: CallInfo,
    run: () => Promise<ToolOutput>,
  ): Promise<ToolOutput> {
    const recorder = this.#recorderFor(scope);
    const command = effects.find((effect) => effect.kind === "command");
    const line = command?.command ?? "";
    if (command?.host) {
      recorder.note(`${quote(line)} ran on ${command.host}`);
      return run();
    }
    const { project } = scope;
    const reading =
      tool === "bash"
        ? await readCommand(line, project, command?.cwd ?? project)
        : readCode(preview.kind === "eval" ? preview.code : "", project);
    if (reading.besides === "nothing" && reading.targets.length === 0) return run();
    const source = sourceOf(tool);
    if (reading.reachesOut) recorder.note(`${quote(line)} acts beyond this folder`);
    if (source === "mcp") recorder.note(`What ${tool} did outside this folder`);

    const close = await recorder.open(scope.parent ? "subagent" : source, line, reading);
    let output: ToolOutput | undefined;
    try {
      output = await run();
      return output;
    } finally {
      const view = output?.view?.kind === "command" ? output.view : undefined;
      await close({ exitCode: view?.exitCode, leftRunning: view?.jobId !== undefined && view.exitCode === undefined });
    }
  }

  async end(scope: ToolScope): Promise<void> {
    const recorder = this.#turns.get(scope);
    if (!recorder) return;
    await recorder.end();
    this.#turns.delete(scope);
    rmSync(markerOf(scope), { force: true });
    this.announce();
    this.#collectSoon(this.siteOf(scope).limitBytes);
  }

  /** Deletes the bytes that only this conversation needs, which may be secrets: now, or once no turn is recording. */
  forget(history: string, project: string): void {
    const limitBytes = this.parts.context.settings.get().checkpoints.maxSizeMb * 2 ** 20;
    for (const path of [history, pointerOf(this.store, project)]) rmSync(path, { force: true });
    this.store.demandCollection();
    this.#collectSoon(limitBytes);
  }

  /** Makes good what a crash left half done. No turn of this conversation may be recording. */
  async recover(scope: ToolScope): Promise<string[]> {
    const site = this.siteOf(scope);
    return withLease(this.store, async () => {
      const notices = await inWorker("recoverRestores", site.home);
      if (existsSync(markerOf(scope)))
        await inWorker("settleInterrupted", site.home, site, historyFile(scope.directory));
      rmSync(markerOf(scope), { force: true });
      return notices;
    });
  }

  async close(): Promise<void> {
    await this.#collecting;
  }

  /** A subagent's work counts towards the turn of the conversation that it serves. */
  #recorderFor(scope: ToolScope): Recorder {
    if (scope.parent) return this.#recorderFor(scope.parent);
    const known = this.#turns.get(scope);
    if (known) return known;
    const recorder: Recorder = new Recorder({
      site: this.siteOf(scope),
      history: historyFile(scope.directory),
      turn: () => scope.entries().findLast(({ type }) => type === "user")?.at ?? 0,
      hasJobs: () => this.parts.hasJobs(scope.conversationId),
      neighbours: () =>
        [...this.#turns].flatMap(([other, each]) => (other !== scope && other.project === scope.project ? each : [])),
      warn: (text) => scope.notify("warning", text),
      onStart: () => writeFileSync(markerOf(scope), "", { mode: 0o600 }),
      onChange: () => this.announce(),
    });
    this.#turns.set(scope, recorder);
    return recorder;
  }

  #collectSoon(limitBytes: number): void {
    this.#collecting = this.#collecting.then(() => this.#collect(limitBytes)).catch(() => {});
  }

  /** Once an eighth of the limit has been added, collects down to the other seven. */
  async #collect(limitBytes: number): Promise<void> {
    if (this.store.growth() < limitBytes / 8) return;
    const { store, context } = this.parts;
    await whenUnused(this.store, async () => {
      const histories = (await store.list()).map(({ id }) => historyFile(store.directoryOf(id)));
      await inWorker("collect", context.home, histories, (limitBytes * 7) / 8);
    });
  }
}

function sourceOf(tool: string): ChangeSource {
  if (tool === "bash" || tool === "job") return "bash";
  return tool === "eval" ? "eval" : "mcp";
}

function quote(line: string): string {
  const [first = ""] = line.trim().split("\n");
  return `\`${first.slice(0, LONGEST_QUOTE).toWellFormed()}${first.length > LONGEST_QUOTE || first !== line.trim() ? "…" : ""}\``;
}

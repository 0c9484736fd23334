import { spawn } from "node:child_process";
import { UsageError } from "../protocol/errors.ts";
import { appFile } from "../system/app-files.ts";
import type { Memory, MemoryServices } from "./backend.ts";
import { HindsightMemory } from "./hindsight/index.ts";
import { HindsightServer } from "./hindsight/server.ts";
import { LocalMemory } from "./local/index.ts";
import { projectKey } from "./project.ts";

/** Hands out each project's memory in the backend that the settings name, and keeps the background work going. */
export class Backends {
  readonly server: HindsightServer;
  readonly #closing = new AbortController();
  readonly #services: MemoryServices;
  readonly #onServer = new Map<string, HindsightMemory>();
  /** Projects whose background work is left to another process, since this one is about to end. */
  readonly #deferred = new Set<string>();

  constructor(services: Omit<MemoryServices, "closing">) {
    this.#services = { ...services, closing: this.#closing.signal };
    this.server = new HindsightServer(this.#services);
  }

  of(project: string): Memory {
    if (this.#backend === "off") throw new UsageError("Memory is off. Pick a backend in Settings → Memory.");
    if (this.#backend === "local") return this.#local(project);
    const key = projectKey(project);
    const memory = this.#onServer.get(key) ?? new HindsightMemory(this.#services, key, this.server);
    this.#onServer.set(key, memory);
    return memory;
  }

  /** Does what is due in every project. Failures show in each one's status. */
  async catchUp(): Promise<void> {
    if (this.#backend === "hindsight") return this.server.deliverSoon();
    for (const project of new Set((await this.#services.conversations.list()).map(({ project }) => project))) {
      if (this.#backend === "local") await this.#learn(project);
    }
  }

  async close(): Promise<void> {
    await this.server.close();
    this.#closing.abort();
    for (const project of this.#backend === "local" ? this.#deferred : []) {
      const { learner } = this.#local(project);
      if (await learner.isDue().catch(() => false)) this.#learnDetached(project);
    }
  }

  #local(project: string): LocalMemory {
    return new LocalMemory(this.#services, projectKey(project), async () => {
      if (this.#services.interactive) void this.#learn(project);
      else this.#deferred.add(project);
    });
  }

  async #learn(project: string): Promise<void> {
    const memory = this.#local(project);
    await memory.rebuild(true).catch(() => {});
  }

  #learnDetached(project: string): void {
    const env = { ...this.#services.environment, BELAY_HOME: this.#services.home, ELECTRON_RUN_AS_NODE: "1" };
    const program = appFile("dist/workers/learn.worker.js");
    const options = { env, cwd: this.#services.home, detached: true, stdio: "ignore", windowsHide: true } as const;
    spawn(process.execPath, [program, project], options)
      // The work stays due, so the next run tries again.
      .on("error", () => {})
      .unref();
  }

  get #backend() {
    return this.#services.settings().memory.backend;
  }
}

import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { within } from "../system/waiting.ts";
import type { ServerConfig } from "./config.ts";
import { ConfigFile } from "./config-file.ts";
import type { Surroundings } from "./link.ts";
import { Server, type ServerEvents } from "./server.ts";

export type Source = "user" | "project";

interface Wanted {
  config: ServerConfig;
  source: Source;
  /** Why it must not run. */
  hold?: "disabled" | "untrusted";
}

/** The servers of one project, which its conversations share. */
export class ProjectServers {
  /** The user's own first. */
  entries: (Wanted & { server: Server })[] = [];
  problems: string[] = [];
  readonly #userFile: ConfigFile;
  readonly #oneAtATime = pLimit(1);
  #closed = false;

  constructor(
    private readonly paths: Record<Source, string>,
    private readonly surroundings: Surroundings,
    private readonly events: ServerEvents,
  ) {
    this.#userFile = new ConfigFile(paths.user);
  }

  /** Starts and stops servers to match the files and the project's trust. It does not wait for them to connect. */
  sync(): Promise<void> {
    return this.#oneAtATime(async () => this.#apply(await this.#wanted()));
  }

  /** Waits for servers on their first start. Patience counts from that start, so a slow one delays one turn only. */
  async started(patienceMs: number, signal?: AbortSignal): Promise<void> {
    const starting = this.entries
      .map(({ server }) => server)
      .filter(({ state, catalog }) => state === "starting" && !catalog);
    await Promise.all(
      starting.map(({ attempt, createdAt }) => within(createdAt + patienceMs - performance.now(), attempt, signal)),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.entries.map(({ server }) => server.stop("disabled")));
  }

  async #wanted(): Promise<Wanted[]> {
    const user = await this.#userFile.read();
    // Read afresh: trust covers the file as it is now, not the servers that it last listed.
    const project = await new ConfigFile(this.paths.project).read();
    const isTrusted = project.servers.length > 0 && this.surroundings.isTrusted();
    // A project's server must not come by the allow rules that the user wrote for their own.
    const shadowed = project.servers.filter(({ name }) => user.servers.some((own) => own.name === name));
    this.problems = [
      ...user.problems,
      ...project.problems,
      ...shadowed.map(({ name }) => `${this.paths.project}: ${name} is left out, as you have a server of that name.`),
    ];
    const want = (source: Source) => (config: ServerConfig) => {
      const isOff = !config.enabled || user.disabledServers.includes(config.name);
      const hold = isOff ? "disabled" : source === "project" && !isTrusted ? "untrusted" : undefined;
      return { config, source, hold } satisfies Wanted;
    };
    return [
      ...user.servers.map(want("user")),
      ...project.servers.filter((each) => !shadowed.includes(each)).map(want("project")),
    ];
  }

  #apply(wanted: Wanted[]): void {
    if (this.#closed) return;
    const before = this.entries;
    const kept = wanted.map((each) => before.find(({ server: _server, ...old }) => isDeepStrictEqual(old, each)));
    for (const old of before) if (!kept.includes(old)) void old.server.stop("disabled");
    this.entries = wanted.map((each, index) => kept[index] ?? { ...each, server: this.#create(each) });
  }

  #create({ config, hold }: Wanted): Server {
    const server = new Server(config, this.surroundings, this.events);
    if (hold) void server.stop(hold);
    else server.restart();
    return server;
  }
}

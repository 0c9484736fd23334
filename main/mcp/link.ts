import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  Client,
  type ListChangedHandlers,
  type RequestOptions,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { version } from "../../package.json" with { type: "json" };
import type { Environment } from "../processes/environment.ts";
import type { Ledger } from "../processes/ledger.ts";
import { UsageError } from "../protocol/errors.ts";
import type { SecretStore } from "../storage/secrets.ts";
import { type Catalog, readCatalog } from "./catalog.ts";
import type { StdioTarget, Target } from "./config.ts";
import { describeFailure, isCutOff, isTimeout, isUnauthorized, refusesHandshake, statusOf } from "./failures.ts";
import { httpTransport } from "./http.ts";
import type { ServerLog } from "./log.ts";
import { Account } from "./oauth.ts";
import type { Secrets } from "./secrets.ts";
import { StdioTransport } from "./stdio.ts";

/** What a project's servers run in. */
export interface Surroundings {
  project: string;
  isTrusted(): boolean;
  ledger: Ledger;
  environment: Environment;
  store: SecretStore;
}

interface Owner {
  log: ServerLog;
  secrets: Secrets;
  onCatalog(catalog: Catalog): void;
  onLost(failure: Failure): void;
}

export interface Failure {
  /** `config` is not mended by trying again. `expired` means that the request was turned away unread. */
  kind: "config" | "signIn" | "expired" | "cutOff" | "timeout" | "other";
  message: string;
}

/** These take code or settings from the folder that they start in. */
const LAUNCHERS = /^(npx|npm|pnpm|pnpx|yarn|bun|bunx|deno|uv|uvx|poetry|pipenv|bundle|cargo|go)(\.\w+)?$/i;
const GOODBYE_MS = 500;
const MAX_LISTINGS = 5;

/** One connection to a server, from its start to its end. Loading this file loads the SDK. */
export class Link {
  readonly account: Account | undefined;
  #client: Client | undefined;
  #transport: Transport | undefined;
  #state: "opening" | "open" | "closed" = "opening";
  #isListing = false;
  #listIsStale = false;
  #isChecking = false;

  constructor(
    private readonly target: Target,
    private readonly surroundings: Surroundings,
    private readonly owner: Owner,
    private readonly options: RequestOptions,
  ) {
    if (target.kind !== "stdio") this.account = new Account(target, surroundings.store);
  }

  get client(): Client {
    if (!this.#client) throw new Error("The server is not connected.");
    return this.#client;
  }

  /** Tries the handshake that most servers know, then the newer one or the older transport. */
  async open(): Promise<void> {
    const { target } = this;
    await this.#connect(target, "legacy").catch(async (error) => {
      const mayBeSse = target.kind === "http" && [404, 405].includes(statusOf(error) ?? 0);
      if (!mayBeSse && !refusesHandshake(error)) throw error;
      await this.#transport?.close();
      const second = mayBeSse ? this.#connect({ ...target, kind: "sse" }, "legacy") : this.#connect(target, "auto");
      await second.catch(() => Promise.reject(error));
    });
    await this.#list();
    if (this.#state === "opening") this.#state = "open";
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const wasOpen = this.#state === "open";
    this.#state = "closed";
    if (wasOpen && transport instanceof StreamableHTTPClientTransport) {
      const timer = setTimeout(() => transport.close(), GOODBYE_MS);
      await transport.terminateSession().catch(() => {});
      clearTimeout(timer);
    }
    await transport?.close();
  }

  explain(error: unknown): Failure {
    const { target } = this;
    const transport = this.#transport;
    if (error instanceof UsageError) return { kind: "config", message: error.message };
    if (transport instanceof StdioTransport && transport.ending) return { kind: "cutOff", message: transport.ending };
    const message = describeFailure(error);
    if (target.kind !== "stdio" && isUnauthorized(error)) {
      const hasOwnKey = target.oauth.grant === "client_credentials" || new Headers(target.headers).has("authorization");
      if (hasOwnKey) return { kind: "config", message: `It refused the credentials in its configuration. ${message}` };
      return { kind: "signIn", message: "It asks you to sign in, under MCP servers in Belay's settings." };
    }
    if (statusOf(error) === 404 && transport?.sessionId) return { kind: "expired", message: "Its session has ended." };
    return { kind: isTimeout(error) ? "timeout" : isCutOff(error) ? "cutOff" : "other", message };
  }

  async #connect(target: Target, mode: "legacy" | "auto"): Promise<void> {
    const transport = await this.#transportTo(target);
    if (this.#state === "closed") throw new Error("The server was stopped.");
    const client = this.#createClient(mode);
    this.#transport = transport;
    this.#client = client;
    await client.connect(transport, this.options);
  }

  async #transportTo(target: Target): Promise<Transport> {
    if (target.kind !== "stdio") return httpTransport(target, this.account as Account, this.owner.secrets);
    const { environment, ledger } = this.surroundings;
    const env = { ...(await environment.forChildren()), ...target.env };
    return new StdioTransport({ ...target, env, cwd: this.#folderFor(target) }, ledger, (text) =>
      this.owner.log.write(text),
    );
  }

  #folderFor({ command, args, cwd }: StdioTarget): string {
    const { project, isTrusted, ledger } = this.surroundings;
    const readsFolder = LAUNCHERS.test(basename(command)) || args.includes("-m");
    if (cwd || !readsFolder || isTrusted()) return resolve(project, cwd ?? ".");
    this.owner.log.note(`The project is not trusted, so ${command} starts in an empty folder.`);
    return ledger.scratchFolder();
  }

  #createClient(mode: "legacy" | "auto"): Client {
    const { log } = this.owner;
    const { project } = this.surroundings;
    const relist = { autoRefresh: false, debounceMs: 0, onChanged: () => this.#listChanged() };
    const listChanged: ListChangedHandlers = { tools: relist, prompts: relist };
    const client = new Client(
      { name: "belay", title: "Belay", version },
      { capabilities: { roots: {} }, versionNegotiation: { mode }, listChanged, logger: {} },
    );
    client.setRequestHandler("roots/list", () => ({
      roots: [{ uri: pathToFileURL(project).href, name: basename(project) }],
    }));
    client.setNotificationHandler("notifications/message", ({ params: { level, data } }) =>
      log.note(`${level}: ${typeof data === "string" ? data : JSON.stringify(data)}`),
    );
    client.onclose = () => this.#lose(this.explain(new Error("The connection closed.")));
    client.onerror = (error) => void this.#check(error);
    return client;
  }

  /** Many servers add tools just after the handshake, so a list that changed while it was read is read again. */
  async #list(): Promise<void> {
    this.#isListing = true;
    try {
      for (let round = 1; ; round++) {
        this.#listIsStale = false;
        const catalog = await readCatalog(this.client, this.options, this.owner);
        if (this.#state === "closed") return;
        if (!this.#listIsStale || round === MAX_LISTINGS) return this.owner.onCatalog(catalog);
      }
    } finally {
      this.#isListing = false;
    }
  }

  #listChanged(): void {
    this.#listIsStale = true;
    if (this.#state !== "open" || this.#isListing) return;
    this.#list().catch((error) => this.owner.log.note(describeFailure(error)));
  }

  /** HTTP has no moment at which the link closes, so after any trouble a ping tells whether it still stands. */
  async #check(error: Error): Promise<void> {
    if (this.#state !== "open" || this.#isChecking) return;
    this.owner.log.note(describeFailure(error));
    if (error instanceof SseError) return this.#lose({ kind: "cutOff", message: "The connection broke." });
    if (this.target.kind === "stdio" || this.client.getProtocolEra() === "modern") return;
    this.#isChecking = true;
    await this.client.ping(this.options).catch((cause) => {
      if (isCutOff(cause) || statusOf(cause)) this.#lose(this.explain(cause));
    });
    this.#isChecking = false;
  }

  #lose(failure: Failure): void {
    if (this.#state === "open") this.owner.onLost(failure);
  }
}

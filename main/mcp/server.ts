import type { Client, RequestOptions } from "@modelcontextprotocol/client";
import { messageOf, UsageError } from "../protocol/errors.ts";
import { MCP_STATES, type McpState } from "../protocol/methods/mcp.ts";
import { unlessAborted, within } from "../system/waiting.ts";
import type { Catalog } from "./catalog.ts";
import type { ServerConfig } from "./config.ts";
import { expandTarget } from "./expand.ts";
import type { Failure, Link, Surroundings } from "./link.ts";
import { ServerLog } from "./log.ts";
import { Secrets } from "./secrets.ts";

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 300_000;
const SIGN_IN_TIMEOUT_MS = 600_000;
const BACKOFF_MS = [500, 1000, 2000, 4000, 8000];
/** An address costs little to try, so it is never given up. A program that keeps dying is. */
const SLOW_RETRY_MS = 60_000;
/** A link that has stood this long starts the backoff anew. */
const STABLE_MS = 30_000;

export interface ServerEvents {
  onChange(): void;
  onLog(): void;
}

/** One configured server, through all its connections. */
export class Server {
  state: McpState = "starting";
  error: string | undefined;
  /** Outlasts the connection, so that the model's tools stay the same while the server is away. */
  catalog: Catalog | undefined;
  readonly secrets = new Secrets();
  readonly log: ServerLog;
  /** Settles when the latest attempt to connect has succeeded or failed. */
  attempt: Promise<void> = Promise.resolve();
  readonly createdAt = performance.now();
  #link: Link | undefined;
  #attempts = 0;
  #isConnecting = false;
  #failures = 0;
  #readyAt = Number.POSITIVE_INFINITY;
  #retry: NodeJS.Timeout | undefined;
  #signingIn: AbortController | undefined;

  constructor(
    readonly config: ServerConfig,
    private readonly surroundings: Surroundings,
    private readonly events: ServerEvents,
  ) {
    this.log = new ServerLog(this.secrets, events.onLog);
    this.secrets.learn(config.target);
  }

  /** Connects afresh, ending the connection that there is. */
  restart(): void {
    this.#failures = 0;
    this.#set("starting");
    this.#connect();
  }

  reconnect(): void {
    if (this.#isOff) throw new UsageError(`${this.config.name} is off, or its project is not trusted.`);
    this.restart();
  }

  async stop(state: "disabled" | "untrusted"): Promise<void> {
    this.#signingIn?.abort();
    this.catalog = undefined;
    this.#set(state);
    await this.#disconnect();
  }

  /** Sends a request, connecting first if need be. One that may have reached the server is never sent again. */
  async use<Result>(
    signal: AbortSignal | undefined,
    send: (client: Client, options: RequestOptions) => Promise<Result>,
    mayResend = true,
  ): Promise<Result> {
    const link = await this.#readyLink(signal);
    const timeout = this.config.timeoutMs ?? CALL_TIMEOUT_MS;
    try {
      return await send(link.client, { signal, timeout, resetTimeoutOnProgress: true });
    } catch (error) {
      signal?.throwIfAborted();
      const failure = link.explain(error);
      if (failure.kind === "expired" || failure.kind === "signIn") this.#lose(link, failure);
      if (failure.kind === "expired" && mayResend) return this.use(signal, send, false);
      throw this.#errorOf(describeCall(failure, timeout));
    }
  }

  async isSignedIn(): Promise<boolean> {
    return (await this.#link?.account?.isSignedIn().catch(() => false)) ?? false;
  }

  /** Returns the page on which the user signs in. */
  async signIn(): Promise<string> {
    const link = this.#link;
    if (!link?.account || this.#isOff) throw new UsageError(`${this.config.name} has no sign-in.`);
    this.#signingIn?.abort();
    const signingIn = new AbortController();
    this.#signingIn = signingIn;
    setTimeout(() => signingIn.abort(), SIGN_IN_TIMEOUT_MS).unref();
    const describe = (error: unknown) => this.secrets.hide(`The sign-in failed: ${messageOf(error)}`);
    const { url, finished } = await link.account.signIn(signingIn.signal).catch((error) => {
      throw new Error(describe(error));
    });
    finished.then(
      () => signingIn.signal.aborted || this.restart(),
      (error) => signingIn.signal.aborted || this.#set(this.state, describe(error)),
    );
    return url;
  }

  async signOut(): Promise<void> {
    await this.#link?.account?.signOut();
    this.reconnect();
  }

  get #isOff(): boolean {
    return this.state === "disabled" || this.state === "untrusted";
  }

  async #readyLink(signal: AbortSignal | undefined): Promise<Link> {
    if (this.#isOff) throw this.#errorOf("It has been turned off or changed, so nothing was sent.");
    if (this.state !== "ready" && !this.#isConnecting) this.#connect();
    if (this.#isConnecting) await unlessAborted(this.attempt, signal);
    signal?.throwIfAborted();
    if (this.state === "ready" && this.#link) return this.#link;
    throw this.#errorOf(`It is not connected, so nothing was sent. ${this.error ?? MCP_STATES[this.state]}`);
  }

  #connect(): void {
    const closed = this.#disconnect();
    const number = this.#attempts;
    this.#isConnecting = true;
    // The old process goes first, as it may hold a port or a lock.
    this.attempt = closed.then(() => this.#open(() => number === this.#attempts));
  }

  async #open(isCurrent: () => boolean): Promise<void> {
    const timeout = this.config.timeoutMs ?? START_TIMEOUT_MS;
    let link: Link | undefined;
    try {
      link = await this.#createLink(timeout);
      if (!isCurrent()) return;
      this.#link = link;
      const isInTime = await within(
        timeout,
        link.open().then(() => true),
      );
      if (!isCurrent()) return;
      if (!isInTime) return this.#fail({ kind: "timeout", message: `It did not start within ${timeout} ms.` });
      this.#isConnecting = false;
      this.#readyAt = performance.now();
      this.log.note("Connected.");
      this.#set("ready");
    } catch (error) {
      if (isCurrent()) this.#fail(link?.explain(error) ?? { kind: "config", message: messageOf(error) });
    }
  }

  async #createLink(timeout: number): Promise<Link> {
    const { secrets, log, surroundings } = this;
    const [{ Link }, variables] = await Promise.all([import("./link.ts"), surroundings.environment.login()]);
    const target = expandTarget(this.config.target, surroundings.project, variables, (name, value) =>
      secrets.consider(name, value),
    );
    secrets.learn(target);
    const onCatalog = (catalog: Catalog) => {
      this.catalog = catalog;
      this.events.onChange();
    };
    const onLost = (failure: Failure) => this.#lose(link, failure);
    const link: Link = new Link(target, surroundings, { log, secrets, onCatalog, onLost }, { timeout });
    return link;
  }

  #lose(link: Link, failure: Failure): void {
    if (link === this.#link && this.state === "ready") this.#fail(failure);
  }

  #fail({ kind, message }: Failure): void {
    void this.#disconnect();
    this.log.note(message);
    if (performance.now() - this.#readyAt > STABLE_MS) this.#failures = 0;
    this.#readyAt = Number.POSITIVE_INFINITY;
    if (kind === "signIn") this.#set("needsSignIn");
    else if (kind === "config") this.#set("failed", message);
    else this.#retryLater(message);
  }

  #retryLater(message: string): void {
    const backoff = BACKOFF_MS[this.#failures++];
    const delay = backoff ?? (this.config.target.kind === "stdio" ? undefined : SLOW_RETRY_MS);
    if (delay) this.#retry = setTimeout(() => this.#connect(), delay).unref();
    this.#set(backoff ? "reconnecting" : "failed", message);
  }

  /** Also disowns an attempt that is under way. */
  async #disconnect(): Promise<void> {
    clearTimeout(this.#retry);
    this.#attempts++;
    this.#isConnecting = false;
    await this.#link?.close().catch(() => {});
  }

  #set(state: McpState, error?: string): void {
    this.state = state;
    this.error = error && this.secrets.hide(error);
    this.events.onChange();
  }

  #errorOf(text: string): Error {
    return new Error(this.secrets.hide(`MCP server ${this.config.name}: ${text}`.trim()));
  }
}

function describeCall({ kind, message }: Failure, timeout: number): string {
  const doubt = "The call may or may not have taken effect, and was not sent again. Check before you repeat it.";
  if (kind === "timeout") return `No answer within ${timeout} ms. ${doubt}`;
  return kind === "cutOff" ? `${message}\n${doubt}` : message;
}

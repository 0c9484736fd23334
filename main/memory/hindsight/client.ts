import { appendFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { attempt, codeOf, messageOf, UsageError } from "../../protocol/errors.ts";
import { parseAddress } from "../../providers/endpoint.ts";
import { createFetch, type Init } from "../../providers/transport.ts";
import { expandVariables } from "../../settings/variables.ts";
import { parseJson } from "../../system/json.ts";
import type { MemoryServices } from "../backend.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_DETAIL = 300;

const failure = z.object({ detail: z.union([z.string(), z.array(z.object({ msg: z.string() }))]) });

type Detail = z.infer<typeof failure>["detail"];

/** Its message says what happened and what to do. Without a `status`, no answer came. */
export class HindsightError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export interface Call<Answer> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  answer: z.ZodType<Answer>;
  /** The answer when the server does not know the bank, as before the first retain. */
  ifMissing?: Answer;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export function bankPath(bank: string, rest = ""): string {
  return `/v1/default/banks/${encodeURIComponent(bank)}${rest}`;
}

/** Hindsight's HTTP API, at whatever address the settings give at the moment of each call. */
export class HindsightClient {
  #connection: { key: string; fetch: typeof fetch } | undefined;

  constructor(private readonly services: MemoryServices) {}

  get url(): string {
    const { environment, settings } = this.services;
    const address = expandVariables(environment, settings().hindsight.apiUrl, "hindsight.apiUrl");
    try {
      const { origin, pathname } = parseAddress(address.trim());
      return origin + pathname.replace(/(\/v1(\/default)?)?\/*$/, "");
    } catch {
      throw new UsageError("Write hindsight.apiUrl like http://localhost:8888, with no user name or password in it.");
    }
  }

  /** The same, or as it is written if that is no address. */
  get address(): string {
    return attempt(() => this.url) ?? this.services.settings().hindsight.apiUrl;
  }

  async token(): Promise<string | undefined> {
    const { environment, settings, secrets } = this.services;
    const written = settings().hindsight.apiToken;
    const name = "hindsight.apiToken";
    return (written ? expandVariables(environment, written, name) : await secrets.get(name))?.trim();
  }

  async call<Answer>(call: Call<Answer>): Promise<Answer> {
    const { url } = this;
    const token = await this.token();
    if (token && /[^\x20-\x7e]/.test(token)) {
      throw new UsageError("The Hindsight token holds a character that no token has. Copy it again.");
    }
    const { status, text } = await this.#exchange(url, token, call);
    const json = parseJson(text);
    const detail = failure.safeParse(json).data?.detail;
    // A bare "Not Found" is the route that is missing, so the address is wrong.
    const isMissing = status === 404 && detail !== undefined && detail !== "Not Found";
    if (isMissing && call.ifMissing !== undefined) return call.ifMissing;
    if (status >= 400 && (isMissing || status !== 404))
      throw new HindsightError(refusal(url, token, status, detail), status);
    const checked = call.answer.safeParse(json);
    if (status < 300 && checked.success) return checked.data;
    throw new HindsightError(`${url} does not answer like a Hindsight server (${status}). Check its address.`, status);
  }

  async #exchange(url: string, token: string | undefined, call: Call<unknown>) {
    const { method, path, body, timeoutMs = DEFAULT_TIMEOUT_MS } = call;
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([timeout, this.services.closing, ...(call.signal ? [call.signal] : [])]);
    const init: Init = { method, signal, pieces: body && [Buffer.from(JSON.stringify(body, wellFormed))] };
    const started = Date.now();
    try {
      const response = await this.#fetchFor(url, token)(url + path, init);
      const text = await response.text();
      signal.throwIfAborted();
      await this.#log(`${method} ${url}${path} ${response.status}`, started);
      return { status: response.status, text };
    } catch (error) {
      const cause = timeout.aborted ? `no answer in ${timeoutMs / 1000} s` : (codeOf(error) ?? messageOf(error));
      await this.#log(`${method} ${url}${path} ${cause}`, started);
      call.signal?.throwIfAborted();
      throw new HindsightError(`Cannot reach Hindsight at ${url} (${cause}). Check that it is running.`);
    }
  }

  #fetchFor(baseUrl: string, token: string | undefined): typeof fetch {
    const key = `${baseUrl} ${token}`;
    if (this.#connection?.key !== key) {
      this.#connection = { key, fetch: createFetch({ baseUrl }, token ? { authorization: `Bearer ${token}` } : {}) };
    }
    return this.#connection.fetch;
  }

  async #log(line: string, started: number): Promise<void> {
    if (!this.services.settings().hindsight.debug) return;
    const folder = join(this.services.home, "memory");
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const entry = `${new Date(started).toISOString()} ${line} ${Date.now() - started} ms\n`;
    await appendFile(join(folder, "hindsight.log"), entry, { mode: 0o600 });
  }
}

function refusal(url: string, token: string | undefined, status: number, detail: Detail = "no reason given"): string {
  if (status === 401 || status === 403) {
    const cause = token ? "refused the token" : "needs a token";
    return `Hindsight at ${url} ${cause} (${status}). Set it in Settings → Memory, or as HINDSIGHT_API_TOKEN.`;
  }
  const said = typeof detail === "string" ? detail : detail.map(({ msg }) => msg).join("; ");
  const reason = token ? said.replaceAll(token, "[redacted]") : said;
  return `Hindsight at ${url} answered ${status}: ${reason.slice(0, LONGEST_DETAIL)}`;
}

/** The server's database takes neither half a character nor NUL. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "") : value;
}

import { readFile } from "node:fs/promises";
import { type Agent, type IncomingMessage, type RequestOptions, request } from "node:http";
import type { Endpoint } from "./endpoint.ts";
import { ProviderError } from "./provider.ts";
import { proxyFor } from "./proxy.ts";

type Server = Pick<Endpoint, "baseUrl" | "headers" | "caFile" | "guessedVersion">;
export type Init = RequestInit & { pieces?: Buffer[] };

/** Up to here, one copy costs less than a write for each message. */
const SMALL_BODY_BYTES = 256 * 1024;
const HANG_UP_DELAY_MS = 100;
const NOT_FOUND = 404;
const DONE = /(^|\n)data: ?\[DONE\]\s*$/;
const DONE_BYTES = 32;
const lastBytes = new WeakMap<Response, string>();

/** The OpenAI SDK ends a stream in the same way whether or not the server closed it with `[DONE]`. */
export function endedWithDone(response: Response): boolean {
  return DONE.test(lastBytes.get(response) ?? "");
}

/** What both SDKs are told, so that they leave timing, retrying and logging to Belay. */
export function clientOptions(endpoint: Endpoint, authHeaders: Record<string, string>) {
  return {
    baseURL: endpoint.baseUrl,
    // Without a key the SDKs look for one in the environment and on disk. This one is never sent.
    apiKey: "unused",
    fetch: createFetch(endpoint, authHeaders),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off" as const,
  };
}

/** The body goes round the SDK in pieces, because joining megabytes of history would cost more than sending them. */
export function streamOptions(pieces: Buffer[], signal: AbortSignal) {
  return { stream: true, signal, fetchOptions: { pieces } as object };
}

export function bearer(endpoint: Endpoint): Record<string, string> {
  return endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : {};
}

/**
 * A fetch over node:http, which starts and answers sooner than the built-in one. It follows no redirects, and
 * writes its own headers, because the SDKs add some from the environment whichever server they talk to.
 */
export function createFetch(endpoint: Server, authHeaders: Record<string, string>): typeof fetch {
  let connection: RequestOptions | undefined;
  let servesAtRoot = false;
  return async (url, init = {}) => {
    connection ??= await connectionOptions(endpoint);
    const version = new Headers(init.headers).get("anthropic-version");
    const headers = {
      accept: "application/json",
      "content-type": "application/json",
      "user-agent": "Belay",
      ...(version && { "anthropic-version": version }),
      ...authHeaders,
      ...endpoint.headers,
    };
    const options = { ...connection, method: init.method, headers };
    const ask = async (address: string) => toResponse(await send(address, options, init), init.signal);
    const atRoot = () => ask(withoutVersion(String(url)));
    const response = await (servesAtRoot ? atRoot() : ask(String(url)));
    if (response.status !== NOT_FOUND || servesAtRoot || !endpoint.guessedVersion) return response;
    // The first refusal may be about the model, so it stands unless the server does answer without the `/v1`.
    const second = await atRoot();
    servesAtRoot = second.ok && !second.headers.get("content-type")?.includes("html");
    return servesAtRoot ? second : response;
  };
}

function withoutVersion(address: string): string {
  const { origin, pathname, search } = new URL(address);
  return origin + pathname.replace(/^\/v1/, "") + search;
}

async function connectionOptions(endpoint: Server): Promise<RequestOptions & { ca?: string[] }> {
  const agent = await createAgent(endpoint.baseUrl);
  if (!endpoint.caFile) return { agent };
  const { rootCertificates } = await import("node:tls");
  return { agent, ca: [...rootCertificates, await readFile(endpoint.caFile, "utf8")] };
}

async function createAgent(url: string): Promise<Agent> {
  const { Agent } = url.startsWith("https:") ? await import("node:https") : await import("node:http");
  const proxy = proxyFor(url);
  // Node would pass over such a proxy and connect directly.
  if (proxy && !(/^https?:\/\//.test(proxy) && URL.canParse(proxy))) {
    throw new ProviderError("The proxy in the environment must be an http:// or https:// address.", "permanent");
  }
  return new Agent({ keepAlive: true, proxyEnv: proxy ? { http_proxy: proxy, https_proxy: proxy } : undefined });
}

async function send(url: string, options: RequestOptions, init: Init): Promise<IncomingMessage> {
  const start = url.startsWith("https:") ? (await import("node:https")).request : request;
  const { pieces = [], signal } = init;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const outgoing = start(url, options, (incoming) => {
      response = incoming;
      resolve(incoming);
    });
    // Node's own `signal` option raises an uncaught error if the response has already arrived in full.
    signal?.addEventListener("abort", () => {
      reject(signal.reason);
      if (!response) outgoing.destroy();
    });
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      // A server may close a kept connection just as it is used again, which is no failure of the request.
      const wasStale = !response && outgoing.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE");
      if (wasStale && !signal?.aborted) resolve(send(url, options, init));
      else reject(error);
    });
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    if (size > 0) outgoing.setHeader("content-length", size);
    for (const piece of size < SMALL_BODY_BYTES && size > 0 ? [Buffer.concat(pieces)] : pieces) outgoing.write(piece);
    outgoing.end();
  });
}

function toResponse(incoming: IncomingMessage, signal: RequestInit["signal"]): Response {
  let reading = true;

  // The OpenAI SDK hangs up at `[DONE]`, just ahead of the body's end. Waiting for that saves the next step a handshake.
  function stopReading(): void {
    reading = false;
    if (!incoming.complete) setTimeout(() => incoming.complete || incoming.destroy(), HANG_UP_DELAY_MS).unref();
  }

  const body = new ReadableStream({
    start(controller) {
      // A broken connection also just ends the body: the missing end-of-reply event gives it away.
      function end(): void {
        if (reading) controller.close();
        stopReading();
      }
      incoming.on("data", (chunk) => reading && controller.enqueue(chunk)).on("close", end);
      signal?.addEventListener("abort", end);
    },
    cancel: stopReading,
  });
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const response = new Response(body, { status: incoming.statusCode, headers });
  incoming.on("data", (chunk: Buffer) => {
    const end = chunk.toString("latin1", chunk.length - DONE_BYTES);
    lastBytes.set(response, ((lastBytes.get(response) ?? "") + end).slice(-DONE_BYTES));
  });
  return response;
}

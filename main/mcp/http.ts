import {
  extractWWWAuthenticateParams,
  type FetchLike,
  type JSONRPCMessage,
  type RequestId,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { UsageError } from "../protocol/errors.ts";
import { fetchViaProxy } from "../web/proxied-fetch.ts";
import type { HttpTarget } from "./config.ts";
import type { Account } from "./oauth.ts";
import type { Secrets } from "./secrets.ts";
import { withSizeLimit } from "./size-limit.ts";

/** The code of the error that stands in for an answer that will never come. */
export const CUT_OFF = -32_900;

/** The SDK lets a request whose stream has broken for good wait for its timeout. */
class HttpTransport extends StreamableHTTPClientTransport {
  readonly #unanswered = new Set<RequestId | undefined>();

  // The client calls this ahead of its own handler.
  override onmessage = (message: JSONRPCMessage) => {
    if (!("method" in message)) this.#unanswered.delete(message.id);
  };

  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!("method" in message && "id" in message) || options?.onRequestStreamEnd) return super.send(message, options);
    const { id } = message;
    this.#unanswered.add(id);
    const onRequestStreamEnd = () => {
      const error = { code: CUT_OFF, message: "The connection broke." };
      if (this.#unanswered.has(id)) this.onmessage({ jsonrpc: "2.0", id, error });
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

export async function httpTransport(target: HttpTarget, account: Account, secrets: Secrets): Promise<Transport> {
  const url = URL.parse(target.url);
  if (!url || !/^https?:$/.test(url.protocol)) throw new UsageError("Its url must start with http:// or https://.");
  if (url.username || url.password) throw new UsageError('Its url holds a user name or password. Put it in "headers".');
  const headers = headersOf(target);
  const send: FetchLike = async (address, init) => {
    // Not as `requestInit`, which the SDK also sends to the sign-in service.
    const own = new URL(address).origin === url.origin ? Object.fromEntries(headers) : {};
    const all = { ...own, ...Object.fromEntries(new Headers(init?.headers)) };
    secrets.add(all.authorization);
    const response = await fetchViaProxy(address, { ...init, headers: all });
    if (response.headers.has("www-authenticate")) account.challenge = extractWWWAuthenticateParams(response);
    return withSizeLimit(response);
  };
  const options = {
    fetch: send,
    authProvider: headers.has("authorization") ? undefined : await account.provider(),
    onInsufficientScope: "throw" as const,
  };
  return target.kind === "sse" ? new SSEClientTransport(url, options) : new HttpTransport(url, options);
}

function headersOf(target: HttpTarget): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(target.headers)) {
    try {
      headers.set(name, value);
    } catch {
      // The original message quotes the value.
      throw new UsageError(`Its header ${name} holds a line break or another character that no header can have.`);
    }
  }
  return headers;
}

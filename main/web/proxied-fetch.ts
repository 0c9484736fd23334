import type { ProxyAgent } from "undici";
import { proxyFor } from "../providers/proxy.ts";

const agents = new Map<string, ProxyAgent>();

/** The built-in `fetch` pays no heed to HTTPS_PROXY and its kin. */
export async function fetchViaProxy(url: string | URL, init?: RequestInit): Promise<Response> {
  const proxy = proxyFor(String(url));
  if (!proxy) return fetch(url, init);
  // Its own fetch too, since an agent need not fit the one inside Node.
  const undici = await import("undici");
  if (!agents.has(proxy)) agents.set(proxy, new undici.ProxyAgent({ uri: proxy, proxyTunnel: true }));
  const response = await undici.fetch(url, { ...(init as object), dispatcher: agents.get(proxy) });
  const { status, statusText, headers, body } = response;
  return new Response(body as ReadableStream | null, { status, statusText, headers: [...headers] });
}

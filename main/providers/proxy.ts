import { getProxyForUrl } from "proxy-from-env";
import { isLoopback } from "./endpoint.ts";

/** Node's own reading of the environment knows no ALL_PROXY, and sends loopback through the proxy too. */
export function proxyFor(url: string): string | undefined {
  return (!isLoopback(url) && getProxyForUrl(url)) || undefined;
}

import { UsageError } from "../protocol/errors.ts";
import type { ModelSettings, ProviderSettings } from "../protocol/settings/providers.ts";
import type { ModelRequest } from "./provider.ts";

/** A provider's settings with variables expanded, the key looked up and the base URL normalised. */
export interface Endpoint extends ProviderSettings {
  id: string;
  /** The base URL was written without `/v1`, and ends in it only because most servers want it. */
  guessedVersion?: boolean;
}

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const ROUTE = /\/(chat\/completions|responses|messages)$/;

export function isLoopback(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}

export function isHostedAt(endpoint: Endpoint, domain: string): boolean {
  return `.${new URL(endpoint.baseUrl).hostname}`.endsWith(`.${domain}`);
}

export function modelSettingsFor(endpoint: Endpoint, { model, effort }: ModelRequest): ModelSettings {
  return { ...endpoint.models?.[model], ...(effort && { effort }) };
}

/** Turns an address as users paste it into the one that the API's SDK adds its routes to. */
export function normalizeBaseUrl(api: ProviderSettings["api"], address: string): string {
  const url = parseAddress(address.trim());
  const path = url.pathname.replace(/\/+$/, "");
  const base = path.replace(ROUTE, "");
  if (api === "anthropic") return url.origin + base.replace(/\/v1$/, "");
  return url.origin + (path === "" ? "/v1" : base) + url.search;
}

export function parseAddress(address: string): URL {
  const hasScheme = address.includes("://");
  const written = hasScheme ? address : `https://${address}`;
  if (!/^https?:/i.test(written) || !URL.canParse(written)) {
    throw new UsageError("The base URL is not an http or https address. Write it like http://127.0.0.1:8080/v1.");
  }
  const url = !hasScheme && isLoopback(written) ? new URL(`http://${address}`) : new URL(written);
  if (url.username || url.password) {
    throw new UsageError("The base URL holds a user name or password. Put it in the provider's apiKey or headers.");
  }
  return url;
}

import * as z from "zod";
import { codeOf, messageOf } from "../protocol/errors.ts";
import type { Endpoint } from "./endpoint.ts";
import { ProviderError } from "./provider.ts";

/** A failure that the server reported, in its own words. */
export class ServerError extends Error {
  constructor(
    message: string,
    /** Its error type and code, for matching. */
    readonly codes = "",
    /** Missing for an error inside a stream. */
    readonly status?: number,
    readonly headers?: Headers,
  ) {
    super(message);
  }
}

const OVERFLOW = [
  /context.(length|window|size|limit).{0,30}(exceed|only)|context.overflow/i,
  /((?<!deadline )exceed|(longer|greater|larger) than).{0,32}(context|model token limit|max length)/i,
  /(prompt|input|conversation) (is )?too (long|large)|request_too_large|reduce the length/i,
  /maximum (context|prompt|model) length|range of input length/i,
  /(input|prompt) token count.*exceeds|too many (input )?tokens|tokens \+ `?max_new_tokens/i,
];
const SPENT = /insufficient.(quota|balance|credits)|credit balance|billing_(error|hard_limit)|usage limits?\b/i;
const PASSING = /overloaded|rate.limit|server_error|api_error|timeout|unavailable/i;
const BAD_KEY = /authentication_error|invalid_api_key|api key not valid|valid api key/i;
const UNKNOWN_MODEL = /model_not_found|model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model|^model:/i;
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const MAX_QUOTED_CHARACTERS = 600;

const errorDetail = z.object({
  message: z.string(),
  type: z.unknown().optional(),
  code: z.unknown().optional(),
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});

/** Finds the message in the many shapes of error body: nested, in an array (Gemini) or a bare string (Ollama). */
export function readServerError(body: unknown, status?: number, headers?: Headers): ServerError {
  if (Array.isArray(body)) return readServerError(body[0], status, headers);
  if (body instanceof Object && "error" in body && body.error) return readServerError(body.error, status, headers);
  const detail = errorDetail.safeParse(body).data;
  if (!detail)
    return new ServerError(typeof body === "string" ? body : JSON.stringify(body ?? "no details"), "", status, headers);
  const message = [detail.message, detail.metadata?.raw].filter(Boolean).join(": ");
  const statusInBody = typeof detail.code === "number" ? detail.code : undefined;
  return new ServerError(message, `${detail.type} ${detail.code}`, status ?? statusInBody, headers);
}

/** Both SDKs' `APIError` have this shape. */
const sdkError = z.object({
  status: z.number().optional(),
  headers: z.instanceof(Headers),
  error: z.unknown().optional(),
  message: z.string(),
});

export function toProviderError(error: unknown, endpoint: Endpoint): ProviderError {
  if (error instanceof ProviderError) return error;
  if (error instanceof ServerError) return classify(error, endpoint);
  const reported = sdkError.safeParse(error).data;
  if (!reported) return connectionFailure(error, endpoint);
  return classify(readServerError(reported.error ?? reported.message, reported.status, reported.headers), endpoint);
}

function classify(error: ServerError, endpoint: Endpoint): ProviderError {
  const [kind, advice] = diagnose(error, endpoint);
  const status = error.status ? ` (${error.status})` : "";
  const said = quote(error.message, endpoint);
  return new ProviderError(`${advice} ${endpoint.id} said${status}: ${said}`, kind, retryAfterMs(error.headers));
}

function diagnose(error: ServerError, endpoint: Endpoint): [ProviderError["kind"], string] {
  const { status = 0 } = error;
  const text = `${error.message} ${error.codes}`;
  if (status >= 300 && status < 400) {
    const target = quote(error.headers?.get("location") ?? "another address", endpoint);
    return ["permanent", `The server redirects to ${target}. If you trust that address, make it the base URL.`];
  }
  if (status === 402 || SPENT.test(text))
    return ["permanent", "The account's quota or credit is spent. Add credit, or pick another model."];
  if (status === 429) return ["transient", "The rate limit was reached. Wait a little, then try again."];
  if (status === 413 || OVERFLOW.some((wording) => wording.test(text))) {
    return ["overflow", "The conversation is too long for the model."];
  }
  if (status === 401 || BAD_KEY.test(text)) {
    return [
      "permanent",
      endpoint.apiKey
        ? "The API key was refused. Enter a valid key for this provider."
        : "This provider needs an API key. Add one in Settings or in config.yml.",
    ];
  }
  if (status === 403) return ["permanent", "Access was denied. Check that the key may use this model."];
  if (status === 407) return ["permanent", "The proxy needs a login. Put it in the address in HTTPS_PROXY."];
  if (status < 500 && UNKNOWN_MODEL.test(text))
    return ["permanent", "The model is unknown. Pick one from the provider's list."];
  if (status === 404 || status === 405)
    return ["permanent", `Nothing answers at that address. ${checkAddress(endpoint)}`];
  const passing = status
    ? status >= 500 || status === 408 || status === 409
    : PASSING.test(text) || !/invalid/.test(error.codes);
  if (passing) return ["transient", "The server is busy or failing. Try again shortly."];
  return ["permanent", "The request was refused. Check the model's settings, or pick another model."];
}

/** Node's message for it can hold the proxy's address, password and all. */
const refusedTunnel = z.object({ code: z.literal("ERR_PROXY_TUNNEL"), statusCode: z.number().catch(502) });

function connectionFailure(error: unknown, endpoint: Endpoint): ProviderError {
  if (error instanceof ProviderError) return error;
  const status = refusedTunnel.safeParse(error).data?.statusCode;
  if (status) return classify(new ServerError("The proxy refused the connection.", "", status), endpoint);
  if (error instanceof Error && error.cause && !codeOf(error)) return connectionFailure(error.cause, endpoint);
  const code = codeOf(error) ?? "";
  const reason = quote(messageOf(error) || code, endpoint);
  const failed = `The connection to ${endpoint.id} at ${new URL(endpoint.baseUrl).origin} failed (${reason}).`;
  if (UNTRUSTED.test(code) || code === "ENOENT") {
    return new ProviderError(
      `${failed} To trust a private certificate, set the provider's caFile to its PEM file.`,
      "permanent",
    );
  }
  if (code === "ERR_INVALID_CHAR" || code === "ERR_INVALID_HTTP_TOKEN") {
    return new ProviderError(`${failed} Correct the provider's headers.`, "permanent");
  }
  if (code === "EPROTO")
    return new ProviderError(`${failed} Check whether the base URL should start with http://.`, "permanent");
  return new ProviderError(`${failed} Check that the server is running and can be reached.`, "transient");
}

export function checkAddress(endpoint: Endpoint): string {
  return `Check that the base URL of ${endpoint.id} is right and that the server speaks ${endpoint.api}.`;
}

/** Servers repeat a refused key in their message. Very short keys are placeholders, and would match ordinary words. */
function quote(text: string, endpoint: Endpoint): string {
  const headerValues = Object.values(endpoint.headers ?? {}).map((value) => value.replace(/^(Bearer|Basic) /i, ""));
  const secrets = [endpoint.apiKey ?? "", ...headerValues].filter((secret) => secret.length >= 6);
  const hidden = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
  return hidden.slice(0, MAX_QUOTED_CHARACTERS).replace(/\s+/g, " ").trim();
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  if (milliseconds >= 0) return milliseconds;
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

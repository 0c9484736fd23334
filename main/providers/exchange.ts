import { type Endpoint, isLoopback } from "./endpoint.ts";
import { checkAddress, toProviderError } from "./errors.ts";
import { ProviderError, type Reply } from "./provider.ts";
import type { ReplyBuilder } from "./reply-builder.ts";
import { endedWithDone } from "./transport.ts";

const IDLE_SECONDS = 300;
/** A server on the user's own hardware says nothing while it loads the model and reads the prompt. */
const LOCAL_FIRST_EVENT_SECONDS = 1200;
/** After the end of the reply only token counts can follow. Reading them to the end keeps the connection usable. */
const AFTER_END_SECONDS = 2;

interface Exchange<Event> {
  endpoint: Endpoint;
  reply: ReplyBuilder;
  open(signal: AbortSignal): { withResponse(): Promise<{ data: AsyncIterable<Event>; response: Response }> };
  read(event: Event): void;
  /** Called when the server has closed the stream with `[DONE]`. */
  onDone?(): void;
}

/** Runs one streamed request. The SDKs' streams end quietly when aborted or cut short, so this tells the cases apart. */
export async function streamReply<Event extends object>(
  { endpoint, reply, open, read, onDone }: Exchange<Event>,
  signal: AbortSignal,
): Promise<Reply> {
  signal.throwIfAborted();
  const watchdog = createWatchdog(endpoint, signal);
  const local = isLoopback(endpoint.baseUrl) || endpoint.baseUrl.startsWith("http:");
  let failure: unknown;
  try {
    watchdog.allow(endpoint.idleTimeout ?? (local ? LOCAL_FIRST_EVENT_SECONDS : IDLE_SECONDS));
    const { data, response } = await open(watchdog.signal).withResponse();
    for await (const event of data) {
      if ("type" in event && event.type === "keepalive") continue;
      read(event);
      const idle = local && reply.parts.length === 0 ? LOCAL_FIRST_EVENT_SECONDS : IDLE_SECONDS;
      watchdog.allow(reply.stop ? AFTER_END_SECONDS : (endpoint.idleTimeout ?? idle));
    }
    if (endedWithDone(response)) onDone?.();
    if (!reply.stop) failure = endedEarly(endpoint, response);
  } catch (error) {
    failure = error;
  } finally {
    watchdog.close();
  }
  signal.throwIfAborted();
  const finished = reply.finish();
  if (finished) return finished;
  throw toProviderError(watchdog.signal.reason ?? failure, endpoint);
}

/** Runs a request that is not streamed, with the same errors. */
export async function ask<Result>(
  endpoint: Endpoint,
  signal: AbortSignal,
  run: () => Promise<Result>,
): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    signal.throwIfAborted();
    throw toProviderError(error, endpoint);
  }
}

function endedEarly(endpoint: Endpoint, response: Response): ProviderError {
  if (/html|application\/json/.test(response.headers.get("content-type") ?? "")) {
    return new ProviderError(`The answer was not a model's stream. ${checkAddress(endpoint)}`, "permanent");
  }
  return new ProviderError(
    `${endpoint.id} closed the connection before the reply was complete. Try again.`,
    "transient",
  );
}

/** Aborts with the caller, or after a silence. Only parsed events renew it, so comment pings do not. */
function createWatchdog(endpoint: Endpoint, caller: AbortSignal) {
  const controller = new AbortController();
  const forward = () => controller.abort(caller.reason);
  let timer: NodeJS.Timeout | undefined;
  caller.addEventListener("abort", forward);

  function giveUp(seconds: number): void {
    const advice = `Try again, or raise providers.${endpoint.id}.idleTimeout if it needs longer.`;
    controller.abort(new ProviderError(`${endpoint.id} sent nothing for ${seconds} seconds. ${advice}`, "transient"));
  }

  return {
    signal: controller.signal,
    allow(seconds: number): void {
      clearTimeout(timer);
      timer = setTimeout(giveUp, seconds * 1000, seconds);
    },
    close(): void {
      clearTimeout(timer);
      caller.removeEventListener("abort", forward);
    },
  };
}

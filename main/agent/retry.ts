import { setTimeout as sleep } from "node:timers/promises";
import type { Retry } from "../protocol/conversation.ts";
import { ProviderError } from "../providers/provider.ts";

const MAX_ATTEMPTS = 6;
const FIRST_DELAY_MS = 250;
/** A server that asks for a longer wait than this is better reported than waited for. */
const MAX_DELAY_MS = 5 * 60_000;

/** The only layer that retries a model request. `onWait` hears of each wait, and gets null when it is over. */
export async function withRetries<Result>(
  request: () => Promise<Result>,
  signal: AbortSignal,
  onWait?: (retry: Retry | null) => void,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      const isPassing = error instanceof ProviderError && error.kind === "transient";
      if (!isPassing || signal.aborted || attempt >= MAX_ATTEMPTS) throw error;
      const delay = error.retryAfterMs ?? FIRST_DELAY_MS * 2.5 ** (attempt - 1) * (1 + Math.random() / 4);
      if (delay > MAX_DELAY_MS) throw error;
      onWait?.({ attempt, maxAttempts: MAX_ATTEMPTS, reason: error.message, resumesAt: Date.now() + delay });
      await sleep(delay, undefined, { signal }).finally(() => onWait?.(null));
    }
  }
}

/** What `work` gives, or undefined if `ms` passed or `signal` fired first. The work goes on either way. */
export function within<Value>(ms: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<Value | undefined>();
  const giveUp = () => resolve(undefined);
  const timer = Number.isFinite(ms) ? setTimeout(giveUp, Math.max(0, ms)) : undefined;
  if (signal?.aborted) giveUp();
  signal?.addEventListener("abort", giveUp);
  work.then(resolve, reject);
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  });
}

/** The same with no limit on time. */
export function unlessAborted<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value | undefined> {
  return within(Number.POSITIVE_INFINITY, work, signal);
}

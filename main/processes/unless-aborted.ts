/** Stop must answer even while a slow profile holds things up. What comes too late goes to `discard`. */
export function unlessAborted<Value>(
  pending: Promise<Value>,
  signal: AbortSignal,
  discard?: (value: Value) => unknown,
): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp, { once: true });
    pending
      .then((value) => (signal.aborted ? discard?.(value) : resolve(value)))
      .catch(reject)
      .finally(() => signal.removeEventListener("abort", giveUp));
  });
}

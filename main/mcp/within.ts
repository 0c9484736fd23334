/** Whether `work` finished before the time was up or `signal` fired. The work itself goes on. */
export function within(work: Promise<unknown>, milliseconds: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(false);
    const timer = Number.isFinite(milliseconds) ? setTimeout(giveUp, Math.max(0, milliseconds)) : undefined;
    if (signal?.aborted) giveUp();
    signal?.addEventListener("abort", giveUp);
    work
      .then(() => resolve(true), reject)
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
      });
  });
}

import type { Execution } from "./execution.ts";

export type Ending =
  | { kind: "exited"; exitCode: number }
  | { kind: "timed-out"; waitingForInput: boolean }
  | { kind: "stopped" }
  | { kind: "released" };

interface Options {
  signal: AbortSignal;
  timeoutMs: number;
  /** Settles when the wait should end although the command goes on. */
  released?: Promise<void>;
  /** Nobody can type. */
  unattended: boolean;
  onWaitingForInput(waiting: boolean): void;
}

const POLL_MS = 250;
const END_OF_INPUT = "\x04";

/** Waits until the model's call is over, one way or another. Ends no process. */
export async function awaitForeground(execution: Execution, options: Options): Promise<Ending> {
  const { signal, timeoutMs, released, unattended, onWaitingForInput } = options;
  const over = new AbortController();
  let waiting = false;
  const checkWaiting = async () => {
    const now = await execution.isWaitingForInput();
    if (now === waiting || over.signal.aborted) return;
    waiting = now;
    onWaitingForInput(now);
  };
  // With nobody there, a program that asks for a password on /dev/tty gets the end of input.
  const poll = setInterval(unattended ? () => execution.shell.type(END_OF_INPUT) : checkWaiting, POLL_MS);
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Ending>((resolve) => {
      void execution.exitCode.then((exitCode) => resolve({ kind: "exited", exitCode }));
      void released?.then(() => resolve({ kind: "released" }));
      timer = setTimeout(() => resolve({ kind: "timed-out", waitingForInput: waiting }), timeoutMs);
      signal.addEventListener("abort", () => resolve({ kind: "stopped" }), { signal: over.signal });
      if (signal.aborted) resolve({ kind: "stopped" });
    });
  } finally {
    over.abort("over");
    clearInterval(poll);
    clearTimeout(timer);
  }
}

import type { ColourRequest, Span } from "./messages.ts";

/** A regular expression that runs away can be stopped only by ending its worker. */
const PATIENCE_MS = 20_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Requests go one at a time, so a failure is blamed on the right one. Undefined when it failed or was aborted. */
export function colourLines(request: ColourRequest, signal: AbortSignal): Promise<Span[][] | undefined> {
  const answer = queue.then(() => (signal.aborted ? undefined : ask(request)));
  queue = answer;
  return answer;
}

export function forgetDocument(document: number): void {
  worker?.postMessage({ forget: document });
}

function ask(request: ColourRequest): Promise<Span[][] | undefined> {
  worker ??= new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
  const asked = worker;
  return new Promise((resolve) => {
    const timer = setTimeout(giveUp, PATIENCE_MS);
    function giveUp() {
      clearTimeout(timer);
      asked.terminate();
      worker = undefined;
      resolve(undefined);
    }
    asked.onerror = giveUp;
    asked.onmessage = ({ data }: MessageEvent<Span[][]>) => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(request);
  });
}

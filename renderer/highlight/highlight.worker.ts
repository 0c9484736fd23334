import type { WorkerMessage } from "./messages.ts";
import { forget, tokenize } from "./tokenizer.ts";

addEventListener("message", ({ data }: MessageEvent<WorkerMessage>) => {
  if ("forget" in data) forget(data.forget);
  else tokenize(data).then(postMessage, reportError);
});

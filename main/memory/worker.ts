import { CREDENTIAL_NAME } from "../system/credential-names.ts";
import { workerJobs } from "../system/worker-jobs.ts";
import type { NewMemory } from "./backend.ts";
import type { Jobs } from "./memory.worker.ts";

/** Redaction and the local store, off the main thread. */
export const inWorker = workerJobs<Jobs>("memory", 120_000);

/** Also removes the values of environment variables that are named like secrets, and `token`. */
export function redactAll(texts: string[], environment: NodeJS.ProcessEnv, token = ""): Promise<string[]> {
  const values = Object.entries(environment).flatMap(([name, value = ""]) =>
    CREDENTIAL_NAME.test(name) ? [value] : [],
  );
  const known = [...values, token].filter((value) => value.length >= 8 && !value.startsWith("/"));
  return inWorker("redact", texts, known);
}

export function redactMemories(items: NewMemory[], environment: NodeJS.ProcessEnv, token = ""): Promise<NewMemory[]> {
  return Promise.all(
    items.map(async (item) => {
      const [content = "", context] = await redactAll([item.content, item.context ?? ""], environment, token);
      return { content, context: context || undefined };
    }),
  );
}

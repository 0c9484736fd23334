import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Entry } from "../../protocol/entries.ts";
import { codeOf } from "../../protocol/errors.ts";
import type { ConversationStore } from "./store.ts";

/** What entries refer to, beside the log. */
const REFERRED_TO = ["images", "artifacts", "agents", "tags.jsonl"];

/** A new conversation that holds `branch` and outlives its source. */
export async function forkConversation(
  store: ConversationStore,
  source: { id: string; project: string },
  branch: readonly Entry[],
): Promise<string> {
  const id = store.create(source.project);
  for (const name of REFERRED_TO) {
    const [from, to] = [join(store.directoryOf(source.id), name), join(store.directoryOf(id), name)];
    await cp(from, to, { recursive: true, mode: constants.COPYFILE_FICLONE }).catch((error) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  }
  const kept = branch.filter(({ type }) => type !== "branch");
  const log = store.logOf(id);
  await log.read();
  log.lock();
  try {
    for (const [index, entry] of kept.entries()) {
      log.append({ ...withOwnSubagents(entry, source.id, id), parentId: kept[index - 1]?.id ?? null });
    }
  } finally {
    await log.unlock();
  }
  return id;
}

function withOwnSubagents(entry: Entry, sourceId: string, id: string): Entry {
  if (entry.type !== "result" || entry.view?.kind !== "task") return entry;
  const tasks = entry.view.tasks.map((task) => ({
    ...task,
    conversationId: task.conversationId?.replace(sourceId, id),
  }));
  return { ...entry, view: { ...entry.view, tasks } };
}

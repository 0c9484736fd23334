import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Entry } from "../../protocol/entries.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import type { ConversationStore } from "./store.ts";

/** What entries refer to, beside the log. */
const REFERRED_TO = ["images", "artifacts", "agents", "tags.jsonl"];

/** A new conversation that holds `branch` and outlives its source. One that cannot be made whole is removed. */
export async function forkConversation(
  store: ConversationStore,
  source: { id: string; project: string },
  branch: readonly Entry[],
  copyMore: (directory: string) => void,
): Promise<string> {
  const id = store.create(source.project);
  try {
    await copyFiles(store, source.id, id);
    copyMore(store.directoryOf(id));
    // Last, because a conversation is listed once it holds a message.
    await copyEntries(store, source.id, id, branch);
  } catch (error) {
    await store.remove(id);
    throw new Error(`Cannot fork the conversation: ${messageOf(error)}`, { cause: error });
  }
  return id;
}

async function copyFiles(store: ConversationStore, sourceId: string, id: string): Promise<void> {
  for (const name of REFERRED_TO) {
    const [from, to] = [join(store.directoryOf(sourceId), name), join(store.directoryOf(id), name)];
    await cp(from, to, { recursive: true, mode: constants.COPYFILE_FICLONE }).catch((error) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  }
}

async function copyEntries(store: ConversationStore, sourceId: string, id: string, branch: readonly Entry[]) {
  const kept = branch.filter(({ type }) => type !== "branch");
  const log = store.logOf(id);
  await log.read();
  log.lock();
  try {
    for (const [index, entry] of kept.entries()) {
      log.append({ ...withOwnSubagents(entry, sourceId, id), parentId: kept[index - 1]?.id ?? null });
    }
  } finally {
    await log.unlock();
  }
}

function withOwnSubagents(entry: Entry, sourceId: string, id: string): Entry {
  if (entry.type !== "result" || entry.view?.kind !== "task") return entry;
  const tasks = entry.view.tasks.map((task) => ({
    ...task,
    conversationId: task.conversationId?.replace(sourceId, id),
  }));
  return { ...entry, view: { ...entry.view, tasks } };
}

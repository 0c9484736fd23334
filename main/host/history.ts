import type { HistoryJobs } from "../history/history.worker.ts";
import { UsageError } from "../protocol/errors.ts";
import { termsOf } from "../protocol/matching.ts";
import type { ConversationSummary } from "../protocol/methods/conversations.ts";
import type { historyMethods, ProjectHistory } from "../protocol/methods/history.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { StoredConversation } from "../storage/conversations/catalog.ts";
import { BUSY_ELSEWHERE } from "../storage/conversations/log.ts";
import { projectOf } from "../storage/worktrees.ts";
import { workerJobs } from "../system/worker-jobs.ts";
import { exportCommand, fileNameFor } from "./export-command.ts";
import type { OpenSessions } from "./open-sessions.ts";
import type { SessionParts } from "./session.ts";

const WORKER_PATIENCE_MS = 120_000;
const LATEST_SHOWN = 50;

/** Runs once the conversation is idle, before it is archived or deleted. By throwing, it keeps that from happening. */
export type LeavingHook = (leaving: { id: string; project: string; action: "archive" | "delete" }) => Promise<void>;

/** The conversations as a collection: to list, name, put away, search and export. */
export function createHistory({ context, store }: SessionParts, sessions: OpenSessions) {
  const inWorker = workerJobs<HistoryJobs>("history", WORKER_PATIENCE_MS);
  const hooks: LeavingHook[] = [];
  const listedUnder = ({ project }: StoredConversation) => projectOf(context.home, project);

  function activityOf({ id, lockedBy, failed }: StoredConversation): ConversationSummary["activity"] {
    const state = sessions.find(id)?.transcript.state;
    if (state?.running) return state.approvals.length > 0 ? "needsYou" : "running";
    if (lockedBy && lockedBy !== process.pid) return "running";
    return failed || state?.outcome === "failed" ? "failed" : "idle";
  }

  function summarise(stored: StoredConversation): ConversationSummary {
    const { id, title, updatedAt, pinned, archived, unread } = stored;
    const project = listedUnder(stored);
    return { id, project, title, updatedAt, pinned, archived, unread, activity: activityOf(stored) };
  }

  async function find(id: string): Promise<StoredConversation> {
    const stored = (await store.list()).find((each) => each.id === id);
    if (!stored) throw new UsageError(`There is no conversation ${id}.`);
    return stored;
  }

  async function prepareToLeave(id: string, action: "archive" | "delete"): Promise<void> {
    const { project } = await find(id);
    const lockedBy = store.logOf(id).lockedBy();
    if (lockedBy && lockedBy !== process.pid) throw new Error(BUSY_ELSEWHERE);
    if (action === "archive" && sessions.find(id)?.transcript.state.running)
      throw new UsageError("Wait for the turn to end, or stop it, before you archive the conversation.");
    await sessions.stop(id);
    for (const hook of hooks) await hook({ id, project, action });
  }

  async function markdownOf(id: string) {
    const { title, project } = await find(id);
    return {
      fileName: fileNameFor(title),
      text: await inWorker("exportMarkdown", store.directoryOf(id), title, project),
    };
  }

  function pageOf(all: StoredConversation[], limit: number, archivedLimit: number, selectedId?: string | null) {
    const matters = ({ id, unread, lockedBy }: StoredConversation) => id === selectedId || unread || lockedBy;
    const current = all.filter(({ pinned, archived }) => !pinned && !archived);
    const archived = all.filter((each) => each.archived);
    const recent = current.filter((each, index) => index < limit || matters(each));
    const putAway = archived.filter((each, index) => index < archivedLimit || matters(each));
    const pinned = all.filter((each) => each.pinned && !each.archived).sort((a, b) => a.origin.at - b.origin.at);
    return {
      conversations: [...pinned, ...recent, ...putAway].map(summarise),
      older: current.length - recent.length,
      archived: archived.length - putAway.length,
    } satisfies ProjectHistory;
  }

  const methods: Handlers<keyof typeof historyMethods | "conversations.list"> = {
    "conversations.list": async ({ project }) =>
      (await store.list()).filter((stored) => project === undefined || listedUnder(stored) === project).map(summarise),
    async "history.overview"({ projects, selectedId }) {
      const all = await store.list();
      const byProject = new Map(projects.map(({ path }) => [path, [] as StoredConversation[]]));
      const byFolder = new Map<string, StoredConversation[] | undefined>();
      for (const stored of all) {
        if (!byFolder.has(stored.project)) byFolder.set(stored.project, byProject.get(listedUnder(stored)));
        byFolder.get(stored.project)?.push(stored);
      }
      const selected = all.find(({ id }) => id === selectedId);
      return {
        projects: projects.map(({ path, limit, archivedLimit }) => ({
          path,
          ...pageOf(byProject.get(path) ?? [], limit, archivedLimit, selectedId),
        })),
        selected: selected && summarise(selected),
      };
    },
    "history.rename": ({ id, name }) => store.change(id, { name: name.replace(/[\s\p{Cc}]+/gu, " ").trim() }),
    "history.pin": ({ id, pinned }) => store.change(id, { pinned }),
    async "history.archive"({ id, archived }) {
      if (archived) await prepareToLeave(id, "archive");
      await store.change(id, { archived, unread: false });
    },
    async "history.delete"({ id }) {
      await prepareToLeave(id, "delete");
      await sessions.evict(id, () => store.remove(id));
    },
    "history.markdown": ({ id }) => markdownOf(id),
    async "history.search"({ query }) {
      const searched = inWorker("search", context.home, query);
      if (termsOf(query).phrase !== "") {
        const { hits, total } = await searched;
        return { hits: hits.map((hit) => ({ ...hit, conversation: summarise(hit.conversation) })), total };
      }
      // Not awaited: the worker reads the logs while the user types, and the first real search reports any failure.
      searched.catch(() => {});
      const all = await store.list();
      return { hits: all.slice(0, LATEST_SHOWN).map((each) => ({ conversation: summarise(each) })), total: all.length };
    },
  };

  return { methods, command: exportCommand(markdownOf), beforeLeaving: (hook: LeavingHook) => void hooks.push(hook) };
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import type { ProjectHistory } from "../../main/protocol/methods/history.ts";
import type { Project } from "../../main/protocol/methods/projects.ts";
import { selection } from "../app/navigation.ts";
import { hostQuery, useHostQuery } from "../host/queries.ts";
import { createStore, savedStore, useStore } from "../ui/store.ts";

const AT_FIRST = { limit: 8, archivedLimit: 0 };
const MORE = 40;

const collapsed = savedStore<string[]>("sidebar.collapsed", [], Array.isArray);
const limits = createStore<Record<string, typeof AT_FIRST>>({});

export interface Group extends ProjectHistory {
  project: Project;
  expanded: boolean;
}

/** Folding a project also puts its older conversations away again. */
export function toggleProject(path: string): void {
  const others = collapsed.get().filter((each) => each !== path);
  collapsed.set(collapsed.get().includes(path) ? others : [...others, path]);
  limits.set({ ...limits.get(), [path]: AT_FIRST });
}

export function showMore(path: string, which: keyof typeof AT_FIRST): void {
  const current = limits.get()[path] ?? AT_FIRST;
  limits.set({ ...limits.get(), [path]: { ...current, [which]: current[which] + MORE } });
}

/** What the sidebar lists, whether or not it is open. */
export function useOverview() {
  const selectedId = useStore(selection)?.conversationId;
  const folded = useStore(collapsed);
  const shown = useStore(limits);
  const projects = useHostQuery("projects.list", {});
  const wanted = (projects.data ?? []).map(({ path }) => ({ path, ...(shown[path] ?? AT_FIRST) }));
  const { data, error, refetch } = useQuery({
    ...hostQuery("history.overview", { projects: wanted, selectedId }),
    enabled: projects.isSuccess,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  // Folding never hides the conversation in view, nor one that is at work or waiting.
  const staysInSight = ({ id, activity, unread }: ConversationSummary) =>
    id === selectedId || unread || activity === "running" || activity === "needsYou";
  const groups = projects.data?.map((project): Group => {
    const {
      conversations = [],
      older = 0,
      archived = 0,
    } = data?.projects.find(({ path }) => path === project.path) ?? {};
    const expanded = !folded.includes(project.path);
    return {
      project,
      expanded,
      older,
      archived,
      conversations: conversations.filter((each) => expanded || staysInSight(each)),
    };
  });
  const selected = data?.selected?.id === selectedId ? data?.selected : undefined;
  return { groups, selected, error: projects.error ?? error, refetch };
}

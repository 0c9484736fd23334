import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { UncommittedFile, UncommittedList } from "../../main/protocol/methods/git.ts";
import { request } from "../host/client.ts";
import { hostQuery, useHostQuery } from "../host/queries.ts";
import { useUncommitted } from "./uncommitted.ts";

export const SCOPES = { turn: "Last turn", conversation: "Conversation", uncommitted: "Uncommitted", branch: "Branch" };

export type Scope = keyof typeof SCOPES;

/** Git answers for these, and the conversation's checkpoints for the rest. */
export function isGitScope(scope: Scope): scope is "uncommitted" | "branch" {
  return scope === "uncommitted" || scope === "branch";
}

/** Whose changes are shown. */
export interface Source {
  scope: Scope;
  project: string;
  conversationId: string | null;
}

const NOTHING: UncommittedList = { files: [], notes: [] };

export function useChangeList({ scope, project, conversationId }: Source): {
  list?: UncommittedList;
  error: Error | null;
} {
  const git = useUncommitted(project, { watched: isGitScope(scope), branch: scope === "branch" });
  const params = { id: conversationId ?? "", scope: scope === "turn" ? scope : ("conversation" as const) };
  const own = useHostQuery("changes.list", params, conversationId !== null);
  const marked = useMemo(() => {
    if (!git.list || !own.data) return git.list;
    const sources = new Map(own.data.files.map((file) => [file.path, file.sources]));
    return { ...git.list, files: git.list.files.map((file) => ({ ...file, sources: sources.get(file.path) ?? [] })) };
  }, [git.list, own.data]);
  if (isGitScope(scope)) return { list: git.isRepository ? marked : NOTHING, error: git.error };
  return { list: conversationId === null ? NOTHING : own.data, error: own.error };
}

/** While a file's newer diff is on its way, the older one stays, with the version that it belongs to. */
export function useDiff({ scope, project, conversationId }: Source, file: UncommittedFile | undefined) {
  const path = file?.path ?? "";
  const { queryKey, queryFn } = isGitScope(scope)
    ? hostQuery("git.diff", { project, path, branch: scope === "branch" })
    : hostQuery("changes.diff", { id: conversationId ?? "", scope, path });
  return useQuery({
    queryKey: [...queryKey, file?.version],
    queryFn,
    enabled: file !== undefined,
    gcTime: 10_000,
    placeholderData: (earlier) => (earlier?.diff.path === path ? earlier : undefined),
  });
}

export function revert(
  { scope, project, conversationId }: Source,
  what: { path: string; version: string; hunk?: number },
) {
  return isGitScope(scope)
    ? request("git.revert", { project, conversationId, ...what })
    : request("changes.revert", { id: conversationId ?? "", scope, ...what });
}

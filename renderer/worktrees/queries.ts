import { useQuery } from "@tanstack/react-query";
import type { MethodName, Params } from "../../main/protocol/methods/index.ts";
import type { WorktreeSummary } from "../../main/protocol/methods/worktrees.ts";
import { hostQuery, useHostQuery } from "../host/queries.ts";

export function useWorktree(folder: string | undefined): WorktreeSummary | undefined {
  return useHostQuery("worktrees.list", {}).data?.find((worktree) => worktree.folder === folder);
}

/** Files change without the host hearing of it, so this asks anew each time that it is shown or the window is. */
export function useFreshQuery<Name extends MethodName>(method: Name, params: Params<Name>) {
  return useQuery({ ...hostQuery(method, params), gcTime: 0, staleTime: 0 });
}

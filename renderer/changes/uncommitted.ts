import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { hostQuery, useHostQuery } from "../host/queries.ts";

const POLL_MS = 2000;
const MANY_FILES = 500;

/** Editors and terminals change files without telling Belay, so a `watched` list is asked for again and again. */
export function useUncommitted(project: string, { watched = false, branch = false } = {}) {
  const isRepository = useHostQuery("projects.status", { path: project }).data?.branch != null;
  const query = useQuery({
    ...hostQuery("git.changes", { project, branch }),
    enabled: isRepository,
    refetchOnMount: watched && "always",
    refetchInterval: ({ state }) => watched && POLL_MS * (1 + (state.data?.files.length ?? 0) / MANY_FILES),
  });
  return { isRepository, list: query.data, error: query.error };
}

/** Asks again when the user comes back to the window, and whenever `step` changes. */
export function useFreshChanges(step: unknown): void {
  const client = useQueryClient();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `step` is the trigger
  useEffect(() => {
    const refresh = () => {
      for (const method of ["git.changes", "projects.status"]) void client.invalidateQueries({ queryKey: [method] });
    };
    const timer = setTimeout(refresh, 200);
    window.addEventListener("focus", refresh);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("focus", refresh);
    };
  }, [client, step]);
}

import { useEffect } from "react";
import { focusComposer, projectInMainWindow, select, selection } from "../app/navigation.ts";
import { summons } from "../app/shell.ts";
import { draftOf, isBlank } from "../composer/drafts.ts";
import { useHostQuery } from "../host/queries.ts";

let followed: string | undefined;

/** Takes up the project that the user last chose in either window, but never under words that they have typed. */
function followMainWindow(): void {
  const current = selection.get();
  const project = projectInMainWindow();
  if (current && (current.conversationId !== null || !isBlank(draftOf(current).get()))) return;
  if (project && project !== followed) select(project);
  followed = project;
}

/** Keeps the prompt aimed at a project. Says whether there is any, once that is known. */
export function useTarget(): boolean | undefined {
  const projects = useHostQuery("projects.list", {});
  const listed = projects.isFetching ? undefined : projects.data;

  useEffect(() => {
    followMainWindow();
    return summons.subscribe(() => {
      followMainWindow();
      focusComposer();
    });
  }, []);

  useEffect(() => {
    if (!listed || listed.some(({ path }) => path === selection.get()?.project)) return;
    selection.set(listed[0] ? { project: listed[0].path, conversationId: null } : null);
  }, [listed]);

  return projects.isPending ? undefined : Boolean(projects.data?.length);
}

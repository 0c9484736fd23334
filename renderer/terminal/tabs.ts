import { useEffect, useEffectEvent } from "react";
import type { JobSummary } from "../../main/protocol/methods/jobs.ts";
import { request } from "../host/client.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { useStore } from "../ui/store.ts";
import { chosenTab } from "./chosen-tab.ts";

export interface Tab {
  /** The id of its terminal. */
  id: string;
  title: string;
  exitCode?: number | undefined;
  job?: JobSummary;
}

/** The project's terminals, then its running jobs and the conversation's ended ones. Opens a terminal if there is none. */
export function useTabs(project: string, conversationId: string | undefined) {
  const terminals = useHostQuery("terminals.list", { project });
  const jobs = useHostQuery("jobs.list", {});
  const opening = useHostMutation("terminals.open");
  const chosenId = useStore(chosenTab);
  const choose = chosenTab.set;

  const open = () => opening.mutate({ project }, { onSuccess: ({ id }) => choose(id) });
  // Not chosen, since the pane may have been opened to show a job.
  const openFirst = useEffectEvent(() => opening.mutate({ project }));
  useEffect(() => {
    // Asked afresh, because the cached list may be from before the pane was last closed.
    void request("terminals.list", { project }).then((existing) => existing.length === 0 && openFirst());
  }, [project]);

  const jobTabs = (jobs.data ?? [])
    .filter((job) => job.project === project && (job.running || job.conversationId === conversationId))
    .map((job) => ({ id: job.terminalId ?? job.id, title: job.name, exitCode: job.exitCode, job }));
  const tabs: Tab[] = [...(terminals.data ?? []), ...jobTabs];
  const active = tabs.find((tab) => tab.id === chosenId) ?? terminals.data?.at(-1) ?? tabs[0];
  return { tabs, active, choose, open, error: opening.error ?? terminals.error };
}

export function stateOf({ exitCode, job }: Tab): { text: string; tone: "success" | "danger" | "none" } | undefined {
  if (job?.running) return { text: "Running", tone: "success" };
  if (exitCode !== undefined) return { text: `Exited with ${exitCode}`, tone: exitCode === 0 ? "none" : "danger" };
  return job && { text: "Stopped", tone: "none" };
}

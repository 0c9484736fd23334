import { Activity } from "lucide-react";
import { count } from "../../main/protocol/text.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";
import { showTab } from "./chosen-tab.ts";
import styles from "./RunningJobs.module.css";

/** Keeps a running server in sight after its card has scrolled away. */
export function RunningJobs({ project }: { project: string }) {
  const jobs = useHostQuery("jobs.list", {}).data?.filter((job) => job.running && job.project === project) ?? [];
  const newest = jobs.at(-1);
  if (!newest) return null;
  const label = count(jobs.length, "job", "jobs");
  return (
    <Button
      variant="quiet"
      className={styles.button}
      aria-label={`${label} running`}
      title={jobs.map(({ name, url }) => (url ? `${name}: ${url}` : name)).join("\n")}
      onClick={() => showTab(newest.terminalId ?? newest.id)}
    >
      <Activity />
      {label}
    </Button>
  );
}

import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { Evidence } from "../../main/protocol/methods/changes.ts";
import { count } from "../../main/protocol/text.ts";
import { useHostQuery } from "../host/queries.ts";
import styles from "./changes.module.css";

const MOST_NAMED = 20;
const ICONS = { passed: CircleCheck, outdated: CircleDashed, failed: CircleX };

/** The latest test, lint and build run, and whether each still speaks for the files as they are. */
export function EvidenceLines({ id }: { id: string }) {
  const all = useHostQuery("changes.evidence", { id }).data ?? [];
  if (all.length === 0) return null;
  return (
    <ul aria-label="Checks" className={styles.evidence}>
      {all.map((run) => {
        const state = stateOf(run);
        const Icon = ICONS[state];
        return (
          <li key={run.command} data-state={state}>
            <Icon />
            <code title={run.command}>{run.command}</code>
            <span title={run.changedSince?.slice(0, MOST_NAMED).join("\n")}>{verdictOf(run)}</span>
          </li>
        );
      })}
    </ul>
  );
}

function stateOf({ exitCode, changedSince }: Evidence): keyof typeof ICONS {
  if (exitCode) return "failed";
  return exitCode === 0 && changedSince?.length === 0 ? "passed" : "outdated";
}

function verdictOf({ exitCode, changedSince }: Evidence): string {
  const outcome =
    exitCode === undefined ? "ran (result unknown)" : exitCode === 0 ? "passed" : `failed (exit ${exitCode})`;
  if (!changedSince) return `${outcome}, perhaps on other files`;
  if (changedSince.length === 0) return `${outcome} on exactly these files`;
  return `${outcome}; ${count(changedSince.length, "file", "files")} changed since`;
}

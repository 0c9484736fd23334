import { X } from "lucide-react";
import { memo } from "react";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { LostFolder } from "../sidebar/LostFolder.tsx";
import { TrustQuestion } from "../trust/TrustQuestion.tsx";
import { IconButton } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useWorktree } from "../worktrees/queries.ts";
import { RemovedWorktree } from "../worktrees/WorktreeControls.tsx";
import styles from "./App.module.css";
import { ShortcutTaken } from "./ShortcutTaken.tsx";

/** What the settings or the project's folder need from the user. */
export const Problems = memo(function Problems({ project, folder = project }: { project?: string; folder?: string }) {
  const worktree = useWorktree(folder);
  const problems = useHostQuery("settings.problems", { project }).data ?? [];
  const notice = useHostQuery("settings.notice", {}).data;
  const trust = useHostQuery("trust.status", { project: folder ?? "" }, folder !== undefined).data;
  const asksTrust = trust && trust.configured.length > 0 && (trust.state === "unasked" || trust.state === "changed");
  return (
    <div className={styles.problems}>
      {project && <LostFolder project={project} />}
      {worktree && worktree.state !== "present" && <RemovedWorktree worktree={worktree} />}
      {folder && asksTrust && <TrustQuestion project={folder} status={trust} />}
      <ShortcutTaken />
      {notice && (
        <Callout
          level="info"
          role="status"
          action={
            <IconButton label="Dismiss" onClick={() => request("settings.dismissNotice", {})}>
              <X />
            </IconButton>
          }
        >
          {notice}
        </Callout>
      )}
      {problems.map(({ file, message, fatal }) => (
        <Callout key={file + message} level={fatal ? "error" : "warning"} role="alert">
          <code>{file}</code>: {message}
          {fatal && "\nNo turn can start until this file is mended."}
        </Callout>
      ))}
    </div>
  );
});

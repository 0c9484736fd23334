import { useEffect } from "react";
import { select, selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import { useOverview } from "./overview.ts";
import styles from "./Sidebar.module.css";

/** Says when the project's folder is gone, or is not the one that this conversation was held in. */
export function LostFolder({ project }: { project: string }) {
  const { data: status, refetch: checkFolder } = useHostQuery("projects.status", { path: project });
  const { selected, refetch: checkConversation } = useOverview();

  // Folders are moved in other programs.
  useEffect(() => {
    const check = () => void Promise.all([checkFolder(), checkConversation()]);
    window.addEventListener("focus", check);
    return () => window.removeEventListener("focus", check);
  }, [checkFolder, checkConversation]);

  async function locate(to: string | undefined) {
    if (to === undefined) return;
    select(await request("history.locate", { from: project, to }), selection.get()?.conversationId);
  }

  const pick = () => request("desktop.pickFolders", {}).then(([folder]) => locate(folder));
  if (!status || (status.exists && !selected?.displaced)) return null;
  return (
    <Callout
      level="error"
      role="alert"
      action={
        <div className={styles.answers}>
          {status.exists && <Button onClick={() => locate(project).catch(showError)}>Use this folder</Button>}
          <Button onClick={() => pick().catch(showError)}>Locate folder…</Button>
        </div>
      }
    >
      The folder <code>{project}</code>{" "}
      {status.exists ? "is not the one that this conversation was held in." : "is gone."} If it has moved, show Belay
      where.
    </Callout>
  );
}

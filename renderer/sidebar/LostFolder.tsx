import { useEffect } from "react";
import { select, selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";

/** Says when the project's folder is gone. */
export function LostFolder({ project }: { project: string }) {
  const { data: status, refetch: checkFolder } = useHostQuery("projects.status", { path: project });

  // Folders are moved in other programs.
  useEffect(() => {
    const check = () => void checkFolder();
    window.addEventListener("focus", check);
    return () => window.removeEventListener("focus", check);
  }, [checkFolder]);

  async function locate() {
    const [to] = await request("desktop.pickFolders", {});
    if (to) select(await request("history.locate", { from: project, to }), selection.get()?.conversationId);
  }

  if (!status || status.exists) return null;
  return (
    <Callout
      level="error"
      role="alert"
      action={<Button onClick={() => locate().catch(showError)}>Locate folder…</Button>}
    >
      The folder <code>{project}</code> is gone. If it has moved, show Belay where.
    </Callout>
  );
}

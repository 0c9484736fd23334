import { useState } from "react";
import type { WorktreeSummary } from "../../main/protocol/methods/worktrees.ts";
import { select } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { Row, Section } from "../settings/layout.tsx";
import { settingsTab } from "../settings/open.ts";
import { Button } from "../ui/controls.tsx";
import { baseName } from "../ui/paths.ts";
import { showError } from "../ui/toasts.tsx";
import { Failure } from "./parts.tsx";
import { askToRemove } from "./removal.ts";

export function WorktreesTab() {
  const { data: worktrees = [], error } = useHostQuery("worktrees.list", {});
  const present = worktrees.filter(({ state }) => state === "present");
  const kept = worktrees.filter(({ state }) => state === "kept");
  return (
    <>
      <Failure error={error} />
      <Section title="In use" description="Only those that Belay made. It never touches one of yours.">
        {present.map((worktree) => (
          <Present key={worktree.name} {...worktree} />
        ))}
        {present.length === 0 && (
          <Row label="None yet" description="In a new conversation, switch on “Work in its own worktree”." />
        )}
      </Section>
      {kept.length > 0 && (
        <Section
          title="Kept copies"
          description="Of removed worktrees that held work. They stay until you delete them."
        >
          {kept.map((worktree) => (
            <Kept key={worktree.name} {...worktree} />
          ))}
        </Section>
      )}
    </>
  );
}

function Present({ name, project, folder, branch }: WorktreeSummary) {
  async function converse() {
    const { id } = await request("conversations.create", { project: folder });
    await request("projects.open", { path: project });
    settingsTab.set(null);
    select(project, id);
  }

  return (
    <Row label={`${baseName(project)} / ${branch}`} description={folder}>
      <Button onClick={() => converse().catch(showError)}>New conversation</Button>
      <Button onClick={() => askToRemove(name)}>Remove…</Button>
    </Row>
  );
}

function Kept({ name, project, branch, copyPath }: WorktreeSummary) {
  const restore = useHostMutation("worktrees.restore");
  const discard = useHostMutation("worktrees.discard");
  const [asks, setAsks] = useState(false);
  return (
    <Row
      label={`${baseName(project)} / ${branch}`}
      description={copyPath}
      note={asks && "Its uncommitted and ignored files will be gone for good. The branch stays."}
      error={(restore.error ?? discard.error)?.message}
    >
      {asks ? (
        <Button onClick={() => discard.mutate({ name })}>Delete for good</Button>
      ) : (
        <Button onClick={() => restore.mutate({ name })}>Restore</Button>
      )}
      <Button onClick={() => setAsks(!asks)}>{asks ? "Keep" : "Delete…"}</Button>
    </Row>
  );
}

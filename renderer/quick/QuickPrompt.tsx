import { FolderOpen } from "lucide-react";
import { useEffect, useState } from "react";
import { DropTarget } from "../app/DropTarget.tsx";
import { pickFolders, selection, startConversation } from "../app/navigation.ts";
import { Problems } from "../app/Problems.tsx";
import { usePreferences } from "../app/preferences.ts";
import { quickIsVisible, useShell } from "../app/shell.ts";
import { useAction, useShortcuts } from "../app/shortcuts.ts";
import { ConversationPane } from "../conversation/ConversationPane.tsx";
import { request } from "../host/client.ts";
import { useConversation } from "../host/conversation.ts";
import { settingsTab } from "../settings/open.ts";
import { Button } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { EmptyState } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { showError, Toasts } from "../ui/toasts.tsx";
import { hide, moveToMain, showInMain, useEscapeToDismiss } from "./leaving.ts";
import { QuickBar } from "./QuickBar.tsx";
import styles from "./QuickPrompt.module.css";
import { useTarget } from "./target.ts";

const ProjectPicker = deferred(async () => (await import("./ProjectPicker.tsx")).ProjectPicker);

export function QuickPrompt() {
  const selected = useStore(selection);
  const conversationId = selected?.conversationId ?? null;
  // The host takes a conversation that is followed for one that is being read.
  const { state, error } = useConversation(conversationId, useStore(quickIsVisible));
  const [picking, setPicking] = useState(false);
  const hasProjects = useTarget();
  usePreferences();
  useShortcuts();
  useEscapeToDismiss(state?.running ?? false);
  useSettingsInMain();
  useRoomFor(conversationId);
  useAction("newConversation", startConversation);
  useAction("closeConversation", hide);
  useAction("openFolder", pickFolders);
  useAction("openPalette", () => setPicking(true));
  useAction("moveToMain", moveToMain);
  useAction("openSettings", () => showInMain("openSettings"));
  useAction("showKeys", () => showInMain("showKeys"));
  useShell();
  return (
    <main className={styles.quick}>
      <title>Belay quick prompt</title>
      <QuickBar selected={selected} onPickProject={() => setPicking(true)} />
      <Problems project={selected?.project} folder={state?.project} />
      {selected && <ConversationPane {...selected} state={state} error={error} />}
      {!selected && hasProjects === false && <NoProject />}
      {picking && <ProjectPicker onClose={() => setPicking(false)} />}
      <DropTarget />
      <Toasts />
    </main>
  );
}

function useRoomFor(conversationId: string | null): void {
  useEffect(() => {
    request("desktop.fitQuick", { conversationId }).catch(showError);
  }, [conversationId]);
}

/** The dialog needs more room than there is here. */
function useSettingsInMain(): void {
  const tab = useStore(settingsTab);
  useEffect(() => {
    if (tab === null) return;
    settingsTab.set(null);
    showInMain(tab === "keys" ? "showKeys" : "openSettings");
  }, [tab]);
}

function NoProject() {
  return (
    <EmptyState icon={<FolderOpen />} title="Open a project">
      <p>Drop a folder here. Then say what you want done in it.</p>
      <Button variant="primary" onClick={pickFolders}>
        Choose a folder…
      </Button>
    </EmptyState>
  );
}

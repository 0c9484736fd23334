import { FolderOpen } from "lucide-react";
import { useEffect, useState } from "react";
import { useHostQuery } from "../host/queries.ts";
import { openSettings, settingsTab } from "../settings/open.ts";
import { History } from "../sidebar/History.tsx";
import { Sidebar } from "../sidebar/Sidebar.tsx";
import { Button } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { EmptyState } from "../ui/feedback.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { useStore } from "../ui/store.ts";
import { Toasts } from "../ui/toasts.tsx";
import { PendingRemoval } from "../worktrees/WorktreeControls.tsx";
import styles from "./App.module.css";
import { DropTarget } from "./DropTarget.tsx";
import { sidebarOpen, sidebarWidth, toggleSidebar, toggleTerminal } from "./layout.ts";
import { pickFolders, select, selection, startConversation } from "./navigation.ts";
import { Problems } from "./Problems.tsx";
import { usePreferences } from "./preferences.ts";
import { useShell } from "./shell.ts";
import { useAction, useShortcuts } from "./shortcuts.ts";
import { Workspace } from "./Workspace.tsx";

const SettingsDialog = deferred(async () => (await import("../settings/SettingsDialog.tsx")).SettingsDialog);
const Palette = deferred(async () => (await import("../palette/Palette.tsx")).Palette);

export function App() {
  const selected = useStore(selection);
  const showsSidebar = useStore(sidebarOpen) || !selected;
  const [showsPalette, setShowsPalette] = useState(false);
  usePreferences();
  useShortcuts();
  useAction("newConversation", startConversation);
  useAction("openFolder", pickFolders);
  useAction("toggleSidebar", toggleSidebar);
  useAction("toggleTerminal", toggleTerminal);
  useAction("openSettings", openSettings);
  useAction("showKeys", () => openSettings("keys"));
  useAction("openPalette", () => setShowsPalette(true));
  useShell();
  return (
    <div className={styles.app}>
      {showsSidebar && <SidebarPane />}
      <main className={styles.main}>{selected ? <Workspace key={selected.project} {...selected} /> : <Welcome />}</main>
      {useStore(settingsTab) !== null && <SettingsDialog />}
      <History />
      <PendingRemoval />
      {showsPalette && <Palette onClose={() => setShowsPalette(false)} />}
      <DropTarget />
      <Toasts />
    </div>
  );
}

function SidebarPane() {
  return (
    <nav aria-label="Projects" className={styles.sidebar} style={{ width: useStore(sidebarWidth) }}>
      <Sidebar />
      <Splitter label="Resize sidebar" edge="right" size={sidebarWidth} min={180} max={480} />
    </nav>
  );
}

function Welcome() {
  const projects = useHostQuery("projects.list", {});
  const latest = projects.isFetching ? undefined : projects.data?.[0]?.path;
  useEffect(() => {
    if (latest && !selection.get()) select(latest);
  }, [latest]);

  if (projects.isPending || latest) return null;
  return (
    <>
      <Problems />
      <EmptyState icon={<FolderOpen />} title="Open a project">
        <p>Drop a folder anywhere on this window. Then say what you want done in it.</p>
        <Button variant="primary" onClick={pickFolders}>
          Choose a folder…
        </Button>
      </EmptyState>
    </>
  );
}

import { ChevronDown, Plus } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button, IconButton } from "../ui/controls.tsx";
import { TabPanel } from "./TabPanel.tsx";
import { TabStrip } from "./TabStrip.tsx";
import styles from "./TerminalPane.module.css";
import { useTabs } from "./tabs.ts";

interface TerminalPaneProps {
  project: string;
  conversationId?: string | undefined;
  onClose(): void;
  onSendSelection(text: string): void;
}

export function TerminalPane({ project, conversationId, onClose, onSendSelection }: TerminalPaneProps) {
  const { tabs, active, choose, open, error } = useTabs(project, conversationId);
  const [focusRequests, requestFocus] = useFocusRequests();
  const [toolbar, setToolbar] = useState<HTMLElement | null>(null);
  // A tab gets its xterm when it is first shown, and keeps it, with its scroll position.
  const [visited, setVisited] = useState<string[]>([]);
  if (active && !visited.includes(active.id)) setVisited([...visited, active.id]);

  const lastTabClosed = visited.length > 0 && tabs.length === 0;
  const close = useEffectEvent(onClose);
  useEffect(() => {
    if (lastTabClosed) close();
  }, [lastTabClosed]);

  function openTerminal() {
    open();
    requestFocus();
  }

  function chooseTab(id: string) {
    choose(id);
    requestFocus();
  }

  return (
    <section className={styles.pane} aria-label="Terminal">
      <header className={styles.header}>
        <TabStrip tabs={tabs} active={active} onChoose={chooseTab} />
        <IconButton label="New terminal" onClick={openTerminal}>
          <Plus />
        </IconButton>
        <div ref={setToolbar} className={styles.toolbar} />
        <IconButton label="Hide terminal" onClick={onClose}>
          <ChevronDown />
        </IconButton>
      </header>
      {error && (
        <p className={styles.message} role="alert">
          {error.message} <Button onClick={openTerminal}>Try again</Button>
        </p>
      )}
      {!error && !active && <p className={styles.message}>Starting your shell…</p>}
      {tabs
        .filter((tab) => visited.includes(tab.id))
        .map((tab) => (
          <TabPanel key={tab.id} tab={tab} active={tab === active} {...{ focusRequests, toolbar, onSendSelection }} />
        ))}
    </section>
  );
}

let openPanes = 0;

/** Opening the pane asks for the focus. Finding it open, at launch or in another project, does not. */
function useFocusRequests(): [number, () => void] {
  const [count, setCount] = useState(openPanes === 0 && navigator.userActivation.isActive ? 1 : 0);
  useEffect(() => {
    openPanes++;
    return () => void openPanes--;
  }, []);
  return [count, () => setCount(count + 1)];
}

import type { Terminal } from "@xterm/xterm";
import { MessageSquareQuote, RotateCcw, Search, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { request } from "../host/client.ts";
import { useHostMutation } from "../host/queries.ts";
import { Link } from "../markdown/Link.tsx";
import { Button, IconButton } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { chosenTab } from "./chosen-tab.ts";
import { shortcutLabel, shortcutOf } from "./clipboard.ts";
import { SearchBar } from "./SearchBar.tsx";
import { TerminalMenu } from "./TerminalMenu.tsx";
import styles from "./TerminalPane.module.css";
import { stateOf, type Tab } from "./tabs.ts";
import { useTerminal } from "./use-terminal.ts";

interface TabPanelProps {
  tab: Tab;
  active: boolean;
  /** Grows each time the user asks for a terminal. At 0 they have not, and the focus stays where it is. */
  focusRequests: number;
  /** Where the active tab puts its buttons. */
  toolbar: HTMLElement | null;
  onSendSelection(text: string): void;
}

export function TabPanel({ tab, active, focusRequests, toolbar, onSendSelection }: TabPanelProps) {
  const { ref, terminal, status } = useTerminal(tab.id, tab.job ? "job" : "shell", `Terminal ${tab.title}`);
  const [searching, setSearching] = useState(false);
  const hasSelection = useHasSelection(terminal);

  useEffect(() => {
    if (active && focusRequests > 0) terminal?.focus();
  }, [active, focusRequests, terminal]);

  function sendSelection() {
    if (terminal?.hasSelection()) onSendSelection(terminal.getSelection().trimEnd());
  }

  function closeSearch() {
    setSearching(false);
    terminal?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    const actions = new Map([
      ["f", () => (searching ? event.currentTarget.querySelector("input")?.focus() : setSearching(true))],
      ["a", () => terminal?.selectAll()],
      ["l", sendSelection],
    ]);
    const action = actions.get(shortcutOf(event.nativeEvent) ?? "");
    if (!action || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const buttons = (
    <>
      {hasSelection && (
        <Button variant="quiet" title={shortcutLabel("L")} onClick={sendSelection}>
          <MessageSquareQuote /> Send selection to the conversation
        </Button>
      )}
      <IconButton label="Find" title={`Find (${shortcutLabel("F")})`} onClick={() => setSearching(!searching)}>
        <Search />
      </IconButton>
    </>
  );
  return (
    <div className={styles.panel} role="tabpanel" aria-label={tab.title} hidden={!active} onKeyDownCapture={onKeyDown}>
      {active && toolbar && createPortal(buttons, toolbar)}
      <StateBar tab={tab} />
      <TerminalMenu terminal={terminal} hasSelection={hasSelection} onSendSelection={sendSelection}>
        {searching && terminal && <SearchBar terminal={terminal} onClose={closeSearch} />}
        {status === "gone" && <p className={styles.message}>This output is no longer kept.</p>}
        <div ref={ref} hidden={status === "gone"} />
      </TerminalMenu>
    </div>
  );
}

function StateBar({ tab }: { tab: Tab }) {
  const stopping = useHostMutation("jobs.stop");
  const { job } = tab;
  const state = stateOf(tab);
  if (!state) return null;
  return (
    <div className={styles.stateBar}>
      <span role="status" data-tone={state.tone}>
        {stopping.error?.message ?? state.text}
      </span>
      {job ? <code title={job.command}>{job.command}</code> : <span>Close this tab, or open a new terminal.</span>}
      {job?.running && job.url && <Link href={job.url}>{job.url}</Link>}
      {job && (
        <Button aria-label={`Restart ${job.name}`} onClick={() => restart(job.id).catch(showError)}>
          <RotateCcw /> Restart
        </Button>
      )}
      {job?.running && (
        <Button
          aria-label={`Stop ${job.name}`}
          disabled={stopping.isPending}
          onClick={() => stopping.mutate({ id: job.id })}
        >
          <Square /> Stop
        </Button>
      )}
    </div>
  );
}

async function restart(id: string): Promise<void> {
  const job = await request("jobs.restart", { id });
  if (job) chosenTab.set(job.terminalId);
}

function useHasSelection(terminal: Terminal | undefined): boolean {
  const [hasSelection, setHasSelection] = useState(false);
  useEffect(() => {
    const listener = terminal?.onSelectionChange(() => setHasSelection(terminal.hasSelection()));
    return () => listener?.dispose();
  }, [terminal]);
  return hasSelection;
}

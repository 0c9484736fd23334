import { SquareTerminal, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import styles from "./TerminalPane.module.css";
import { stateOf, type Tab } from "./tabs.ts";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface TabStripProps {
  tabs: Tab[];
  active: Tab | undefined;
  onChoose(id: string): void;
}

export function TabStrip({ tabs, active, onChoose }: TabStripProps) {
  return (
    <div className={styles.tabs} role="tablist" aria-label="Terminals and jobs" onKeyDown={moveFocus}>
      {tabs.map((tab) => {
        const state = stateOf(tab);
        const close = () => request("terminals.close", { id: tab.id });
        return (
          <div key={tab.id} className={styles.tab}>
            <button
              type="button"
              role="tab"
              aria-selected={tab === active}
              tabIndex={tab === active ? 0 : -1}
              title={tab.job?.command}
              aria-keyshortcuts={tab.job ? undefined : "Delete"}
              onClick={() => onChoose(tab.id)}
              onKeyDown={({ key }) => key === "Delete" && !tab.job && close()}
            >
              {state ? <i role="img" aria-label={state.text} data-tone={state.tone} /> : <SquareTerminal />}
              <span>{tab.title}</span>
            </button>
            {!tab.job && (
              // A tab list may hold only tabs, so this is for the mouse alone.
              <IconButton label={`Close ${tab.title}`} aria-hidden tabIndex={-1} onClick={close}>
                <X />
              </IconButton>
            )}
          </div>
        );
      })}
    </div>
  );
}

function moveFocus({ key, target, currentTarget }: KeyboardEvent) {
  const step = STEPS[key];
  const tabs = [...currentTarget.querySelectorAll<HTMLElement>("[role=tab]")];
  if (step) tabs.at((tabs.indexOf(target as HTMLElement) + step) % tabs.length)?.focus();
}

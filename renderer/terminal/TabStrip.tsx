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
        const tabIndex = tab === active ? 0 : -1;
        return (
          <div key={tab.id} className={styles.tab}>
            <button
              type="button"
              role="tab"
              aria-selected={tab === active}
              tabIndex={tabIndex}
              title={tab.job?.command}
              onClick={() => onChoose(tab.id)}
            >
              {state ? <i role="img" aria-label={state.text} data-tone={state.tone} /> : <SquareTerminal />}
              <span>{tab.title}</span>
            </button>
            {!tab.job && (
              <IconButton
                label={`Close ${tab.title}`}
                tabIndex={tabIndex}
                onClick={() => request("terminals.close", { id: tab.id })}
              >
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

import { ContextMenu } from "@base-ui/react/context-menu";
import type { Terminal } from "@xterm/xterm";
import type { ReactNode } from "react";
import popup from "../ui/popup.module.css";
import { copySelection, paste, shortcutLabel } from "./clipboard.ts";
import styles from "./TerminalPane.module.css";

interface TerminalMenuProps {
  terminal: Terminal | undefined;
  hasSelection: boolean;
  onSendSelection(): void;
  children: ReactNode;
}

export function TerminalMenu({ terminal, hasSelection, onSendSelection, children }: TerminalMenuProps) {
  const items = terminal && [
    { label: "Copy", key: "C", disabled: !hasSelection, run: () => copySelection(terminal) },
    { label: "Paste", key: "V", run: () => paste(terminal).then(() => terminal.focus()) },
    { label: "Select all", key: "A", run: () => terminal.selectAll() },
    { label: "Send selection to the conversation", key: "L", disabled: !hasSelection, run: onSendSelection },
  ];
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger className={styles.screen}>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Positioner className={popup.positioner}>
          <ContextMenu.Popup className={`${popup.popup} ${popup.list} ${styles.menu}`}>
            {items?.map(({ label, key, disabled, run }) => (
              <ContextMenu.Item key={key} className={popup.item} disabled={disabled} onClick={run}>
                {label} <kbd>{shortcutLabel(key)}</kbd>
              </ContextMenu.Item>
            ))}
          </ContextMenu.Popup>
        </ContextMenu.Positioner>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

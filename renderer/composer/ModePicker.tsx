import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Hand, ShieldCheck, Zap } from "lucide-react";
import type { ApprovalMode } from "../../main/protocol/settings/approvals.ts";
import { Button } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import styles from "./pickers.module.css";

export const MODES = {
  prompt: { Icon: Hand, label: "Prompt", hint: "Asks before every change and command" },
  custom: { Icon: ShieldCheck, label: "Custom", hint: "Follows your rules, and asks about the rest" },
  auto: { Icon: Zap, label: "Auto", hint: "Acts without asking, critical commands aside" },
} satisfies Record<ApprovalMode, unknown>;

export function ModePicker({ mode, onPick }: { mode: ApprovalMode; onPick(mode: ApprovalMode): void }) {
  const current = MODES[mode];
  return (
    <Menu.Root>
      <Menu.Trigger
        aria-label={`Approval mode: ${current.label}`}
        data-mode={mode}
        render={<Button variant="quiet" className={styles.chip} />}
      >
        <current.Icon />
        {current.label}
        <ChevronDown className={styles.caret} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner className={popup.positioner} side="top" align="start" sideOffset={6}>
          <Menu.Popup className={`${popup.popup} ${popup.list}`}>
            <Menu.RadioGroup value={mode} onValueChange={(picked) => onPick(picked)}>
              {Object.entries(MODES).map(([value, { Icon, label, hint }]) => (
                <Menu.RadioItem key={value} value={value} label={label} className={popup.item} closeOnClick>
                  <Icon />
                  <span className={styles.name}>
                    {label}
                    <span className={styles.hint}>{hint}</span>
                  </span>
                  <span className={styles.check}>{value === mode && <Check />}</span>
                </Menu.RadioItem>
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

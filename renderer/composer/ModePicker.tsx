import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Hand, ListChecks, ShieldCheck, Zap } from "lucide-react";
import { useRef } from "react";
import type { ApprovalMode } from "../../main/protocol/settings/approvals.ts";
import { useAction } from "../app/shortcuts.ts";
import { Button } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import { composerBox } from "./focus.ts";
import styles from "./pickers.module.css";
import type { Choices } from "./send.ts";

export const MODES = {
  prompt: { Icon: Hand, label: "Prompt", hint: "Asks before every change and command" },
  custom: { Icon: ShieldCheck, label: "Custom", hint: "Follows your rules, and asks about the rest" },
  auto: { Icon: Zap, label: "Auto", hint: "Acts without asking, critical commands aside" },
  plan: { Icon: ListChecks, label: "Plan", hint: "Only reads, and ends with a plan for you to accept" },
} satisfies Record<ApprovalMode | "plan", unknown>;

interface ModePickerProps {
  mode: ApprovalMode;
  planning: boolean;
  onChoose(choices: Choices): void;
}

export function ModePicker({ mode, planning, onChoose }: ModePickerProps) {
  const shown = planning ? "plan" : mode;
  const trigger = useRef<HTMLButtonElement>(null);
  useAction("pickMode", () => trigger.current?.click());
  const current = MODES[shown];
  const pick = (picked: typeof shown) =>
    onChoose(picked === "plan" ? { planning: true } : { planning: false, approvalMode: picked });
  return (
    <Menu.Root>
      <Menu.Trigger
        ref={trigger}
        aria-label={`Approval mode: ${current.label}`}
        data-mode={shown}
        render={<Button variant="quiet" className={styles.chip} />}
      >
        <current.Icon />
        {current.label}
        <ChevronDown className={styles.caret} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner className={popup.positioner} side="top" align="start" sideOffset={6}>
          <Menu.Popup className={`${popup.popup} ${popup.list}`} finalFocus={composerBox}>
            <Menu.RadioGroup value={shown} onValueChange={pick}>
              {Object.entries(MODES).map(([value, { Icon, label, hint }]) => (
                <Menu.RadioItem key={value} value={value} label={label} className={popup.item} closeOnClick>
                  <Icon />
                  <span className={styles.name}>
                    {label}
                    <span className={styles.hint}>{hint}</span>
                  </span>
                  <span className={styles.check}>{value === shown && <Check />}</span>
                </Menu.RadioItem>
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

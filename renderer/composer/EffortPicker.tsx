import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Gauge } from "lucide-react";
import { Button } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import styles from "./pickers.module.css";

const EFFORTS = [
  { value: null, label: "Default" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
  { value: "xhigh", label: "Extra high" },
  { value: "max", label: "Most" },
];

export function EffortPicker({ effort, onPick }: { effort: string | null; onPick(effort: string | null): void }) {
  const current = EFFORTS.find(({ value }) => value === effort)?.label ?? effort;
  return (
    <Menu.Root>
      <Menu.Trigger
        aria-label={`Effort: ${current}`}
        title="How hard the model thinks"
        render={<Button variant="quiet" className={styles.chip} />}
      >
        <Gauge />
        {effort && current}
        <ChevronDown className={styles.caret} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner className={popup.positioner} side="top" align="start" sideOffset={6}>
          <Menu.Popup className={`${popup.popup} ${popup.list}`}>
            <Menu.RadioGroup value={effort} onValueChange={(picked) => onPick(picked)}>
              {EFFORTS.map(({ value, label }) => (
                <Menu.RadioItem key={label} value={value} className={popup.item} closeOnClick>
                  <span className={styles.name}>{label}</span>
                  <span className={styles.check}>{value === effort && <Check />}</span>
                </Menu.RadioItem>
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

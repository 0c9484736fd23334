import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { Button } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import { composerBox } from "./focus.ts";
import styles from "./pickers.module.css";

interface Option<Value> {
  value: Value;
  label: string;
  Icon?: LucideIcon;
  hint?: string;
}

interface ChipMenuProps<Value> {
  ref?: Ref<HTMLButtonElement>;
  /** What is being chosen. */
  subject: string;
  icon: ReactNode;
  options: Option<Value>[];
  value: Value;
  onPick(value: Value): void;
}

/** A chip under the message box that opens a short list of choices. */
export function ChipMenu<Value>({ ref, subject, icon, options, value, onPick }: ChipMenuProps<Value>) {
  const chosen = options.find((option) => option.value === value)?.label ?? String(value);
  return (
    <Menu.Root>
      <Menu.Trigger
        ref={ref}
        aria-label={`${subject}: ${chosen}`}
        title={subject}
        data-value={value}
        render={<Button variant="quiet" className={`${styles.chip} ${styles.whole}`} />}
      >
        {icon}
        <span className={styles.subject}>{subject}: </span>
        <span className={styles.chosen}>{chosen}</span>
        <ChevronDown className={styles.caret} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner className={popup.positioner} side="top" align="start" sideOffset={6}>
          <Menu.Popup className={`${popup.popup} ${popup.list}`} finalFocus={composerBox}>
            <Menu.RadioGroup value={value} onValueChange={(picked) => onPick(picked)}>
              <Menu.GroupLabel className={styles.heading}>{subject}</Menu.GroupLabel>
              {options.map((option) => (
                <Item key={option.label} {...option} isChosen={option.value === value} />
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Item({ value, label, Icon, hint, isChosen }: Option<unknown> & { isChosen: boolean }) {
  return (
    <Menu.RadioItem value={value} label={label} className={popup.item} closeOnClick>
      {Icon && <Icon />}
      <span className={styles.name}>
        {label}
        {hint && <span className={styles.hint}>{hint}</span>}
      </span>
      <span className={styles.check}>{isChosen && <Check />}</span>
    </Menu.RadioItem>
  );
}

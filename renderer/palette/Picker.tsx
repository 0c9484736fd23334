import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { isComposing } from "../ui/keys.ts";
import popup from "../ui/popup.module.css";
import styles from "./Picker.module.css";

export interface Choice {
  key: string;
  Icon: LucideIcon;
  label: string;
  /** Shown in place of the label and the detail. */
  shown?: ReactNode;
  detail?: string;
  chord?: string;
  pick(): void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  /** The choices to list for what has been typed, best first. */
  search(query: string): Choice[];
  /** For a list that has to be fetched. */
  onQuery?(query: string): void;
  /** Why the list is empty. */
  nothing?: string;
  /** The list is still that of an earlier query, so Enter waits for the new one. */
  stale?: boolean;
  initialQuery?: string;
  footer?: string;
  onClose(): void;
}

/** A search box over a list, open for as long as it is mounted. */
export function Picker({
  title,
  placeholder,
  search,
  onQuery,
  nothing = "Nothing matches. Try fewer letters.",
  stale = false,
  initialQuery = "",
  footer,
  onClose,
}: PickerProps) {
  const [query, setQuery] = useState(initialQuery);
  const [awaitsList, setAwaitsList] = useState(false);
  const [opener] = useState(document.activeElement);
  const choices = search(query.trim());

  // The keyboard goes back first, so that what was picked can take it elsewhere.
  function close(then?: () => void) {
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus();
    then?.();
  }

  function holdBack(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return event.stopPropagation();
    const comesEarly = event.key === "Enter" && stale;
    if (comesEarly) event.stopPropagation();
    setAwaitsList(comesEarly);
  }

  useEffect(() => {
    if (!awaitsList || stale) return;
    setAwaitsList(false);
    const [best] = choices;
    // React cannot flush from within an effect.
    if (best) queueMicrotask(() => close(best.pick));
  });

  return (
    <Dialog.Root open onOpenChange={() => close()}>
      <Dialog.Portal>
        <Dialog.Backdrop className={popup.backdrop} />
        <Dialog.Popup
          data-modal
          aria-label={title}
          finalFocus={false}
          className={`${popup.popup} ${popup.dialog} ${styles.picker}`}
          onKeyDownCapture={holdBack}
        >
          <Autocomplete.Root
            inline
            open
            items={choices}
            filter={null}
            autoHighlight="always"
            keepHighlight
            value={query}
            onValueChange={(text, { reason }) => {
              if (reason === "item-press") return;
              setQuery(text);
              onQuery?.(text.trim());
            }}
            itemToStringValue={(choice: Choice) => choice.label}
          >
            <Autocomplete.Input className={styles.search} aria-label={title} placeholder={placeholder} />
            <Autocomplete.List className={popup.list} aria-label="Matches">
              {(choice: Choice) => <Row key={choice.key} choice={choice} onPick={() => close(choice.pick)} />}
            </Autocomplete.List>
            <Autocomplete.Empty>
              <p className={styles.nothing}>{nothing}</p>
            </Autocomplete.Empty>
          </Autocomplete.Root>
          {footer && (
            <p role="status" className={styles.footer}>
              {footer}
            </p>
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Row({ choice, onPick }: { choice: Choice; onPick(): void }) {
  const { Icon, label, shown, detail, chord } = choice;
  return (
    <Autocomplete.Item value={choice} className={`${popup.item} ${styles.row}`} onClick={onPick}>
      <Icon />
      {shown ?? <span className={styles.label}>{label}</span>}
      {!shown && <span className={styles.detail}>{detail}</span>}
      {chord && <kbd>{chord}</kbd>}
    </Autocomplete.Item>
  );
}

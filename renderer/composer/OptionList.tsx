import { type ReactNode, useEffect, useId, useState } from "react";
import styles from "../ui/popup.module.css";

export interface Option {
  value: string;
  label: ReactNode;
}

/** The highlight in a list that a text field steers. A new `query` puts it back on top. */
export function useOptions(options: Option[], query: string) {
  const id = useId();
  const [chosen, setChosen] = useState<{ query: string; value?: string }>();
  const moved = chosen?.query === query;
  const at = Math.max(0, moved ? options.findIndex(({ value }) => value === chosen.value) : 0);

  /** False for any key but Up and Down. */
  function move(chord: string | undefined): boolean {
    if (chord !== "Up" && chord !== "Down") return false;
    setChosen({ query, value: options.at((at + (chord === "Up" ? -1 : 1)) % options.length)?.value });
    return true;
  }

  return { id, options, moved, move, active: options[at], activeId: options[at] && `${id}-${at}` };
}

interface OptionListProps {
  list: ReturnType<typeof useOptions>;
  label: string;
  className?: string;
  onPick(value: string): void;
}

/** Never takes the keyboard from the field. */
export function OptionList({ list, label, className = "", onPick }: OptionListProps) {
  useEffect(() => {
    document.getElementById(list.activeId ?? "")?.scrollIntoView({ block: "nearest" });
  }, [list.activeId]);
  return (
    <div
      id={list.id}
      role="listbox"
      aria-label={label}
      tabIndex={-1}
      className={`${styles.list} ${className}`}
      onMouseDown={(event) => event.preventDefault()}
    >
      {list.options.map((option, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the field handles the keys
        <div
          key={option.value}
          id={`${list.id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={option === list.active}
          data-highlighted={option === list.active || undefined}
          className={`${styles.item} ${styles.option}`}
          onClick={() => onPick(option.value)}
        >
          {option.label}
        </div>
      ))}
    </div>
  );
}

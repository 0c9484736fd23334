import { ChevronRight } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { HoldsMatch } from "../search/use-find.ts";
import styles from "./Fold.module.css";

export const FoldContext = createContext({ scope: "", onToggle() {} });

/** What the reader opened or shut. Kept here because a row is unmounted when it scrolls out of view. */
const toggled = new Map<string, boolean>();

interface FoldProps {
  id: string;
  opensItself?: boolean;
  icon: ReactNode;
  summary: ReactNode;
  /** Shown at the right end of the line. */
  trailing?: ReactNode;
  /** Without any, the line does not open. */
  children?: ReactNode;
}

/** One quiet line that opens into its details. */
export function Fold({ id, opensItself = false, icon, summary, trailing, children }: FoldProps) {
  const { scope, onToggle } = use(FoldContext);
  const key = `${scope}/${id}`;
  const [chosen, setChosen] = useState(toggled.get(key));
  const open = Boolean(children) && (chosen ?? opensItself);
  const holdsMatch = use(HoldsMatch);

  useEffect(() => {
    if (!holdsMatch) return;
    toggled.set(key, true);
    setChosen(true);
  }, [holdsMatch, key]);

  function toggle() {
    onToggle();
    toggled.set(key, !open);
    setChosen(!open);
  }

  return (
    <>
      <button type="button" className={styles.line} aria-expanded={open} disabled={!children} onClick={toggle}>
        {icon}
        {summary}
        <ChevronRight className={styles.chevron} />
        <span className={styles.trailing}>{trailing}</span>
      </button>
      {open && <div className={styles.body}>{children}</div>}
    </>
  );
}

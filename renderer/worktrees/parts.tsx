import type { ReactNode } from "react";
import { Visible } from "../highlight/Visible.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import styles from "./worktrees.module.css";

const MOST_LISTED = 200;

interface ListingProps {
  title: string;
  items: { text: string; remark?: string }[] | string[];
  /** Sentences rather than paths. */
  prose?: boolean;
}

export function Listing({ title, items, prose }: ListingProps) {
  if (items.length === 0) return null;
  const shown = items.slice(0, MOST_LISTED).map((item) => (typeof item === "string" ? { text: item } : item));
  return (
    <section className={styles.listing} aria-label={title}>
      <h3>
        {title} <span>({items.length.toLocaleString()})</span>
      </h3>
      <ul className={prose ? undefined : styles.code}>
        {[...shown.entries()].map(([position, item]) => (
          <li key={position}>
            <span>
              <Visible text={item.text} />
            </span>
            {"remark" in item && <small>{item.remark}</small>}
          </li>
        ))}
        {items.length > MOST_LISTED && <li>and {(items.length - MOST_LISTED).toLocaleString()} more</li>}
      </ul>
    </section>
  );
}

export function Failure({ error, action }: { error: Error | null; action?: ReactNode }) {
  return (
    error && (
      <Callout level="error" role="alert" action={action}>
        {error.message}
      </Callout>
    )
  );
}

export function Looking() {
  return (
    <p className={styles.toggle}>
      <Spinner /> Looking at the worktree…
    </p>
  );
}

import { CircleAlert, Info, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./feedback.module.css";

export function Spinner({ label }: { label?: string }) {
  return (
    <span className={styles.spinner} {...(label && { role: "img", "aria-label": label })}>
      <LoaderCircle />
    </span>
  );
}

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface CalloutProps {
  level: keyof typeof ICONS;
  /** Set for news; left out for history, which a screen reader should not announce on every scroll. */
  role?: "alert" | "status";
  action?: ReactNode;
  children: ReactNode;
}

export function Callout({ level, role, action, children }: CalloutProps) {
  const Icon = ICONS[level];
  return (
    <div className={styles.callout} data-level={level} role={role}>
      <Icon />
      <div className={styles.text}>{children}</div>
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

interface EmptyStateProps {
  icon: ReactNode;
  title: string;
  children: ReactNode;
}

export function EmptyState({ icon, title, children }: EmptyStateProps) {
  return (
    <div className={styles.empty}>
      <div className={styles.emblem}>{icon}</div>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

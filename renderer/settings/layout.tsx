import { type ReactNode, useId } from "react";
import styles from "./layout.module.css";

interface SectionProps {
  title: string;
  description?: ReactNode;
  /** A button at the end of the heading's line. */
  action?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, description, action, children }: SectionProps) {
  const id = useId();
  return (
    <section className={styles.section} aria-labelledby={id}>
      <header>
        <div>
          <h4 id={id}>{title}</h4>
          {description && <p>{description}</p>}
        </div>
        {action}
      </header>
      <div className={styles.rows}>{children}</div>
    </section>
  );
}

interface RowProps {
  label: ReactNode;
  /** The id of the control that the label names. The texts below the label get the id `${controlId}-about`. */
  controlId?: string;
  description?: ReactNode;
  note?: ReactNode;
  error?: string;
  children?: ReactNode;
}

/** One line of a section: words on the left, controls on the right. */
export function Row({ label, controlId, description, note, error, children }: RowProps) {
  return (
    <div className={styles.row}>
      <div className={styles.words}>
        {controlId ? <label htmlFor={controlId}>{label}</label> : <span>{label}</span>}
        <div id={controlId && `${controlId}-about`}>
          {description && <p>{description}</p>}
          {note && <p className={styles.note}>{note}</p>}
          {error && (
            <p className={styles.error} role="alert">
              {error}
            </p>
          )}
        </div>
      </div>
      <div className={styles.controls}>{children}</div>
    </div>
  );
}

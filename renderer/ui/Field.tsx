import { cloneElement, type ReactElement, useId } from "react";
import styles from "./controls.module.css";

/** A control with its label above it. */
export function Field({ label, children }: { label: string; children: ReactElement<{ id?: string }> }) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id })}
    </div>
  );
}

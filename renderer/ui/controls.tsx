import type { ComponentProps } from "react";
import styles from "./controls.module.css";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "normal" | "quiet";
}

export function Button({ variant = "normal", className = "", ...props }: ButtonProps) {
  return <button type="button" data-variant={variant} className={`${styles.button} ${className}`} {...props} />;
}

/** `label` is both the tooltip and the accessible name. */
export function IconButton({ label, className = "", ...props }: ButtonProps & { label: string }) {
  return (
    <Button variant="quiet" aria-label={label} title={label} className={`${styles.icon} ${className}`} {...props} />
  );
}

export function Input({ className = "", ...props }: ComponentProps<"input">) {
  return <input spellCheck={false} className={`${styles.input} ${className}`} {...props} />;
}

/** Grows with its text. */
export function TextArea({ className = "", ...props }: ComponentProps<"textarea">) {
  return <textarea className={`${styles.input} ${className}`} {...props} />;
}

export function Select({ className = "", ...props }: ComponentProps<"select">) {
  return <select className={`${styles.input} ${className}`} {...props} />;
}

export function Switch(props: Omit<ComponentProps<"input">, "className">) {
  return <input type="checkbox" role="switch" aria-checked={props.checked} className={styles.switch} {...props} />;
}

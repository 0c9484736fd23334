import { X } from "lucide-react";
import { messageOf } from "../../main/protocol/errors.ts";
import { IconButton } from "./controls.tsx";
import { Callout } from "./feedback.tsx";
import styles from "./popup.module.css";
import { createStore, useStore } from "./store.ts";

const MOST_SHOWN = 4;
const toasts = createStore<string[]>([]);
const without = (text: string) => toasts.get().filter((other) => other !== text);

/** For a failure that has no place of its own on screen. It stays until it is dismissed. */
export function showError(error: unknown): void {
  const text = messageOf(error);
  toasts.set([...without(text), text].slice(-MOST_SHOWN));
}

export function Toasts() {
  return (
    <div className={styles.toasts}>
      {useStore(toasts).map((text) => (
        <div key={text} className={styles.popup}>
          <Callout
            level="error"
            role="alert"
            action={
              <IconButton label="Dismiss" onClick={() => toasts.set(without(text))}>
                <X />
              </IconButton>
            }
          >
            {text}
          </Callout>
        </div>
      ))}
    </div>
  );
}

import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./controls.tsx";
import styles from "./popup.module.css";

interface DialogProps {
  title: string;
  /** Replaces the default size and padding. */
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted. A stray click outside does not close it, since that would discard a form. */
export function Dialog({ title, className = styles.form, onClose, children }: DialogProps) {
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop forceRender className={styles.backdrop} />
        <Base.Popup data-modal className={`${styles.popup} ${styles.dialog} ${className}`}>
          <Base.Title className={styles.title}>{title}</Base.Title>
          {children}
          <IconButton label="Close" className={styles.close} onClick={onClose}>
            <X />
          </IconButton>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

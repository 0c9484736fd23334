import { Dialog } from "@base-ui/react/dialog";
import { Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { Viewable } from "../../main/protocol/methods/composer.ts";
import { CodeLine } from "../highlight/CodeLine.tsx";
import { languageOf } from "../highlight/languages.ts";
import { useColours } from "../highlight/use-colours.ts";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import popup from "../ui/popup.module.css";
import { showError } from "../ui/toasts.tsx";
import styles from "./files.module.css";

interface ViewerProps {
  name: string;
  /** Absent while it loads. */
  content?: Viewable;
  error?: Error | null;
  /** Brought into view and marked. */
  line?: number;
  /** Without colours or line numbers. */
  plain?: boolean;
  onClose(): void;
  /** Buttons for the title bar. */
  children?: ReactNode;
}

/** Shows a text or an image, read-only. */
export function Viewer({ name, content, error, line, plain, onClose, children }: ViewerProps) {
  const scroller = useRef<HTMLElement>(null);
  const text = content && "text" in content ? content.text : undefined;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop forceRender className={popup.backdrop} />
        <Dialog.Popup data-modal initialFocus={scroller} className={`${popup.popup} ${popup.dialog} ${styles.viewer}`}>
          <header>
            <Dialog.Title className={styles.title}>{name}</Dialog.Title>
            {children}
            {text && (
              <IconButton label="Copy all" onClick={() => request("desktop.copy", { text }).catch(showError)}>
                <Copy />
              </IconButton>
            )}
            <IconButton label="Close" onClick={onClose}>
              <X />
            </IconButton>
          </header>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section ref={scroller} className={styles.body} aria-label="Content" tabIndex={0}>
            {error && <Callout level="error">{error.message}</Callout>}
            {!error && !content && <Spinner label="Loading" />}
            {content && "image" in content && <img src={content.image} alt={name} />}
            {text === "" && <Callout level="info">This file is empty.</Callout>}
            {text && <Lines text={text} name={plain ? undefined : name} line={line} />}
          </section>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Lines({ text, name, line }: { text: string; name?: string; line?: number }) {
  const lines = useMemo(() => text.replace(/\r?\n$/, "").split(/\r?\n/), [text]);
  const spans = useColours(lines, languageOf(name ?? ""));
  const list = useRef<VirtualizerHandle>(null);
  useEffect(() => {
    if (line) list.current?.scrollToIndex(line - 1, { align: "center" });
  }, [line]);
  const gutter = { width: `${String(lines.length).length + 4}ch` };
  return (
    <Virtualizer ref={list} data={lines}>
      {(each, index) => (
        <div key={index} className={styles.line} aria-current={index + 1 === line ? "location" : undefined}>
          <span className={styles.number} style={name ? gutter : undefined} data-number={name && index + 1} />
          <code>
            <CodeLine text={each} spans={spans[index]} />
          </code>
        </div>
      )}
    </Virtualizer>
  );
}

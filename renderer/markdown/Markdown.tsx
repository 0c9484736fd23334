import { memo, useDeferredValue, useMemo, useRef } from "react";
import { NOTHING_PARSED, parse } from "./blocks.ts";
import { elements } from "./elements.tsx";
import styles from "./Markdown.module.css";

interface MarkdownProps {
  text: string;
  streaming?: boolean | undefined;
}

/** Builds React elements and never HTML, so no text can become markup. */
export const Markdown = memo(function Markdown({ text, streaming = false }: MarkdownProps) {
  // Typing comes first: a long reply is drawn when the window has time.
  const shown = useDeferredValue(text);
  const parsed = useRef(NOTHING_PARSED);
  const content = useMemo(() => {
    parsed.current = parse(shown, parsed.current);
    return elements(parsed.current.blocks);
  }, [shown]);
  return (
    <div className={styles.markdown} aria-busy={streaming}>
      {content}
    </div>
  );
});

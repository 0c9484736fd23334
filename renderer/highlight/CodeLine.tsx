import "./palette.css";
import { memo, useState } from "react";
import styles from "./highlight.module.css";
import type { Span } from "./messages.ts";
import { type Mark, type Segment, segmentsOf } from "./segments.ts";
import { Visible } from "./Visible.tsx";

/** Laying out a whole minified file as one line would freeze the window, so it is shown in growing steps. */
const FIRST_CHARACTERS = 4000;

interface CodeLineProps {
  text: string;
  spans?: readonly Span[] | undefined;
  marks?: readonly Mark[] | undefined;
}

export const CodeLine = memo(function CodeLine({ text, spans = [], marks = [] }: CodeLineProps) {
  const [shown, setShown] = useState(FIRST_CHARACTERS);
  return (
    <>
      {segmentsOf(text.slice(0, shown), spans, marks).map((segment) => (
        <Piece key={segment.start} {...segment} />
      ))}
      {text.length > shown && (
        <button type="button" className={styles.more} onClick={() => setShown(shown * 8)}>
          {(text.length - shown).toLocaleString()} more characters
        </button>
      )}
    </>
  );
});

function Piece({ text, colour, mark }: Segment) {
  const content = mark?.blanks ? <Blanks text={text} /> : <Visible text={text} />;
  if (mark) return <mark className={styles[colour]}>{content}</mark>;
  return colour === "plain" ? content : <span className={styles[colour]}>{content}</span>;
}

/** The dots and arrows are drawn by the style sheet, so that copying gives the real characters. */
function Blanks({ text }: { text: string }) {
  return Array.from(text.matchAll(/ +|\t|[^ \t]+/g), ({ 0: run, index }) => {
    if (run !== "\t" && !run.startsWith(" ")) return <Visible key={index} text={run} />;
    return (
      <span key={index} className={run === "\t" ? styles.tab : styles.spaces}>
        {run}
      </span>
    );
  });
}

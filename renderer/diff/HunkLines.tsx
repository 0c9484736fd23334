import { Fragment, memo, type ReactNode, use, useMemo } from "react";
import { CodeLine } from "../highlight/CodeLine.tsx";
import { inRuns, Lazy } from "../highlight/Lazy.tsx";
import type { Language } from "../highlight/languages.ts";
import type { Span } from "../highlight/messages.ts";
import { useColours } from "../highlight/use-colours.ts";
import styles from "./DiffViewer.module.css";
import { LineExtras } from "./extras.ts";
import type { Layout } from "./layout.ts";
import { marksOf } from "./marks.ts";
import type { Line, Rows } from "./rows.ts";

const SIGNS = { none: "", removed: "−", added: "+" };
const ROLES = { none: undefined, removed: "deletion", added: "insertion" };

interface HunkLinesProps {
  rows: Rows;
  layout: Layout;
  language: Language | undefined;
}

export const HunkLines = memo(function HunkLines({ rows, layout, language }: HunkLinesProps) {
  const spansOf = useSpans(rows.lines, language);
  const Below = use(LineExtras)?.Below;
  const cell = (line: Line | undefined, shows: Shows) =>
    line ? <Cell line={line} shows={shows} spans={spansOf(line)} /> : <div className={styles.filler} />;
  const below = (line: Line | undefined) => line && Below && <Below line={line} />;

  if (layout === "unified") {
    return inLazyRuns(rows.lines, (line, key) => (
      <Fragment key={key}>
        {cell(line, "both")}
        {below(line)}
      </Fragment>
    ));
  }
  return inLazyRuns(rows.pairs, ([before, after], key) => (
    <Fragment key={key}>
      <div className={styles.pair}>
        {cell(before, "old")}
        {cell(after, "new")}
      </div>
      {before !== after && below(before)}
      {below(after)}
    </Fragment>
  ));
});

function inLazyRuns<Row>(rows: Row[], draw: (row: Row, key: number) => ReactNode) {
  return inRuns(rows).map(({ start, items }) => (
    <Lazy key={start} lines={items.length} eager={start === 0}>
      {() => items.map(draw)}
    </Lazy>
  ));
}

/** Each version is coloured on its own: mixed, they would not be the language at all. */
function useSpans(lines: Line[], language: Language | undefined): (line: Line) => Span[] | undefined {
  const [before, after] = useMemo(() => [versionOf(lines, "oldNumber"), versionOf(lines, "newNumber")], [lines]);
  const oldSpans = useColours(before.texts, language);
  const newSpans = useColours(after.texts, language);
  return ({ oldNumber = 0, newNumber }) =>
    newNumber === undefined ? oldSpans[oldNumber - before.start] : newSpans[newNumber - after.start];
}

function versionOf(lines: Line[], number: "oldNumber" | "newNumber") {
  const own = lines.filter((line) => line[number] !== undefined);
  return { start: own[0]?.[number] ?? 0, texts: own.map((line) => line.text) };
}

type Shows = "old" | "new" | "both";

const Cell = memo(function Cell({ line, shows, spans }: { line: Line; shows: Shows; spans: Span[] | undefined }) {
  const marks = useMemo(() => marksOf(line), [line]);
  const Beside = use(LineExtras)?.Beside;
  return (
    <div className={styles.line} data-change={line.change} data-shows={shows}>
      {shows !== "new" && <span className={styles.number} data-text={line.oldNumber} />}
      {shows !== "old" && <span className={styles.number} data-text={line.newNumber} />}
      <span className={styles.sign} data-text={SIGNS[line.change]} />
      <code role={ROLES[line.change]}>
        <CodeLine text={line.text} spans={spans} marks={marks} />
      </code>
      {Beside && (shows !== "old" || line.change === "removed") && <Beside line={line} />}
    </div>
  );
});

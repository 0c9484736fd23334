import { memo, useMemo } from "react";
import { CodeLine } from "./CodeLine.tsx";
import styles from "./highlight.module.css";
import { inRuns, Lazy } from "./Lazy.tsx";
import { languageOf } from "./languages.ts";
import { useColours } from "./use-colours.ts";

const EAGER_LINES = 500;

interface CodeProps {
  code: string;
  /** A name such as "py", or a file's path. */
  language?: string | undefined;
  className?: string | undefined;
}

/** Plain text at once, and colours when they are ready. */
export const Code = memo(function Code({ code, language = "", className = "" }: CodeProps) {
  const lines = useMemo(() => code.split(/\r?\n/), [code]);
  const spans = useColours(lines, languageOf(language));
  return (
    <pre className={`${styles.code} ${className}`}>
      {inRuns(lines).map(({ start, items }) => (
        <Lazy key={start} lines={items.length} eager={start < EAGER_LINES}>
          {() =>
            items.map((line, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a line keeps its place while the code grows
              <code key={index}>
                <CodeLine text={line} spans={spans[start + index]} />
                {"\n"}
              </code>
            ))
          }
        </Lazy>
      ))}
    </pre>
  );
});

import { BookOpen, SquareSlash } from "lucide-react";
import type { EntryOf } from "../../main/protocol/entries.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import styles from "./Fold.module.css";
import { Fold } from "./Fold.tsx";

/** What Belay gave the model to read, folded, or what a command has to show. */
export function Aside({ entry }: { entry: EntryOf<"context" | "report"> }) {
  const isReport = entry.type === "report";
  return (
    <Fold id={entry.id} opensItself={isReport} icon={isReport ? <SquareSlash /> : <BookOpen />} summary={entry.title}>
      <div className={styles.reasoning}>
        <Markdown text={entry.text} streaming={false} />
      </div>
    </Fold>
  );
}

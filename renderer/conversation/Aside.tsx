import { BookOpen, FoldVertical, SquareSlash } from "lucide-react";
import type { EntryOf } from "../../main/protocol/entries.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import styles from "./Fold.module.css";
import { Fold } from "./Fold.tsx";

const ICONS = { context: <BookOpen />, report: <SquareSlash />, compaction: <FoldVertical /> };

/** What Belay gave the model to read, folded, or what a command has to show. */
export function Aside({ entry }: { entry: EntryOf<keyof typeof ICONS> }) {
  const { title, text } =
    entry.type === "compaction" ? { title: "Older messages were summarised for the model", text: entry.notes } : entry;
  return (
    <Fold id={entry.id} opensItself={entry.type === "report"} icon={ICONS[entry.type]} summary={title}>
      <div className={styles.reasoning}>
        <Markdown text={text} streaming={false} />
      </div>
    </Fold>
  );
}

import { Lightbulb } from "lucide-react";
import { Markdown } from "../markdown/Markdown.tsx";
import { Spinner } from "../ui/feedback.tsx";
import styles from "./Fold.module.css";
import { Fold } from "./Fold.tsx";

export function Reasoning({ id, text, streaming }: { id: string; text: string; streaming: boolean }) {
  return (
    <Fold id={id} icon={streaming ? <Spinner /> : <Lightbulb />} summary={streaming ? "Thinking" : "Reasoning"}>
      <div className={styles.reasoning}>
        <Markdown text={text} streaming={streaming} />
      </div>
    </Fold>
  );
}

import { Circle, CircleCheck, CircleDot, ListChecks, X } from "lucide-react";
import { memo } from "react";
import type { Entry } from "../../main/protocol/entries.ts";
import { subjectOf, todoProgress } from "../../main/protocol/views/subject.ts";
import type { TodoItem } from "../../main/protocol/views/todo.ts";
import { IconButton } from "../ui/controls.tsx";
import { savedStores, useStore } from "../ui/store.ts";
import styles from "./TodoList.module.css";

const MARKS = {
  pending: <Circle aria-label="To do" />,
  doing: <CircleDot aria-label="In progress" />,
  done: <CircleCheck aria-label="Done" />,
};

export function TodoList({ items }: { items: TodoItem[] }) {
  return (
    <ol className={styles.list}>
      {items.map(({ text, status }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: items have no id, and two may read the same
        <li key={index} data-status={status}>
          {MARKS[status]}
          {text}
        </li>
      ))}
    </ol>
  );
}

/** By conversation: the entry of the list that was put away. Models often leave their last items open for good. */
const hiddenIn = savedStores("todo.hidden", "", (saved) => typeof saved === "string");

/** The latest list, for as long as anything on it is open. */
export const OpenTodos = memo(function OpenTodos({ id, entries }: { id: string; entries: Entry[] }) {
  const hidden = useStore(hiddenIn(id));
  const latest = entries.findLast(
    (entry) => entry.type === "result" && entry.status === "ok" && entry.view?.kind === "todo",
  );
  if (latest?.type !== "result" || latest.id === hidden) return null;
  const { view } = latest;
  if (view?.kind !== "todo" || view.items.every(({ status }) => status === "done")) return null;
  return (
    <div className={styles.bar}>
      <details className={styles.pinned} aria-label="Tasks">
        <summary>
          <ListChecks />
          <span className={styles.current}>{subjectOf(view)}</span>
          {todoProgress(view.items)}
        </summary>
        <TodoList items={view.items} />
      </details>
      <IconButton label="Hide the tasks" onClick={() => hiddenIn(id).set(latest.id)}>
        <X />
      </IconButton>
    </div>
  );
});

import { Check, ChevronRight, CircleDashed, CircleStop, X } from "lucide-react";
import { formatCost, formatTokens } from "../../main/protocol/spending.ts";
import type { TaskProgress } from "../../main/protocol/views/task.ts";
import { Spinner } from "../ui/feedback.tsx";
import { openSubagent } from "./open.ts";
import styles from "./subagents.module.css";

const MARKS = {
  waiting: <CircleDashed aria-label="Waiting" />,
  running: <Spinner label="Running" />,
  finished: <Check aria-label="Finished" />,
  failed: <X aria-label="Failed" />,
  stopped: <CircleStop aria-label="Stopped" />,
};

export function TaskList({ tasks }: { tasks: TaskProgress[] }) {
  return (
    <ul className={styles.list} aria-label="Subagents">
      {tasks.map((task, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a call's tasks never change their order
        <li key={index}>
          <TaskLine {...task} />
        </li>
      ))}
    </ul>
  );
}

function TaskLine({ description, agent, status, conversationId, activity, calls, spent }: TaskProgress) {
  const facts = [
    `${agent} agent`,
    calls > 0 && `${calls} ${calls === 1 ? "call" : "calls"}`,
    spent.tokens > 0 && `${formatTokens(spent.tokens)} tokens`,
    spent.tokens > 0 && spent.cost !== null && formatCost(spent.cost),
  ];
  return (
    <button
      type="button"
      className={styles.line}
      data-status={status}
      disabled={!conversationId}
      onClick={() => conversationId && openSubagent.set({ conversationId, description })}
    >
      {MARKS[status]}
      <span className={styles.description}>{description}</span>
      <code className={styles.activity}>{activity}</code>
      <span className={styles.facts}>{facts.filter(Boolean).join(" · ")}</span>
      <ChevronRight />
    </button>
  );
}

/** What the user is asked to approve: each assignment, whole. */
export function Assignments({ tasks }: { tasks: TaskProgress[] }) {
  return (
    <dl className={styles.assignments}>
      {tasks.map(({ description, agent, assignment }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a call's tasks never change their order
        <div key={index}>
          <dt>
            {description} <span className={styles.facts}>· {agent} agent</span>
          </dt>
          <dd>{assignment}</dd>
        </div>
      ))}
    </dl>
  );
}

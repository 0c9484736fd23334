import type { ReactNode } from "react";
import type { EntryOf } from "../../main/protocol/entries.ts";
import { NO_OUTPUT, textOf } from "../../main/protocol/text.ts";
import type { ToolView } from "../../main/protocol/views/index.ts";
import { subjectOf, todoProgress } from "../../main/protocol/views/subject.ts";
import { DiffViewer } from "../diff/DiffViewer.tsx";
import { presentCell } from "../eval/presentation.tsx";
import { Arguments } from "../mcp/Arguments.tsx";
import { Assignments, TaskList } from "../subagents/TaskList.tsx";
import { TodoList } from "../todo/TodoList.tsx";
import { deferred } from "../ui/deferred.tsx";
import styles from "./ToolCard.module.css";

const CommandOutput = deferred(async () => (await import("../terminal/CommandOutput.tsx")).CommandOutput);

/** A longer diff would push the conversation off the screen. */
const MOST_LINES_OPEN = 60;

interface Call {
  conversationId: string;
  result?: EntryOf<"result">;
}

export interface Presentation {
  subject: string;
  /** Counts, an exit code and the like, for the end of the line. */
  detail?: ReactNode;
  /** Stands in for the text of the result. */
  body?: ReactNode;
  /** All that the user must read before allowing the call. The approval card falls back on `body`, then `subject`. */
  proposal?: ReactNode;
  /** The detail and the body already tell of a failure. */
  showsFailure?: boolean;
  opensItself?: boolean;
}

type ViewOf<Kind> = Extract<ToolView, { kind: Kind }>;

/** How each kind of view appears in a tool card. A new kind needs one entry here. */
const VIEW_KINDS: { [Kind in ToolView["kind"]]: (view: ViewOf<Kind>, call: Call) => Presentation } = {
  plain: ({ subject, detail }) => ({ subject, detail }),

  mcp: (view) => ({ subject: subjectOf(view), detail: view.progress, proposal: <Arguments values={view.arguments} /> }),
  eval: presentCell,

  diff(view, { result }) {
    const { files } = view;
    const added = files.reduce((sum, file) => sum + file.added, 0);
    const removed = files.reduce((sum, file) => sum + file.removed, 0);
    return {
      subject: files.map((file) => file.path).join(", "),
      detail: (
        <span className={styles.counts}>
          {added > 0 && <span data-tone="success">+{added}</span>}
          {removed > 0 && <span data-tone="danger">−{removed}</span>}
        </span>
      ),
      body: <DiffViewer view={view} />,
      opensItself: result?.status === "ok" && added + removed <= MOST_LINES_OPEN,
    };
  },

  todo: (view) => ({
    subject: subjectOf(view),
    detail: todoProgress(view.items),
    body: <TodoList items={view.items} />,
  }),

  question: ({ question, answer }) => ({ subject: question, detail: answer }),

  task: ({ tasks }, { result }) => ({
    subject: tasks.map(({ description }) => description).join(", "),
    body: <TaskList tasks={tasks} />,
    proposal: <Assignments tasks={tasks} />,
    showsFailure: result?.status === "interrupted",
    opensItself: tasks.some(({ status }) => status !== "waiting"),
  }),

  command(view, { conversationId, result }) {
    const { command, host, terminalId } = view;
    const ending = endingOf(view);
    const text = result && textOf(result.content);
    const ran = result ? result.status !== "denied" && result.status !== "notRun" : terminalId !== undefined;
    return {
      subject: host ? `${host}: ${command}` : command,
      detail: ending && <span data-tone={ending.tone}>{ending.text}</span>,
      body: ran && <CommandOutput conversationId={conversationId} view={view} text={text} />,
      showsFailure: ran && ending !== undefined,
      // Output that came in this sitting stays open; older output is history.
      opensItself: ran && text !== NO_OUTPUT && (!result || result.at > performance.timeOrigin),
    };
  },
};

function endingOf({ exitCode, timedOut, outcomeUnknown }: ViewOf<"command">) {
  if (outcomeUnknown) return { text: "Outcome unknown", tone: "warning" };
  if (timedOut) return { text: "Timed out", tone: "danger" };
  return exitCode === undefined ? undefined : { text: `exit ${exitCode}`, tone: exitCode === 0 ? undefined : "danger" };
}

export function present<Kind extends ToolView["kind"]>(view: ViewOf<Kind> & { kind: Kind }, call: Call): Presentation {
  const presenter: (view: ViewOf<Kind>, call: Call) => Presentation = VIEW_KINDS[view.kind as Kind];
  return presenter(view, call);
}

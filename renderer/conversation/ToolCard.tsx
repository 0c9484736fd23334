import {
  Brain,
  FilePlus,
  FileText,
  FolderSearch,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Plug,
  Search,
  Server,
  SquareCode,
  SquareTerminal,
  Users,
  Workflow,
  Wrench,
} from "lucide-react";
import { memo } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { EntryOf } from "../../main/protocol/entries.ts";
import { attempt } from "../../main/protocol/errors.ts";
import type { ToolView } from "../../main/protocol/views/index.ts";
import { Visible } from "../highlight/Visible.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { formatDuration } from "../ui/time.ts";
import { Content } from "./Content.tsx";
import { Fold } from "./Fold.tsx";
import type { CallRow } from "./rows.ts";
import styles from "./ToolCard.module.css";
import { type Presentation, present } from "./view-kinds.tsx";

interface ToolLook {
  verb: string;
  Icon: LucideIcon;
  /** Its subject is a sentence, not a path or code. */
  prose?: boolean;
}

const TOOLS = new Map<string, ToolLook>([
  ["read", { verb: "Read", Icon: FileText }],
  ["search", { verb: "Search", Icon: Search }],
  ["find", { verb: "Find", Icon: FolderSearch }],
  ["write", { verb: "Write", Icon: FilePlus }],
  ["edit", { verb: "Edit", Icon: Pencil }],
  ["replace", { verb: "Edit", Icon: Pencil }],
  ["todo", { verb: "Tasks", Icon: ListChecks, prose: true }],
  ["ask", { verb: "Ask", Icon: MessageCircleQuestion, prose: true }],
  ["fetch", { verb: "Fetch", Icon: Globe }],
  ["render_mermaid", { verb: "Draw", Icon: Workflow }],
  ["task", { verb: "Delegate", Icon: Users, prose: true }],
  ["eval", { verb: "Evaluate", Icon: SquareCode }],
  ["recall", { verb: "Recall", Icon: Brain, prose: true }],
  ["retain", { verb: "Remember", Icon: Brain, prose: true }],
  ["reflect", { verb: "Reflect", Icon: Brain, prose: true }],
  ["ssh", { verb: "SSH", Icon: Server }],
  ["job", { verb: "Job", Icon: SquareTerminal }],
  ["!", { verb: "You ran", Icon: SquareTerminal }],
  ["bash", { verb: "Run", Icon: SquareTerminal }],
]);

function otherTool(name: string): ToolLook {
  return name.startsWith("mcp__") ? { verb: name.slice("mcp__".length), Icon: Plug } : { verb: name, Icon: Wrench };
}

type Phase = EntryOf<"result">["status"] | "writing" | "queued" | "asking" | "running";

const PHASE_LABELS: Partial<Record<Phase, { text: string; tone?: string }>> = {
  asking: { text: "Waiting for you", tone: "warning" },
  error: { text: "Failed", tone: "danger" },
  denied: { text: "Denied" },
  interrupted: { text: "Interrupted", tone: "warning" },
  notRun: { text: "Not run" },
};

/** In milliseconds. How long a command took matters; of other calls, only that one was slow. */
const SHORTEST_SHOWN = { command: 100, other: 1000 };
const LONGEST_SUBJECT = 300;

function phaseOf({ callId, result }: CallRow, state: ConversationState): Phase {
  if (result) return result.status;
  if (callId === undefined) return "writing";
  if (state.approvals.some((approval) => approval.callId === callId)) return "asking";
  return Object.hasOwn(state.liveCalls, callId) ? "running" : "queued";
}

/** For a call that has no view, yet or at all. Its arguments may be unfinished, so only one string is parsed. */
function presentArguments(json: string): Presentation {
  const named = /"(?:path|command|pattern|url|title|code)"\s*:\s*"((?:[^"\\]|\\.)*)/.exec(
    json.slice(0, LONGEST_SUBJECT),
  );
  return { subject: attempt(() => JSON.parse(`"${named?.[1] ?? ""}"`)) ?? "" };
}

export function ToolCard({ call, state }: { call: CallRow; state: ConversationState }) {
  const phase = phaseOf(call, state);
  const isLive = phase === "asking" || phase === "running";
  const view = isLive ? state.liveCalls[call.callId as string] : call.result?.view;
  return <Card conversationId={state.id} call={call} phase={phase} view={view} />;
}

interface CardProps {
  conversationId: string;
  call: CallRow;
  phase: Phase;
  view?: ToolView;
}

const Card = memo(function Card({ conversationId, call, phase, view }: CardProps) {
  const { result } = call;
  const { verb, Icon, prose } = TOOLS.get(call.name) ?? otherTool(call.name);
  const shown = view ? present(view, { conversationId, result }) : presentArguments(call.arguments);
  const subject = shown.subject.slice(0, LONGEST_SUBJECT);
  const label = phase === "error" && shown.showsFailure ? undefined : PHASE_LABELS[phase];
  const Subject = prose || (view?.kind === "eval" && view.title) ? "span" : "code";
  const duration = result?.durationMs ?? 0;
  const showsResult = result && (!shown.body || (phase !== "ok" && !shown.showsFailure && view?.kind !== "command"));

  return (
    <Fold
      id={call.key}
      opensItself={shown.opensItself}
      icon={phase === "running" || phase === "writing" ? <Spinner label="In progress" /> : <Icon />}
      summary={
        <>
          <span className={styles.verb}>{verb}</span>{" "}
          <Subject className={styles.subject} title={subject}>
            <Visible text={subject} />
          </Subject>
        </>
      }
      trailing={
        <span className={styles.facts}>
          {shown.detail && <span>{shown.detail}</span>} {label && <span data-tone={label.tone}>{label.text}</span>}{" "}
          {duration >= SHORTEST_SHOWN[view?.kind === "command" ? "command" : "other"] && (
            <span>{formatDuration(duration)}</span>
          )}
        </span>
      }
    >
      {(shown.body || result) && (
        <>
          {showsResult && (
            <div className={styles.result}>
              <Content conversationId={conversationId} parts={result.content} />
            </div>
          )}
          {shown.body}
        </>
      )}
    </Fold>
  );
});

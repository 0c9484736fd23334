import { CircleAlert, Sparkles } from "lucide-react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import { type Selection, startConversation } from "../app/navigation.ts";
import { Composer } from "../composer/Composer.tsx";
import { useChoices } from "../composer/choices.ts";
import { Files } from "../files/Files.tsx";
import { useHostQuery } from "../host/queries.ts";
import { openSubagent } from "../subagents/open.ts";
import { OpenTodos } from "../todo/TodoList.tsx";
import { Button } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { EmptyState } from "../ui/feedback.tsx";
import { baseName } from "../ui/paths.ts";
import { useStore } from "../ui/store.ts";
import { UndoDock } from "../undo/UndoDock.tsx";
import { WorktreeChoice } from "../worktrees/WorktreeChoice.tsx";
import styles from "./ConversationPane.module.css";
import { Queue } from "./Queue.tsx";

const Transcript = deferred(async () => (await import("./Transcript.tsx")).Transcript);
const FirstRun = deferred(async () => (await import("../onboarding/FirstRun.tsx")).FirstRun);
const SubagentDialog = deferred(async () => (await import("../subagents/SubagentDialog.tsx")).SubagentDialog);
const QuestionCard = deferred(async () => (await import("../approvals/QuestionCard.tsx")).QuestionCard);
const ApprovalCard = deferred(async () => (await import("../approvals/ApprovalCard.tsx")).ApprovalCard);

interface ConversationPaneProps extends Selection {
  state?: ConversationState;
  error?: string;
}

export function ConversationPane({ state, error, ...selected }: ConversationPaneProps) {
  const choices = useChoices(selected, state);
  const folder = state?.project ?? selected.project;
  const subagent = useStore(openSubagent);

  const providers = useHostQuery("providers.list", {}).data;
  // As with a model that was imported from omp.
  const lacksProvider = choices.model && providers?.every(({ id }) => !choices.model?.startsWith(`${id}/`));

  function content() {
    if (error) return <Unreadable error={error} />;
    if (state && (state.running || state.entries.some(({ type }) => type !== "choices")))
      return <Transcript key={state.id} state={state} />;
    if (choices.model === null || lacksProvider) return <FirstRun onPick={(model) => choices.onChoose({ model })} />;
    return choices.model && <Invitation {...selected} />;
  }

  return (
    <div className={styles.pane}>
      <div className={styles.content}>
        <ErrorBoundary key={selected.conversationId} what="this conversation">
          {content()}
        </ErrorBoundary>
      </div>
      <div className={styles.dock}>
        {state && <OpenTodos id={state.id} entries={state.entries} />}
        {state && <UndoDock key={state.id} state={state} />}
        {state && <Queue state={state} />}
        {state && <PendingApproval state={state} />}
        <Composer
          {...selected}
          {...choices}
          folder={folder}
          lastQueued={state?.queued.at(-1)}
          running={state?.running ?? false}
          answering={state?.approvals[0]?.preview.kind === "question"}
          entries={state?.entries}
        />
      </div>
      <Files folder={folder} />
      {subagent && <SubagentDialog {...subagent} />}
    </div>
  );
}

function Invitation({ project, conversationId }: Selection) {
  return (
    <EmptyState icon={<Sparkles />} title={`What shall we do in ${baseName(project)}?`}>
      <p>Belay reads the code, makes the change and runs your tests. You choose what it may do without asking.</p>
      {conversationId === null && <WorktreeChoice key={project} project={project} />}
    </EmptyState>
  );
}

function Unreadable({ error }: { error: string }) {
  return (
    <EmptyState icon={<CircleAlert />} title="This conversation did not open">
      <p role="alert">{error}</p>
      <Button onClick={startConversation}>Start a new one</Button>
    </EmptyState>
  );
}

function PendingApproval({ state }: { state: ConversationState }) {
  const [approval, ...later] = state.approvals;
  if (!approval) return null;
  return (
    <div className={styles.approval}>
      <ErrorBoundary key={approval.id} what="this approval">
        {approval.preview.kind === "question" ? (
          <QuestionCard conversationId={state.id} approvalId={approval.id} {...approval.preview} />
        ) : (
          <ApprovalCard conversationId={state.id} approval={approval} />
        )}
      </ErrorBoundary>
      {later.length > 0 && <span className={styles.note}>{later.length} more waiting after this one</span>}
    </div>
  );
}

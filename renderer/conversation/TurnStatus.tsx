import { Play, RotateCw } from "lucide-react";
import { type ConversationState, type Retry, rootOf } from "../../main/protocol/conversation.ts";
import type { Entry } from "../../main/protocol/entries.ts";
import { focusComposer } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { openSettings } from "../settings/open.ts";
import { Button } from "../ui/controls.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { useNow } from "../ui/time.ts";
import { showError } from "../ui/toasts.tsx";
import { PlanOffer } from "./PlanOffer.tsx";
import styles from "./Transcript.module.css";

/** The last line of a conversation: what the turn is doing, or how to take it up again. */
export function TurnStatus({ state }: { state: ConversationState }) {
  if (state.retry) return <Countdown key={state.retry.resumesAt} retry={state.retry} />;
  return <div className={styles.status}>{state.running ? <Progress state={state} /> : <Resume state={state} />}</div>;
}

function Progress({ state }: { state: ConversationState }) {
  const shownElsewhere =
    state.reply.length > 0 || state.approvals.length > 0 || Object.keys(state.liveCalls).length > 0;
  if (shownElsewhere) return null;
  return (
    <>
      <Spinner />
      <span role="status">{state.compacting ? "Summarising older messages" : "Working"}</span>
    </>
  );
}

/** True after a crash too, when the host knows of no outcome. */
function awaitsReply(entries: Entry[]): boolean {
  const last = entries.findLast(
    (entry) => entry.type === "user" || entry.type === "assistant" || (entry.type === "result" && !entry.byUser),
  );
  return last !== undefined && (last.type !== "assistant" || last.stop === "failed");
}

function endsWithPlan({ planning, entries }: ConversationState): boolean {
  const last = entries.findLast(({ type }) => type === "assistant" || type === "choices");
  return planning && last?.type === "assistant" && last.stop === "end";
}

function Resume({ state }: { state: ConversationState }) {
  const last = state.entries.at(-1);
  const failed = state.outcome === "failed" || (last?.type === "notice" && last.level === "error");
  if (rootOf(state.id) !== state.id) return null;
  if (!failed && !awaitsReply(state.entries)) return endsWithPlan(state) && <PlanOffer id={state.id} />;

  function resume() {
    request("conversations.retry", { id: state.id }).catch(showError);
    focusComposer();
  }

  return (
    <>
      <Button onClick={resume}>
        {failed ? <RotateCw /> : <Play />}
        {failed ? "Retry" : "Continue"}
      </Button>
      {failed && (
        <Button variant="quiet" onClick={() => openSettings("providers")}>
          Provider settings
        </Button>
      )}
      {!failed && (state.outcome === "stopped" ? "You stopped this turn." : "This turn did not finish.")}
    </>
  );
}

function Countdown({ retry }: { retry: Retry }) {
  const seconds = Math.ceil((retry.resumesAt - useNow(250)) / 1000);
  return (
    <Callout level="warning">
      <strong>
        Trying again {seconds > 0 ? `in ${seconds}s` : "now"} (attempt {retry.attempt} of {retry.maxAttempts})
      </strong>
      {"\n"}
      {retry.reason}
    </Callout>
  );
}

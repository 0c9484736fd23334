import { ArrowDown } from "lucide-react";
import { useEffect, useMemo } from "react";
import { Virtualizer } from "virtua";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import { focusComposer } from "../app/navigation.ts";
import { sentMessages } from "../composer/send.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { HoldsMatch, useFind } from "../search/use-find.ts";
import { Button } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Callout } from "../ui/feedback.tsx";
import { Aside } from "./Aside.tsx";
import { FoldContext } from "./Fold.tsx";
import { Reasoning } from "./Reasoning.tsx";
import { historyOf, type Row, withLiveRows } from "./rows.ts";
import { useScrolling } from "./scrolling.ts";
import { ToolCard } from "./ToolCard.tsx";
import styles from "./Transcript.module.css";
import { TurnStatus } from "./TurnStatus.tsx";
import { useTextSelection } from "./text-selection.ts";
import { UserMessage } from "./UserMessage.tsx";
import { Versions } from "./Versions.tsx";

const FindBar = deferred(async () => (await import("../search/FindBar.tsx")).FindBar);

export function Transcript({ state }: { state: ConversationState }) {
  const history = useMemo(() => historyOf(state.entries), [state.entries]);
  const rows = useMemo(() => withLiveRows(history, state.reply), [history, state.reply]);
  const { scroller, list, cache, away, hold, follow } = useScrolling(state.id);
  const { request, foundRow, onFound } = useFind(state.id);
  const selectedRows = useTextSelection(state.id, scroller, hold);
  const keptRows = selectedRows.concat(foundRow ?? []).filter((index) => index < rows.length);
  const folds = useMemo(() => ({ scope: state.id, onToggle: hold }), [state.id, hold]);
  useEffect(() => sentMessages.subscribe(follow), [follow]);

  return (
    <FoldContext value={folds}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroller} className={styles.scroller} aria-label="Conversation" tabIndex={0}>
        <Virtualizer ref={list} data={rows} cache={cache} keepMounted={keptRows} bufferSize={400}>
          {(row, index) => (
            <div key={row.key} className={styles.row} data-row={index} data-kind={row.kind}>
              <ErrorBoundary what="this part of the conversation">
                <HoldsMatch value={index === foundRow}>
                  <RowView row={row} state={state} />
                </HoldsMatch>
              </ErrorBoundary>
            </div>
          )}
        </Virtualizer>
      </section>
      {request && (
        <FindBar
          request={request}
          entries={state.entries}
          rows={rows}
          scroller={scroller}
          onFound={onFound}
          hold={hold}
        />
      )}
      {away && (
        <Button
          className={styles.jump}
          onClick={() => {
            follow();
            focusComposer();
          }}
        >
          <ArrowDown /> Jump to latest
        </Button>
      )}
    </FoldContext>
  );
}

function RowView({ row, state }: { row: Row; state: ConversationState }) {
  switch (row.kind) {
    case "user":
      return <UserMessage id={state.id} project={state.project} entryId={row.key} content={row.content} />;
    case "versions":
      return <Versions id={state.id} others={row.others} />;
    case "text":
      return <Markdown text={row.text} streaming={row.streaming} />;
    case "reasoning":
      return <Reasoning id={row.key} text={row.text} streaming={row.streaming} />;
    case "call":
      return <ToolCard call={row} state={state} />;
    case "notice":
      return <Callout level={row.level}>{row.text}</Callout>;
    case "aside":
      return <Aside entry={row.entry} />;
    case "marker":
      return <div className={styles.marker}>{row.text}</div>;
    case "status":
      return <TurnStatus state={state} />;
  }
}

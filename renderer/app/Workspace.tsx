import { memo } from "react";
import { appendToDraft } from "../composer/drafts.ts";
import { ConversationPane } from "../conversation/ConversationPane.tsx";
import { useConversation } from "../host/conversation.ts";
import { deferred } from "../ui/deferred.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { useStore } from "../ui/store.ts";
import styles from "./App.module.css";
import { Header } from "./Header.tsx";
import { terminalHeight, terminalOpen, toggleTerminal } from "./layout.ts";
import { focusComposer, type Selection } from "./navigation.ts";
import { Problems } from "./Problems.tsx";

const TerminalPane = deferred(async () => (await import("../terminal/TerminalPane.tsx")).TerminalPane);

export function Workspace(selected: Selection) {
  const { state, error } = useConversation(selected.conversationId);
  const showsTerminal = useStore(terminalOpen);
  return (
    <>
      <Header {...selected} entries={state?.entries} />
      <Problems project={selected.project} />
      <ConversationPane {...selected} state={state} error={error} />
      {showsTerminal && <BottomPane {...selected} />}
    </>
  );
}

const BottomPane = memo(function BottomPane(selected: Selection) {
  function sendSelection(text: string) {
    appendToDraft(selected, text);
    focusComposer();
  }

  return (
    <div className={styles.bottomPane} style={{ height: useStore(terminalHeight) }}>
      <Splitter label="Resize bottom pane" edge="top" size={terminalHeight} min={120} max={1200} />
      <ErrorBoundary what="the terminal">
        <TerminalPane
          key={selected.project}
          project={selected.project}
          conversationId={selected.conversationId ?? undefined}
          onClose={toggleTerminal}
          onSendSelection={sendSelection}
        />
      </ErrorBoundary>
    </div>
  );
});

import { memo } from "react";
import { appendToDraft } from "../composer/drafts.ts";
import { ConversationPane } from "../conversation/ConversationPane.tsx";
import { useConversation } from "../host/conversation.ts";
import { deferred } from "../ui/deferred.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Splitter } from "../ui/Splitter.tsx";
import { useStore } from "../ui/store.ts";
import styles from "./App.module.css";
import { useFolder } from "./folder.ts";
import { Header } from "./Header.tsx";
import { terminalHeight, terminalOpen, toggleTerminal } from "./layout.ts";
import { focusComposer, type Selection } from "./navigation.ts";
import { Problems } from "./Problems.tsx";

const TerminalPane = deferred(async () => (await import("../terminal/TerminalPane.tsx")).TerminalPane);

export function Workspace(selected: Selection) {
  const { state, error } = useConversation(selected.conversationId);
  const folder = useFolder(selected, state, error);
  const showsTerminal = useStore(terminalOpen);
  return (
    <>
      <Header {...selected} folder={folder} entries={state?.entries} />
      <Problems project={selected.project} folder={folder} />
      <ConversationPane {...selected} state={state} error={error} />
      {showsTerminal && folder && <BottomPane {...selected} folder={folder} />}
    </>
  );
}

const BottomPane = memo(function BottomPane({ folder, ...selected }: Selection & { folder: string }) {
  function sendSelection(text: string) {
    appendToDraft(selected, text);
    focusComposer();
  }

  return (
    <div className={styles.bottomPane} style={{ height: useStore(terminalHeight) }}>
      <Splitter label="Resize bottom pane" edge="top" size={terminalHeight} min={120} max={1200} />
      <ErrorBoundary what="the terminal">
        <TerminalPane
          key={folder}
          project={folder}
          conversationId={selected.conversationId ?? undefined}
          onClose={toggleTerminal}
          onSendSelection={sendSelection}
        />
      </ErrorBoundary>
    </div>
  );
});

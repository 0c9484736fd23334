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
import { changesOpen, changesWidth, terminalHeight, terminalOpen, toggleChanges, toggleTerminal } from "./layout.ts";
import { focusComposer, type Selection } from "./navigation.ts";
import { Problems } from "./Problems.tsx";
import { useAction } from "./shortcuts.ts";

const ChangesPane = deferred(async () => (await import("../changes/ChangesPane.tsx")).ChangesPane);
const TerminalPane = deferred(async () => (await import("../terminal/TerminalPane.tsx")).TerminalPane);

export function Workspace(selected: Selection) {
  const { state, error } = useConversation(selected.conversationId);
  const folder = useFolder(selected, state, error);
  const showsTerminal = useStore(terminalOpen);
  const showsChanges = useStore(changesOpen);
  useAction("toggleChanges", toggleChanges);
  return (
    <>
      <Header {...selected} folder={folder} entries={state?.entries} />
      <Problems project={selected.project} folder={folder} />
      <div className={styles.columns}>
        <ConversationPane {...selected} state={state} error={error} />
        {showsChanges && <SidePane folder={folder} conversationId={selected.conversationId} model={state?.model} />}
      </div>
      {showsTerminal && folder && <BottomPane {...selected} folder={folder} />}
    </>
  );
}

interface SidePaneProps extends Pick<Selection, "conversationId"> {
  folder?: string;
  model?: string | null;
}

function SidePane({ folder, conversationId, model }: SidePaneProps) {
  return (
    <div className={styles.sidePane} style={{ width: useStore(changesWidth) }}>
      <Splitter label="Resize changes pane" edge="left" size={changesWidth} min={340} max={2400} />
      <ErrorBoundary what="the changes">
        {folder && (
          <ChangesPane key={folder} project={folder} conversationId={conversationId} model={model ?? undefined} />
        )}
      </ErrorBoundary>
    </div>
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

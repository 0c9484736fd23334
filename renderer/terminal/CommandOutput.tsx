import type { CommandView } from "../../main/protocol/views/command.ts";
import { Footer } from "./ArtifactPager.tsx";
import { Elision } from "./Elision.tsx";
import { FeedView } from "./FeedView.tsx";
import styles from "./output.module.css";

interface CommandOutputProps {
  conversationId: string;
  view: CommandView;
  /** What the model was told, once the call has its result. */
  text?: string | undefined;
}

/** The body of a command's card. */
export function CommandOutput({ conversationId, view, text }: CommandOutputProps) {
  const { terminalId, waitingForInput = false, timedOut, jobId, elided } = view;
  const stored = text !== undefined && (
    <pre ref={scrollToEnd} className={styles.text}>
      {text.trimEnd() || "No output."}
    </pre>
  );
  return (
    <section className={styles.output} aria-label="Command output">
      {terminalId ? (
        <FeedView
          key={terminalId}
          id={terminalId}
          inForeground={text === undefined && jobId === undefined}
          waitingForInput={waitingForInput}
          fallback={stored}
        />
      ) : (
        stored
      )}
      {timedOut && <Footer>Stopped, because it ran past its time limit.</Footer>}
      {jobId !== undefined && <Footer>Went on as a job. Jobs have their tabs in the terminal pane.</Footer>}
      {elided && <Elision conversationId={conversationId} elided={elided} />}
    </section>
  );
}

/** As in a terminal, the last lines are the ones in view. */
function scrollToEnd(element: HTMLElement | null): void {
  element?.scrollTo(0, element.scrollHeight);
}

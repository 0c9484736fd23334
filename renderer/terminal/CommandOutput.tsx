import { use } from "react";
import type { CommandView } from "../../main/protocol/views/command.ts";
import { LinkedText } from "../files/FileLink.tsx";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { HoldsMatch } from "../search/use-find.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { Footer } from "./ArtifactPager.tsx";
import { showTab } from "./chosen-tab.ts";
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
  const { terminalId, waitingForInput = false, jobId, elided, host, outcomeUnknown } = view;
  const stored = text !== undefined && (
    <pre ref={scrollToEnd} className={styles.text}>
      <LinkedText text={text.trimEnd() || "No output."} />
    </pre>
  );
  // A terminal draws only the lines in view, so a match is shown in the stored text.
  const showsMatch = use(HoldsMatch) && stored;
  return (
    <section className={styles.output} aria-label="Command output">
      {terminalId && !showsMatch ? (
        <FeedView
          key={terminalId}
          id={terminalId}
          awaited={text === undefined && jobId === undefined}
          action={!host && <SendToBackground terminalId={terminalId} />}
          waitingForInput={waitingForInput}
          fallback={stored}
        />
      ) : (
        stored
      )}
      {outcomeUnknown && <Footer>The connection was lost. The command may still be running there.</Footer>}
      {jobId !== undefined && <JobLine terminalId={terminalId} />}
      {elided && <Elision conversationId={conversationId} elided={elided} />}
    </section>
  );
}

function JobLine({ terminalId }: { terminalId: string | undefined }) {
  // A job's number is used again after a restart; its terminal's id is not.
  const job = useHostQuery("jobs.list", {}).data?.find((job) => terminalId && job.terminalId === terminalId);
  return (
    <Footer>
      <span>
        {job?.running ? `Running in the background as job ${job.id}` : "Ran in the background, and has ended."}
      </span>
      {job && terminalId && (
        <Button variant="quiet" onClick={() => showTab(terminalId)}>
          Show job
        </Button>
      )}
    </Footer>
  );
}

function SendToBackground({ terminalId }: { terminalId: string }) {
  return (
    <Button variant="quiet" onClick={() => request("jobs.background", { terminalId }).catch(showError)}>
      Send to background
    </Button>
  );
}

/** As in a terminal, the last lines are the ones in view. */
function scrollToEnd(element: HTMLElement | null): void {
  element?.scrollTo(0, element.scrollHeight);
}

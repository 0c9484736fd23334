import { CircleAlert, CircleCheck } from "lucide-react";
import { selection } from "../app/navigation.ts";
import { useHostMutation } from "../host/queries.ts";
import { Row, Section } from "../settings/layout.tsx";
import { Setting, SettingsUnder } from "../settings/Setting.tsx";
import { useSettings } from "../settings/use-settings.ts";
import { Button } from "../ui/controls.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { Memories } from "./Memories.tsx";
import styles from "./memory.module.css";
import { Status } from "./Status.tsx";

const ABOUT = {
  off: "Each conversation starts afresh. Pick Local to remember on this machine, or Hindsight to use a server.",
  local: "Finished conversations are summarised in the background by your model, and kept on this machine.",
  hindsight: "What you and the model say is sent to your Hindsight server, with secrets removed.",
};

export function MemoryTab() {
  const { memory, hindsight } = useSettings().values;
  const { backend } = memory;
  const project = useStore(selection)?.project;
  // An alias for the scoping, so it shows only when it is in force.
  const hidden = ["apiUrl", "apiToken", ...(hindsight.dynamicBankId === undefined ? ["dynamicBankId"] : [])];
  return (
    <>
      <Section title="Where to remember" description={ABOUT[backend]}>
        <Setting path="memory.backend" />
        {backend === "hindsight" && (
          <>
            <Setting path="hindsight.apiUrl" />
            <Setting path="hindsight.apiToken" />
            <Connection key={hindsight.apiUrl} showsError={!project} />
          </>
        )}
        {backend !== "off" && project && <Status key={backend} project={project} backend={backend} />}
      </Section>
      {backend !== "off" && !project && <Section title="Memories" description="Open a project to see its memories." />}
      {backend !== "off" && project && <Memories key={backend} project={project} backend={backend} />}
      {backend === "local" && (
        <Section title="Background work">
          <SettingsUnder path="memories" />
        </Section>
      )}
      {backend === "hindsight" && (
        <Section title="Bank, recall and retain">
          <SettingsUnder path="hindsight" except={hidden} />
        </Section>
      )}
    </>
  );
}

/** With a project open, the row below gives the cause of a failure. */
function Connection({ showsError }: { showsError: boolean }) {
  const test = useHostMutation("memory.testServer");
  return (
    <Row
      label="Connection"
      description="Checks the address and the token"
      error={showsError ? test.error?.message : undefined}
    >
      <span role="status" className={styles.connection} data-status={test.status}>
        {test.isPending && <Spinner label="Connecting" />}
        {test.isError && (
          <>
            <CircleAlert /> Failed
          </>
        )}
        {test.isSuccess && (
          <>
            <CircleCheck /> Connected
          </>
        )}
      </span>
      <Button onClick={() => test.mutate({})}>Test connection</Button>
    </Row>
  );
}

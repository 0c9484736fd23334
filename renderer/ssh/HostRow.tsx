import { CircleCheck, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ConnectionTest, SshHost } from "../../main/protocol/methods/ssh.ts";
import { request } from "../host/client.ts";
import { Row } from "../settings/layout.tsx";
import { useSaveSetting } from "../settings/use-settings.ts";
import { FeedView } from "../terminal/FeedView.tsx";
import output from "../terminal/output.module.css";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import { HostForm } from "./HostForm.tsx";
import styles from "./ssh.module.css";

export function HostRow({ host }: { host: SshHost & { test?: ConnectionTest } }) {
  const { name, source, test } = host;
  const [editing, setEditing] = useState(false);
  const removal = useSaveSetting();
  if (editing) return <HostForm host={host} onClose={() => setEditing(false)} />;

  const testing = test?.state === "running";
  return (
    <section aria-label={name}>
      <Row label={name} description={source === "settings" && describe(host)} error={removal.error?.message}>
        {testing && <Spinner label="Connecting" />}
        <Button onClick={() => request(testing ? "ssh.cancelTest" : "ssh.test", { name }).catch(showError)}>
          {testing ? "Cancel test" : "Test connection"}
        </Button>
        {source === "settings" && (
          <>
            <IconButton label={`Edit ${name}`} onClick={() => setEditing(true)}>
              <Pencil />
            </IconButton>
            <IconButton label={`Remove ${name}`} onClick={() => removal.mutate({ path: ["ssh", "hosts", name] })}>
              <Trash2 />
            </IconButton>
          </>
        )}
      </Row>
      <div className={styles.test}>{test && <TestState test={test} />}</div>
    </section>
  );
}

function TestState({ test }: { test: ConnectionTest }) {
  if (test.state === "running") {
    const { terminalId, waitingForInput = false } = test;
    if (!terminalId) return null;
    return (
      <div className={output.output}>
        <FeedView key={terminalId} id={terminalId} awaited waitingForInput={waitingForInput} fallback={null} />
      </div>
    );
  }
  return test.state === "passed" ? (
    <p className={styles.passed} role="status">
      <CircleCheck /> {test.text}
    </p>
  ) : (
    <Callout level="error" role="alert">
      {test.text}
    </Callout>
  );
}

function describe({ name, host = name, username, port, description }: SshHost): string {
  const address = `${username ? `${username}@` : ""}${host}${port ? `:${port}` : ""}`;
  return description ? `${address} · ${description}` : address;
}

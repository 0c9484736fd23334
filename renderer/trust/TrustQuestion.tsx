import { ChevronRight } from "lucide-react";
import type { TrustStatus } from "../../main/protocol/methods/projects.ts";
import { Visible } from "../highlight/Visible.tsx";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import text from "../ui/text.module.css";
import { showError } from "../ui/toasts.tsx";
import styles from "./TrustQuestion.module.css";

export function TrustQuestion({ project, status }: { project: string; status: TrustStatus }) {
  const { state, configured, fingerprint } = status;
  const answer = (trusted: boolean) => request("trust.answer", { project, fingerprint, trusted }).catch(showError);
  const names = new Intl.ListFormat("en-GB").format(new Set(configured.map(({ what }) => what)));
  return (
    <Callout
      level="warning"
      role="status"
      action={
        <span className={styles.choices}>
          <Button variant="quiet" onClick={() => answer(false)}>
            Not now
          </Button>
          <Button onClick={() => answer(true)}>Trust this folder</Button>
        </span>
      }
    >
      <details className={styles.details}>
        <summary>
          {state === "changed" && "Changed since you trusted it: "}
          This folder configures {names}. Nothing starts until you trust it.{" "}
          <span className={styles.more}>
            What would run <ChevronRight />
          </span>
        </summary>
        {configured.map(({ path, detail }) => (
          <figure key={path}>
            <figcaption>{path}</figcaption>
            <pre className={text.well}>
              <Visible text={detail.replaceAll("\r\n", "\n")} />
            </pre>
          </figure>
        ))}
      </details>
    </Callout>
  );
}

import { useState } from "react";
import type { ApprovalAnswer, Decision, Grant } from "../../main/protocol/approvals.ts";
import { Visible } from "../highlight/Visible.tsx";
import { Button, Input } from "../ui/controls.tsx";
import styles from "./ApprovalCard.module.css";

interface StandingChoicesProps {
  decision: Decision;
  disabled: boolean;
  onAnswer(answer: ApprovalAnswer): void;
}

/** The rules that would spare this question, and how long to keep them. */
export function StandingChoices({ decision, disabled, onAnswer }: StandingChoicesProps) {
  const [edited, setEdited] = useState(decision.suggestions);
  // Emptying a rule leaves it out.
  const grants = edited.filter((grant) => grant.kind !== "command" || grant.match.trim());
  const tools = edited.flatMap((grant) => (grant.kind === "tool" ? grant.tool : []));
  const button = { disabled: disabled || grants.length === 0 };
  return (
    <div className={styles.standing}>
      <span className={styles.label}>Stop asking about</span>
      <ul>
        {edited.map(
          (grant, index) =>
            grant.kind !== "tool" && (
              // biome-ignore lint/suspicious/noArrayIndexKey: the list keeps its order while a rule is edited
              <li key={index}>
                <Rule grant={grant} onChange={(changed) => setEdited(edited.with(index, changed))} />
              </li>
            ),
        )}
        {tools.length > 0 && (
          <li>
            <Named label={tools.length === 1 ? "the tool" : "the tools"} name={tools.join(", ")} />
          </li>
        )}
      </ul>
      <Button {...button} onClick={() => onAnswer({ choice: "conversation", grants })}>
        For this conversation
      </Button>
      {!decision.conversationOnly && (
        <Button
          {...button}
          title="Saves the rule for this project in your own settings"
          onClick={() => onAnswer({ choice: "always", grants })}
        >
          Always
        </Button>
      )}
    </div>
  );
}

function Rule({ grant, onChange }: { grant: Exclude<Grant, { kind: "tool" }>; onChange(grant: Grant): void }) {
  if (grant.kind === "read") return <Named label="reading" name={grant.path} />;
  if (grant.kind === "fetch") return <Named label="fetching from" name={grant.host} />;
  return (
    <Input
      aria-label="Rule"
      title="* stands for any text"
      value={grant.match}
      onChange={(event) => onChange({ ...grant, match: event.target.value })}
    />
  );
}

function Named({ label, name }: { label: string; name: string }) {
  return (
    <span>
      {label}{" "}
      <code>
        <Visible text={name} />
      </code>
    </span>
  );
}

import { type KeyboardEvent, useState } from "react";
import type { Approval, ApprovalAnswer } from "../../main/protocol/approvals.ts";
import type { HunkRef } from "../../main/protocol/views/diff.ts";
import { Button, Input } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./ApprovalCard.module.css";

interface ChoicesProps {
  approval: Approval;
  disabled: boolean;
  rejectedHunks: HunkRef[];
  onAnswer(answer: ApprovalAnswer): void;
}

/** The note comes last, so that Shift+Tab from the composer lands where no key can allow anything. */
export function Choices({ approval, disabled, rejectedHunks, onAnswer }: ChoicesProps) {
  const { critical } = approval.decision;
  const [note, setNote] = useState("");
  const deny = () => onAnswer({ choice: "deny", note });

  function denyOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || isComposing(event.nativeEvent) || !note.trim()) return;
    event.preventDefault();
    deny();
  }

  return (
    <div className={styles.choices}>
      <Button
        variant={critical ? "normal" : "primary"}
        disabled={disabled}
        onClick={() => onAnswer({ choice: "once", rejectedHunks })}
      >
        Allow once
      </Button>
      {approval.tool === "task" && (
        <Button
          disabled={disabled}
          title="The subagents run in auto mode. Deny rules still hold, and critical commands still ask."
          onClick={() => onAnswer({ choice: "once", unattended: true })}
        >
          Run unattended
        </Button>
      )}
      <Button variant={critical ? "primary" : "normal"} disabled={disabled} onClick={deny}>
        Deny
      </Button>
      <Input
        aria-label="Note for the agent"
        placeholder="Or say what to do instead"
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={denyOnEnter}
      />
    </div>
  );
}

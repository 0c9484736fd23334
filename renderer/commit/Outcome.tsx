import { useMutation } from "@tanstack/react-query";
import type { CommitOutcome } from "../../main/protocol/methods/git.ts";
import { fenced } from "../../main/protocol/text.ts";
import type { Selection } from "../app/navigation.ts";
import { sendText } from "../composer/send.ts";
import { Visible } from "../highlight/Visible.tsx";
import { Button } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import styles from "./commit.module.css";

const QUESTIONS = {
  programs: ["This folder is not trusted, and a commit runs programs of its choosing:", "Run them and commit"],
  content: ["What is committed stays in the history. Look at these first:", "Commit anyway"],
};

type QuestionProps = Extract<CommitOutcome, { kind: "question" }> & { onAccept(): void; onBack(): void };

export function Question({ about, items, onAccept, onBack }: QuestionProps) {
  const [question, consent] = QUESTIONS[about];
  return (
    <Callout level="warning" role="alert">
      {question}
      <ul className={styles.items}>
        {[...new Set(items)].map((item) => (
          <li key={item}>
            <Visible text={item} />
          </li>
        ))}
      </ul>
      {about === "programs" && <p>Send /trust as a message, and commits here will not ask again.</p>}
      <div className={styles.choices}>
        <Button onClick={onBack}>Go back</Button>
        <Button variant="quiet" onClick={onAccept}>
          {consent}
        </Button>
      </div>
    </Callout>
  );
}

interface FailureProps {
  target: Selection;
  message: string;
  output: string;
  onSent(): void;
}

export function Failure({ target, message, output, onSent }: FailureProps) {
  const request = [
    "My commit failed. Fix the cause, without skipping or weakening a hook, and leave committing to me.",
    `The message:\n${fenced(message.trim())}`,
    `What git printed:\n${fenced(output)}`,
  ].join("\n\n");
  const sending = useMutation({ mutationFn: () => sendText(target, request), onSuccess: onSent, onError: showError });
  const action = (
    <Button disabled={sending.isPending} onClick={() => sending.mutate()}>
      Ask the agent to fix it
    </Button>
  );
  return (
    <>
      <Callout level="error" role="alert" action={action}>
        Nothing was committed.
      </Callout>
      <Output text={output} />
    </>
  );
}

export function Output({ text }: { text: string }) {
  return (
    <div role="log" aria-label="Git's output" className={styles.output}>
      <pre>{text}</pre>
    </div>
  );
}

import { MessageCircleQuestion } from "lucide-react";
import { useRef } from "react";
import type { ApprovalAnswer } from "../../main/protocol/approvals.ts";
import { focusComposer } from "../app/navigation.ts";
import { useAction } from "../app/shortcuts.ts";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { useArmed } from "./intent.ts";
import styles from "./QuestionCard.module.css";

interface QuestionCardProps {
  conversationId: string;
  approvalId: string;
  question: string;
  choices: string[];
}

/** The model's own question. Like an approval, it never takes the keyboard. */
export function QuestionCard({ conversationId, approvalId, question, choices }: QuestionCardProps) {
  const card = useRef<HTMLElement>(null);
  const disabled = !useArmed();
  useAction("goToApproval", () => card.current?.querySelector("button")?.focus());

  function answer(given: ApprovalAnswer) {
    focusComposer();
    request("approvals.answer", { id: conversationId, approvalId, answer: given }).catch(showError);
  }

  return (
    <section ref={card} role="dialog" aria-label="Question" className={styles.card}>
      <h2>
        <MessageCircleQuestion />
        {question}
      </h2>
      {[...new Set(choices)].map((text) => (
        <Button
          key={text}
          className={styles.choice}
          disabled={disabled}
          onClick={() => answer({ choice: "reply", text })}
        >
          {text}
        </Button>
      ))}
      <footer>
        {choices.length > 0 ? "Or write your own answer below." : "Write your answer below."}
        <Button variant="quiet" disabled={disabled} onClick={() => answer({ choice: "deny" })}>
          Skip
        </Button>
      </footer>
    </section>
  );
}

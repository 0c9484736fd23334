import type { Approval, ApprovalAnswer } from "../../main/protocol/approvals.ts";
import { useHostMutation } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";

interface ApprovalCardProps {
  conversationId: string;
  project: string;
  approval: Approval;
}

export function ApprovalCard({ conversationId, approval }: ApprovalCardProps) {
  const answering = useHostMutation("approvals.answer");
  const send = (answer: ApprovalAnswer) => answering.mutate({ id: conversationId, approvalId: approval.id, answer });
  return (
    <section role="dialog" aria-label={`Approve ${approval.tool}`}>
      <p>{approval.decision.reason}</p>
      {approval.preview.kind === "command" && <pre>{approval.preview.command}</pre>}
      <Button variant="primary" onClick={() => send({ choice: "once" })}>
        Allow once
      </Button>
      <Button onClick={() => send({ choice: "deny" })}>Deny</Button>
    </section>
  );
}

import { randomUUID } from "node:crypto";
import type { Approval, ApprovalAnswer } from "../protocol/approvals.ts";
import type { Transcript } from "./transcript.ts";

interface Pending {
  approval: Approval;
  /** Whether the policy, as it is now, still leaves this to the user. */
  stillAsks(): Promise<boolean>;
  settle(answer: ApprovalAnswer | undefined): void;
  /** The user has answered, and the answer's rules are being saved. */
  answered?: boolean;
}

/** The approvals that wait for the user. They live in the host, so a window can come and go. */
export class Questions {
  readonly #pending = new Map<string, Pending>();

  constructor(private readonly transcript: Transcript) {}

  /** Undefined when the question lapsed unanswered: the turn was stopped, or the policy changed. */
  ask(
    question: Omit<Approval, "id">,
    stillAsks: Pending["stillAsks"],
    signal: AbortSignal,
  ): Promise<ApprovalAnswer | undefined> {
    return new Promise((resolve) => {
      const approval = { id: randomUUID(), ...question };
      const lapse = () => settle(undefined);
      const settle: Pending["settle"] = (answer) => {
        signal.removeEventListener("abort", lapse);
        this.#pending.delete(approval.id);
        this.#publish();
        resolve(answer);
      };
      if (signal.aborted) return resolve(undefined);
      signal.addEventListener("abort", lapse);
      this.#pending.set(approval.id, { approval, stillAsks, settle });
      this.#publish();
    });
  }

  /** The answer counts once `keepGrants` has succeeded. If that fails, the question stays open. */
  async answer(id: string, answer: ApprovalAnswer, keepGrants: () => Promise<void>): Promise<void> {
    const pending = this.#pending.get(id);
    if (!pending || pending.answered) throw new Error("This request is no longer waiting for an answer.");
    pending.answered = true;
    try {
      await keepGrants();
      pending.settle(answer);
    } finally {
      pending.answered = false;
    }
  }

  /** Withdraws the questions that a new grant or mode has settled. */
  async reconsider(): Promise<void> {
    for (const pending of [...this.#pending.values()]) {
      if (!(await pending.stillAsks()) && !pending.answered) pending.settle(undefined);
    }
  }

  /** A message from the user answers the model's own question, though never an approval. */
  dropModelQuestions(): void {
    for (const { approval, settle } of this.#pending.values())
      if (approval.preview.kind === "question") settle(undefined);
  }

  #publish(): void {
    this.transcript.setStatus({ approvals: [...this.#pending.values()].map(({ approval }) => approval) });
  }
}

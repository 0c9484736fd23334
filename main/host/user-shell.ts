import { randomUUID } from "node:crypto";
import { runForUser } from "../agent/gate.ts";
import { UsageError } from "../protocol/errors.ts";
import { MAX_TIMEOUT_S } from "../tools/command.ts";
import type { Session } from "./session.ts";

/**
 * Runs a command that the user typed, with no model and no approval. It has a method of its own, and no message is
 * ever searched for one, so that no file, template, reply or pipe can start it.
 */
export async function runUserCommand(session: Session, command: string): Promise<void> {
  const { transcript, conversation } = session;
  if (transcript.state.running)
    throw new UsageError("The shell is in use until the turn ends. Run the command in a terminal, or stop the turn.");
  await conversation.perform(async (signal) => {
    const bash = session.toolForUser("bash");
    const plan = await bash.plan(bash.input.parse({ command, timeout: MAX_TIMEOUT_S }), { signal, takesImages: false });
    const { callId } = transcript.append({ type: "shell", callId: randomUUID(), command });
    const { limitOutput, keyFilter } = session;
    await runForUser({ transcript, signal, limitOutput, keyFilter }, callId, plan);
  });
}

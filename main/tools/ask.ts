import * as z from "zod";
import description from "../../resources/prompts/ask.md?raw";
import type { Authority } from "../agent/gate.ts";
import type { Tool } from "../agent/tool.ts";
import type { Decision } from "../protocol/approvals.ts";

const input = z.object({ question: z.string().min(1), choices: z.array(z.string().min(1)).max(9).optional() });

/** It waits among the approvals, and so survives a reload and raises the same notification. */
export function askTool(questions: NonNullable<Authority["questions"]>): Tool<z.infer<typeof input>> {
  return {
    name: "ask",
    description,
    input,
    async plan({ question, choices = [] }) {
      const preview = { kind: "question" as const, question, choices };
      const decision: Decision = { action: "ask", rule: "ask", reason: question, suggestions: [] };
      return {
        effects: [],
        preview,
        async run({ callId, signal }) {
          const answer = await questions.ask({ callId, tool: "ask", preview, decision }, async () => true, signal);
          signal.throwIfAborted();
          if (answer?.choice !== "reply")
            return {
              text: "The user picked no answer. Go by their next message, if there is one, or decide yourself.",
            };
          return { text: `The user answered: ${answer.text}`, view: { ...preview, answer: answer.text } };
        },
      };
    },
  };
}

import type { Plan } from "../agent/tool.ts";

/** The plan of a call that only reads memory. `answer` gives the text, and a detail for the window. */
export function readingPlan(query: string, answer: (signal: AbortSignal) => Promise<[string, string?]>): Plan {
  const preview = { kind: "plain" as const, subject: query };
  return {
    effects: [{ kind: "memory", writes: false }],
    preview,
    async run({ signal }) {
      const [text, detail] = await answer(signal);
      return { text, view: { ...preview, detail } };
    },
  };
}

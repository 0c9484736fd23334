import * as z from "zod";
import description from "../../resources/prompts/retain.md?raw";
import type { Plan, Tool } from "../agent/tool.ts";
import type { Caller, Memory } from "../memory/backend.ts";
import { quotable, recalledLines } from "../memory/text.ts";
import { MAX_MEMORY_LENGTH, memoryText } from "../protocol/methods/memory.ts";

const item = z.object({ content: memoryText, context: z.string().max(MAX_MEMORY_LENGTH).optional() });
const input = z.object({ items: z.array(item).min(1) });

type Input = z.infer<typeof input>;

export function retainTool(memory: () => Memory, caller: Caller): Tool<Input> {
  async function plan({ items }: Input): Promise<Plan> {
    return {
      effects: [{ kind: "memory", writes: true }],
      preview: { kind: "plain", subject: items.map(({ content }) => content).join("\n") },
      async run() {
        const recalled = new Set(recalledLines(caller.entries()));
        const fresh = items.filter(({ content }) => !content.split("\n").every((line) => recalled.has(quotable(line))));
        return { text: fresh.length > 0 ? await memory().retain(fresh, caller) : "Already remembered." };
      },
    };
  }
  return { name: "retain", description: description.trim(), input, plan };
}

import * as z from "zod";
import description from "../../resources/prompts/render-mermaid.md?raw";
import type { Tool } from "../agent/tool.ts";
import { workerJobs } from "../system/worker-jobs.ts";
import type { Jobs } from "./diagram.worker.ts";

const inWorker = workerJobs<Jobs>("diagram", 20_000);
const input = z.object({ mermaid: z.string().min(1).max(20_000) });

export const renderMermaidTool: Tool<z.infer<typeof input>> = {
  name: "render_mermaid",
  description,
  input,
  readOnly: true,
  plan: async ({ mermaid }) => ({
    effects: [],
    preview: { kind: "plain", subject: mermaid.trim().split("\n", 1).join() },
    run: async () => ({ text: await inWorker("draw", mermaid) }),
  }),
};

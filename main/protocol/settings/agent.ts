import * as z from "zod";

/** The top-level keys for the agent's own working. */
export const agentSettings = {
  compaction: z
    .object({
      enabled: z.boolean().default(true).describe("Summarise older messages before the context fills"),
      reserveTokens: z.int().nonnegative().default(16_384).describe("Tokens to leave free, or 15% if that is more"),
      keepRecentTokens: z.int().nonnegative().default(20_000).describe("Tokens of recent messages kept as they are"),
    })
    .prefault({}),
  renderMermaid: z
    .object({ enabled: z.boolean().default(false).describe("Offer the render_mermaid tool") })
    .prefault({}),
  task: z
    .object({
      maxConcurrency: z.int().min(1).max(32).default(8).describe("Subagents of one call that run at the same time"),
      maxRecursionDepth: z.int().min(0).max(4).default(2).describe("Levels of subagents; 0 switches them off"),
    })
    .prefault({}),
};

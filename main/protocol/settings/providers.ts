import * as z from "zod";

export const providerId = z.string().regex(/^[\w.-]+$/, "Use letters, digits, dots, dashes and underscores");
export const modelRef = z.string().regex(/^[\w.-]+\/.+$/, "Write a model as PROVIDER/ID");

const dollars = z.number().nonnegative();

const modelSettings = z.object({
  contextWindow: z.int().positive().optional().describe("The most tokens the model can hold"),
  maxTokens: z.int().positive().optional().describe("The most tokens in one reply"),
  images: z.boolean().optional().describe("Whether the model accepts images"),
  reasoning: z.boolean().optional().describe("Whether to ask for visible reasoning"),
  effort: z.string().min(1).optional().describe("How hard the model thinks, such as low, medium or high"),
  price: z
    .object({ input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() })
    .optional()
    .describe("US dollars for a million tokens of each kind"),
});

export const providerSettings = z.object({
  api: z.enum(["anthropic", "openai-responses", "openai-chat"]).describe("The wire format"),
  baseUrl: z.string().min(1).describe("The server's address"),
  apiKey: z.string().optional().meta({ description: "A key, or the environment variable that holds it", secret: true }),
  headers: z
    .record(z.string(), z.string())
    .optional()
    .meta({ description: "Extra headers for every request", secret: true }),
  caFile: z
    .string()
    .min(1)
    .optional()
    .meta({ title: "Certificates", description: "A PEM file of further certificates to trust" }),
  idleTimeout: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe("Seconds of silence after which a reply is given up"),
  replayReasoning: z
    .enum(["auto", "always", "never"])
    .optional()
    .describe("Whether Chat Completions requests carry earlier reasoning"),
  models: z.record(z.string(), modelSettings).optional().describe("Settings for single models, by id"),
});

export const modelRoles = z.object({
  default: modelRef.optional().describe("The model for new conversations"),
  smol: modelRef.optional().describe("A quick, cheap model for titles, commit messages and memory"),
  slow: modelRef.optional().describe("The strongest model, for /model slow and for subagents that ask for it"),
  plan: modelRef.optional().describe("The model in plan mode"),
  task: modelRef.optional().describe("The model for subagents"),
});

export type ModelRole = keyof typeof modelRoles.shape;
export type ProviderSettings = z.infer<typeof providerSettings>;
export type ModelSettings = z.infer<typeof modelSettings>;

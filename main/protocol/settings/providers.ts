import * as z from "zod";

export const providerId = z.string().regex(/^[\w.-]+$/, "Use letters, digits, dots, dashes and underscores");
export const modelRef = z.string().regex(/^[\w.-]+\/.+$/, "Write a model as PROVIDER/ID");

export const providerSettings = z.object({
  api: z.enum(["anthropic", "openai-responses", "openai-chat"]).describe("The wire format"),
  baseUrl: z.string().min(1).describe("The server's address"),
  apiKey: z.string().optional().describe("A key, or the environment variable that holds it"),
});

export const modelRoles = z.object({
  default: modelRef.optional().describe("The model for new conversations"),
});

export type ProviderSettings = z.infer<typeof providerSettings>;

import * as z from "zod";

export const approvalMode = z.enum(["prompt", "custom", "auto"]);
const policyValue = z.enum(["allow", "prompt", "deny"]);

// Strict, because without its misspelt `host` a rule would allow the command here instead.
const commandRule = z.strictObject({
  match: z.string().min(1).describe("A command, in which `*` stands for any text"),
  policy: policyValue.describe("What happens to a command that matches"),
  host: z.string().optional().describe("An SSH host. Without one, an allow rule covers this machine only"),
});

export const TOOL_NAMES =
  "read write edit replace search find bash job ssh eval task todo ask fetch render_mermaid recall retain reflect".split(
    " ",
  );

/** What omp and Claude Code call the same tools. */
export const RENAMED_TOOLS = new Map(Object.entries({ grep: "search", glob: "find" }));

/** Whether a key under `tools.approval` can name a tool. Those of MCP servers are known only while the servers run. */
export function isToolName(key: string): boolean {
  return TOOL_NAMES.includes(key) || /^mcp__[\w-]+$/.test(key);
}

/** The approval keys under `tools`. */
export const approvalSettings = {
  approvalMode: approvalMode.default("custom").meta({
    description: "When Belay asks before it acts",
    labels: { prompt: "Prompt", custom: "Custom", auto: "Auto" },
  }),
  approval: z
    .record(z.string(), policyValue)
    .default({})
    .meta({ description: "Policy by tool name", keys: TOOL_NAMES }),
  commands: z.array(commandRule).default([]).describe("Policy by command, for bash and ssh"),
  fetchHosts: z
    .array(z.string().regex(/^[^\s/*]+$/, "Write one host, such as docs.python.org or localhost:3000"))
    .default([])
    .describe("Hosts that fetch may ask without a question"),
};

export type ApprovalMode = z.infer<typeof approvalMode>;
export type PolicyValue = z.infer<typeof policyValue>;
export type CommandRule = z.infer<typeof commandRule>;

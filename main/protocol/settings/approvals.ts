import * as z from "zod";

export const approvalMode = z.enum(["prompt", "custom", "auto"]);
export const policyValue = z.enum(["allow", "prompt", "deny"]);

export const commandRule = z.object({
  match: z.string().min(1),
  policy: policyValue,
  /** An ssh host. Without one, an allow rule covers this machine only. */
  host: z.string().optional(),
});

/** The approval keys under `tools`. */
export const approvalSettings = {
  approvalMode: approvalMode.default("custom").describe("When Belay asks before it acts"),
  approval: z.record(z.string(), policyValue).default({}).describe("Policy by tool name"),
  commands: z.array(commandRule).default([]).describe("Policy by command, for bash and ssh"),
};

export type ApprovalMode = z.infer<typeof approvalMode>;
export type PolicyValue = z.infer<typeof policyValue>;
export type CommandRule = z.infer<typeof commandRule>;

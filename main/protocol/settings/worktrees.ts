import * as z from "zod";

/** What the project's last worktree began with. Only the user's own config.yml can hold it. */
export const worktreeSettings = z.object({
  copy: z.array(z.string()).default([]).describe("Ignored files and folders to copy into a new worktree"),
  setup: z.string().default("").describe("A command to run in a new worktree"),
});

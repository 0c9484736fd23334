import * as z from "zod";

/** The top-level keys for the file tools. */
export const fileSettings = {
  edit: z
    .object({
      mode: z
        .enum(["both", "hashline", "replace"])
        .default("both")
        .meta({
          description: "Which edit tools the model gets",
          labels: { both: "Both", hashline: "By line number", replace: "By text" },
        }),
    })
    .prefault({}),
  checkpoints: z
    .object({
      maxSizeMb: z.int().min(1).default(2048).describe("Disk space for undo, in MiB. Past it, the oldest turns go"),
    })
    .prefault({}),
  read: z
    .object({
      defaultLimit: z.int().min(1).max(3000).default(500).describe("Lines returned when no range is given"),
    })
    .prefault({}),
};

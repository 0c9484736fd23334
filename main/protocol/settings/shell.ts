import * as z from "zod";

/** The output keys under `tools`. */
export const outputSettings = {
  artifactSpillThreshold: z
    .number()
    .positive()
    .default(50)
    .meta({ title: "Output limit", description: "KiB of output above which the middle is elided" }),
  artifactHeadBytes: z
    .number()
    .nonnegative()
    .default(20)
    .meta({ title: "Head size", description: "KiB kept from the start" }),
  artifactTailBytes: z
    .number()
    .nonnegative()
    .default(20)
    .meta({ title: "Tail size", description: "KiB kept from the end" }),
  artifactMaxBytes: z
    .number()
    .nonnegative()
    .default(16)
    .meta({ title: "Saved output", description: "MiB of one output saved to disk; 0 saves all" }),
  outputMaxColumns: z
    .int()
    .nonnegative()
    .default(768)
    .meta({ title: "Line width", description: "Bytes kept of each line; 0 keeps all" }),
};

/** The top-level keys for the shell. */
export const shellSettings = {
  bashInterceptor: z
    .object({
      enabled: z.boolean().default(true).describe("Send the model to its own tools when it runs a plain ls or find"),
    })
    .prefault({}),
};

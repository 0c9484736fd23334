import * as z from "zod";
import { tableBlock, textBlock } from "../../protocol/views/eval.ts";

/** What a runner says. Its first `done` means that it is ready. */
export const kernelMessage = z.discriminatedUnion("type", [
  textBlock,
  tableBlock,
  z.object({ type: z.literal("image"), data: z.string() }),
  z.object({ type: z.literal("done"), failed: z.boolean() }),
]);

export type KernelMessage = z.infer<typeof kernelMessage>;
export type Shown = Exclude<KernelMessage, { type: "done" }>;

import * as z from "zod";
import { elided } from "./command.ts";

export const language = z.enum(["js", "py", "rb", "jl"]);

export const LANGUAGE_NAMES = { js: "JavaScript", py: "Python", rb: "Ruby", jl: "Julia" } as const;

export const textBlock = z.object({
  type: z.enum(["printed", "value", "error", "json", "markdown"]),
  text: z.string(),
});

/** `total` counts the rows that were left out too. */
export const tableBlock = z.object({
  type: z.literal("table"),
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  total: z.number(),
});

/** `index` counts among the images of the call's result. */
const imageBlock = z.object({ type: z.literal("image"), index: z.number() });

const block = z.discriminatedUnion("type", [textBlock, tableBlock, imageBlock]);

export const evalView = z.object({
  kind: z.literal("eval"),
  language,
  code: z.string(),
  title: z.string().optional(),
  reset: z.boolean().optional(),
  /** The project's own interpreter, when that is the one to run the cell. */
  interpreter: z.string().optional(),
  /** Present while the cell runs. */
  kernelId: z.string().optional(),
  /** Present once the cell has started. */
  blocks: z.array(block).optional(),
  /** What became of the kernel and its state. */
  notes: z.array(z.string()).optional(),
  elided: elided.optional(),
});

export type Language = z.infer<typeof language>;
export type Block = z.infer<typeof block>;
export type TableBlock = z.infer<typeof tableBlock>;
export type EvalView = z.infer<typeof evalView>;

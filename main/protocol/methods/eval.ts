import * as z from "zod";
import type { Language } from "../views/eval.ts";
import { returning } from "./define.ts";

export interface KernelSummary {
  id: string;
  language: Language;
  /** A stopped kernel starts again with the next cell. */
  state: "starting" | "busy" | "idle" | "stopped";
  /** Absent for JavaScript, which Belay runs itself. */
  interpreter?: string;
}

const kernel = z.object({ id: z.string() });

export const evalMethods = {
  "kernels.list": returning<KernelSummary[]>().takes(z.object({ conversationId: z.string() })),
  /** Ends the running cell. The turn goes on. */
  "kernels.interrupt": returning().takes(kernel),
  /** Ends the process, with its state and all that it started. */
  "kernels.restart": returning().takes(kernel),
};

import * as z from "zod";
import { returning } from "./define.ts";

export const terminalMethods = {
  "terminals.write": returning().takes(z.object({ id: z.string(), data: z.string() })),
};

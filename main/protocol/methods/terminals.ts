import * as z from "zod";
import type { TerminalInfo } from "../terminals.ts";
import { returning } from "./define.ts";

const id = z.string();
const extent = z.int().min(1).max(2000);

export const terminalMethods = {
  "terminals.list": returning<TerminalInfo[]>().takes(z.object({ project: z.string() })),
  "terminals.open": returning<TerminalInfo>().takes(z.object({ project: z.string() })),
  "terminals.close": returning().takes(z.object({ id })),
  "terminals.resize": returning().takes(z.object({ id, cols: extent, rows: extent })),
  /** May carry a password, so it must reach no log. */
  "terminals.write": returning().takes(z.object({ id, data: z.string() })),
  /** The viewer has drawn this many more characters of its `data` and `skip` events. */
  "terminals.acknowledge": returning().takes(z.object({ id, viewer: z.int(), characters: z.int().nonnegative() })),
};

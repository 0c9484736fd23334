import { type ComponentType, createContext } from "react";
import type { Line } from "./rows.ts";

type Extra = ComponentType<{ line: Line }>;

/** What to draw in each line's margin, and under it. */
export const LineExtras = createContext<{ Beside: Extra; Below: Extra } | undefined>(undefined);

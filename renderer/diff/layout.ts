import type { PointerEvent } from "react";
import { savedStore } from "../ui/store.ts";

export type Layout = "unified" | "split";

/** One choice for every diff in the window. */
export const diffLayout = savedStore<Layout>("diff.layout", "unified", (saved) => saved === "split");

/** A selection in the split layout stays on the side where it began, so that a copy holds one version. */
export function selectOneSide({ target, currentTarget }: PointerEvent<HTMLElement>) {
  currentTarget.dataset.selecting = (target as Element).closest<HTMLElement>("[data-shows]")?.dataset.shows ?? "both";
}

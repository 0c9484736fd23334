import { savedStore } from "../ui/store.ts";

export type Layout = "unified" | "split";

/** One choice for every diff in the window. */
export const diffLayout = savedStore<Layout>("diff.layout", "unified", (saved) => saved === "split");

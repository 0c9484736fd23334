import { createContext, use } from "react";
import type { Picks } from "../commit/picks.ts";
import type { Comments } from "./use-comments.ts";
import type { Reverting } from "./use-reverting.ts";
import type { Review } from "./use-review.ts";

/** What the parts of the pane share. */
export interface Pane {
  review: Review;
  comments: Comments;
  reverting: Reverting;
  /** Only uncommitted changes can be picked for a commit. */
  picks?: Picks;
  /** Gives the keyboard back to the pane, as when the control that had it is about to go. */
  focus(): void;
}

export const PaneContext = createContext<Pane | undefined>(undefined);

export function usePane(): Pane {
  return use(PaneContext) as Pane;
}

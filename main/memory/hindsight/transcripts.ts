import type { HindsightSettings } from "../../protocol/settings/memory.ts";
import type { Message } from "../text.ts";

export interface Excerpt {
  /** Sent again under one id, a document replaces what the server had made of it before. */
  documentId: string;
  messages: Message[];
  /** The turn completes a round of `retainEveryNTurns`. */
  isDue: boolean;
}

/** What to retain once `turns` have passed. */
export function excerptOf(documentId: string, turns: Message[][], settings: HindsightSettings): Excerpt {
  const { retainMode, retainEveryNTurns: round, retainOverlapTurns: overlap } = settings;
  const isDue = turns.length % round === 0;
  if (retainMode === "full-session") return { documentId, messages: turns.flat(), isDue };
  const first = Math.floor((turns.length - 1) / round) * round;
  const messages = turns.slice(Math.max(first - overlap, 0)).flat();
  return { documentId: `${documentId}-${turns[first]?.[0]?.at}`, messages, isDue };
}
